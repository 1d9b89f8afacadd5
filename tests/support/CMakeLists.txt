add_library(ascsim_test_support OBJECT kernel_fixture.cpp)
target_include_directories(ascsim_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ascsim_test_support PUBLIC ascsim_sim GTest::gtest)

add_library(ascsim_command_support OBJECT command_line.cpp)
target_include_directories(ascsim_command_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ascsim_command_support PUBLIC ascsim_base nlohmann_json::nlohmann_json)
target_compile_options(ascsim_command_support PRIVATE -O0)
target_compile_definitions(ascsim_command_support PRIVATE ASCSIM_EXECUTABLE="$<TARGET_FILE:ascsim>"
                                                          ASCSIM_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")
add_dependencies(ascsim_command_support ascsim)
