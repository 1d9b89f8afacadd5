ascsim_test_suite(operators_test ascsim_operators)
target_compile_definitions(operators_test PRIVATE ASCSIM_OPERATOR_PROJECT="${CMAKE_CURRENT_SOURCE_DIR}/project"
                                                  ASCSIM_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

# ascsim compiles the project. These targets only put it into compile_commands.json.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS project/*.cpp)
list(FILTER host_sources EXCLUDE REGEX /op_kernel/)
ascsim_describe_host_code(operator_project_host ${host_sources})
target_include_directories(operator_project_host PRIVATE project project/common/inc)

file(GLOB kernel_sources CONFIGURE_DEPENDS project/*/*/op_kernel/*.cpp)
ascsim_describe_kernels(operator_project_kernels ${kernel_sources})
target_compile_definitions(operator_project_kernels PRIVATE DTYPE_X=float TALLY_STEP=3)
# These two need ascsim's source rewrite.
target_compile_options(operator_project_kernels PRIVATE "-DREGISTER_TILING_DEFAULT(Data)=using Registered = Data"
                       "-DGET_TILING_DATA(name,from)=GET_TILING_DATA_WITH_STRUCT(Registered,name,from)")
