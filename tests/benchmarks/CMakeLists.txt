find_package(benchmark QUIET)
pkg_check_modules(OpenBlas QUIET IMPORTED_TARGET openblas)
if(NOT benchmark_FOUND OR NOT OpenBlas_FOUND)
  message(STATUS "Google Benchmark or OpenBLAS is not installed, so there is no target ascsim_benchmarks")
  return()
endif()

add_library(ascsim_plain_loops OBJECT EXCLUDE_FROM_ALL plain_loops.cpp)
target_include_directories(ascsim_plain_loops PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ascsim_plain_loops PRIVATE PkgConfig::Highway)
# Without these, Highway refuses a host whose own instruction set is not among those that it dispatches to.
target_compile_definitions(ascsim_plain_loops PRIVATE HWY_COMPILE_ONLY_STATIC HWY_WANT_AVX3_DL)
# Fast maths lets the compiler vectorise sums and exp. Without it the loops would be an easier mark.
target_compile_options(ascsim_plain_loops PRIVATE -O3 -march=native -ffast-math -ffp-contract=fast)

file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cpp)
add_executable(ascsim_benchmarks EXCLUDE_FROM_ALL ${sources})
ascsim_unite(ascsim_benchmarks ${sources})
ascsim_link_library(ascsim_benchmarks)
target_link_libraries(ascsim_benchmarks PRIVATE ascsim_plain_loops PkgConfig::OpenBlas
                                                ascsim_kernels spdlog::spdlog benchmark::benchmark_main)
target_compile_definitions(ascsim_benchmarks PRIVATE ASCSIM_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads"
                                                     ASCSIM_EXECUTABLE="$<TARGET_FILE:ascsim>"
                                                     ASCSIM_CXX="${CMAKE_CXX_COMPILER}")
set_target_properties(ascsim_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
