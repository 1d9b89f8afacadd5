ascsim_test_suite(driver_test ascsim_command_support ascsim_hazard)
target_compile_definitions(driver_test PRIVATE ASCSIM_DOCS="${PROJECT_SOURCE_DIR}/docs"
                                            ASCSIM_SOURCES="${PROJECT_SOURCE_DIR}")
