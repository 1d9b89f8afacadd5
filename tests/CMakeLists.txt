find_package(GTest REQUIRED)
include(GoogleTest)

# One GoogleTest executable from the sources of the current folder; further arguments are its libraries.
function(ascsim_test_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  ascsim_unite(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  # Test code is compiled far more often than it is run at length.
  target_compile_options(${name} PRIVATE -O0)
  if(ASCSIM_SANITIZE)
    # As one test, since a sanitized process is slow to start.
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
    # A kernel that faults is dropped where it stands, with nothing unwound, so leaks are expected.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;ASCSIM_RANDOM_PROGRAMS=100")
    add_dependencies(core_suites ${name})
  else()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  endif()
endfunction()

# Only the suites that load no compiled kernel can be sanitized: a kernel's instrumentation takes the sanitizers' place.
if(ASCSIM_SANITIZE)
  add_custom_target(core_suites)
  file(GLOB suites CONFIGURE_DEPENDS support/CMakeLists.txt hazard*/CMakeLists.txt sim/*/CMakeLists.txt)
else()
  file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt sim/*/CMakeLists.txt)
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
