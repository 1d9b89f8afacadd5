ascsim_test_suite(gate_test ascsim_command_support)
target_compile_definitions(gate_test PRIVATE ASCSIM_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")

# ascsim compiles the inputs. These targets only put them into compile_commands.json.
set(probe inputs/ops/math/probe)
ascsim_describe_host_code(gate_inputs_host ${probe}/op_host/probe_def.cpp)
ascsim_describe_kernels(gate_inputs_kernels ${probe}/op_kernel/probe.cpp ${probe}/tests/ut/op_kernel/test_probe.cpp)
target_include_directories(gate_inputs_kernels PRIVATE ${PROJECT_SOURCE_DIR}/sdk/host)
