option(ASCSIM_FUZZ "Build the libFuzzer targets, which need clang" OFF)
if(NOT ASCSIM_FUZZ)
  # Never built: it tells clang-tidy how they are compiled.
  file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
  add_library(ascsim_fuzzer_sources OBJECT EXCLUDE_FROM_ALL ${fuzzers})
  target_link_libraries(ascsim_fuzzer_sources PRIVATE ascsim_run)
  return()
endif()

# A fuzzer from NAME.cpp. Further arguments are the project's sources under test, which it instruments.
function(ascsim_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(${name} ${name}.cpp ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE -O1 -g ${sanitizers})
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE PkgConfig::Dwarf ascsim_events ascsim_headers)
endfunction()

file(GLOB rewrite_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/compile/rewrite/*.cpp)
file(GLOB chip_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sim/chip/*.cpp)
ascsim_fuzzer(rewrite_fuzzer ${rewrite_sources})
ascsim_fuzzer(binary_fuzzer compile/elf_image.cpp compile/manifest.cpp base/input_file.cpp
              ${chip_sources})

set(npy_sources tensor/dtype.cpp tensor/npy.cpp tensor/tensor.cpp base/text.cpp)
file(GLOB case_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/run/cases/*.cpp)
ascsim_fuzzer(npy_fuzzer ${npy_sources})
ascsim_fuzzer(case_fuzzer ${case_sources} ${npy_sources} ${chip_sources} base/input_file.cpp
              tensor/tensor_spec.cpp hazard/finding.cpp base/output_file.cpp)
