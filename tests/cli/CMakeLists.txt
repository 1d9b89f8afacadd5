ascsim_test_suite(cli_test ascsim_command_support ascsim_hazard)
target_compile_definitions(cli_test PRIVATE ASCSIM_DOCS="${PROJECT_SOURCE_DIR}/docs"
                                            ASCSIM_SOURCES="${PROJECT_SOURCE_DIR}")
ascsim_expose(cli_test PRIVATE sim/chip)
