option(ASCSIM_FUZZ "Build the libFuzzer targets, which need clang" OFF)
if(NOT ASCSIM_FUZZ)
  # Never built: it tells clang-tidy how they are compiled.
  file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
  add_library(ascsim_fuzzer_sources OBJECT EXCLUDE_FROM_ALL ${fuzzers})
  target_link_libraries(ascsim_fuzzer_sources PRIVATE ascsim_run)
  return()
endif()

# An archive of the readers, instrumented, from which each fuzzer takes what it needs. The rest of the simulator stays
# out, since it defines the same hooks as libFuzzer.
set(patterns base/*.cpp source/*.cpp report/*.cpp tensor/*.cpp compile/*.cpp run/cases/*.cpp sim/chip/*.cpp
             sim/arith/*.cpp hazard/finding.cpp)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
add_library(ascsim_fuzzed STATIC EXCLUDE_FROM_ALL ${sources})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(ascsim_fuzzed PUBLIC -O1 -g ${sanitizers})
target_link_options(ascsim_fuzzed PUBLIC ${sanitizers})
target_include_directories(ascsim_fuzzed PUBLIC $<TARGET_PROPERTY:ascsim_compile,INCLUDE_DIRECTORIES>)
target_compile_definitions(ascsim_fuzzed PUBLIC $<TARGET_PROPERTY:ascsim_compile,COMPILE_DEFINITIONS>)
target_link_libraries(ascsim_fuzzed PUBLIC spdlog::spdlog PkgConfig::Dwarf PkgConfig::Highway PkgConfig::XxHash)

foreach(name binary_fuzzer case_fuzzer npy_fuzzer rewrite_fuzzer)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ascsim_fuzzed)
endforeach()
