ascsim_test_suite(core_test ascsim_sim ascsim_test_support)
target_include_directories(core_test PRIVATE ${PROJECT_SOURCE_DIR}/sdk/host)
