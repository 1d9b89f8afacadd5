ascsim_test_suite(mutation_test ascsim_command_support)
target_compile_definitions(mutation_test PRIVATE ASCSIM_SOURCES="${PROJECT_SOURCE_DIR}"
                                                 ASCSIM_MUTANTS="${CMAKE_CURRENT_BINARY_DIR}/mutants")
