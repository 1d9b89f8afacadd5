cmake_minimum_required(VERSION 3.25)
project(ascsim VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Cycle-approximate simulator and hazard checker for Ascend C kernels")

option(ASCSIM_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ASCSIM_UNITY "Compile each folder as one unit: faster from scratch, slower after one edit" OFF)
option(ASCSIM_SANITIZE "Build with ASan and UBSan, and test only the simulator and the checkers" OFF)
option(ASCSIM_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Call sites are found by walking frame pointers, and contracted arithmetic would change bit-exact results.
add_compile_options(-Wall -Wextra $<$<BOOL:${ASCSIM_WERROR}>:-Werror> -fno-omit-frame-pointer -ffp-contract=off)
if(ASCSIM_SANITIZE)
  add_compile_options(-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Libraries.cmake)
include(cmake/Layers.cmake)
include(cmake/Subproject.cmake)
foreach(layer base sdk sim hazard source report traces tensor compile run rerun operators library kernels driver)
  add_subdirectory(${layer})
endforeach()
include(cmake/Export.cmake)
add_subdirectory(python)

if(ASCSIM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
