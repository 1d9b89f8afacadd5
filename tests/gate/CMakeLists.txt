ascsim_test_suite(gate_test ascsim_command_support)
target_compile_definitions(gate_test PRIVATE ASCSIM_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
