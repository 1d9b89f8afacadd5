include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")

set(CMAKE_ASC_COMPILER "${ASCSIM_TOOLKIT}/bin/bisheng" CACHE FILEPATH "The compiler of Ascend C")
mark_as_advanced(CMAKE_ASC_COMPILER)
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
  set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)
# A later build needs no environment.
set(ASCSIM_CHIP "$ENV{ASCSIM_CHIP}" CACHE STRING "The chip of Ascend C sources for which the project names none")

if(NOT CMAKE_AR)
  set(_CMAKE_PROCESSING_LANGUAGE ASC)
  include(CMakeFindBinUtils)
  unset(_CMAKE_PROCESSING_LANGUAGE)
endif()

configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in" "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake"
               @ONLY)
