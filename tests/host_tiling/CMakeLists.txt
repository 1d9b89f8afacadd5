ascsim_test_suite(host_tiling_test)
target_include_directories(host_tiling_test PRIVATE ${PROJECT_SOURCE_DIR}/sdk/host ${PROJECT_SOURCE_DIR}/sdk/kernel)
