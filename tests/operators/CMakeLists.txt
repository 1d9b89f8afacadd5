ascsim_test_suite(operators_test ascsim_driver ascsim_sim ascsim_hazard ascsim_traces)
target_compile_definitions(operators_test PRIVATE ASCSIM_OPERATOR_PROJECT="${CMAKE_CURRENT_SOURCE_DIR}/project"
                                                  ASCSIM_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

# ascsim compiles the project. These targets only put it into compile_commands.json.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS project/*.cpp)
list(FILTER host_sources EXCLUDE REGEX /op_kernel/)
add_library(operator_project_host OBJECT EXCLUDE_FROM_ALL ${host_sources})
set_target_properties(operator_project_host PROPERTIES CXX_STANDARD 17)
target_include_directories(
  operator_project_host PRIVATE project project/common/inc ${PROJECT_BINARY_DIR}/share/ascsim/toolkit/names
                                $<TARGET_PROPERTY:ascsim_toolkit,INCLUDE_DIRECTORIES>)

file(GLOB kernel_sources CONFIGURE_DEPENDS project/*/*/op_kernel/*.cpp)
ascsim_describe_kernels(operator_project_kernels ${kernel_sources})
target_compile_definitions(operator_project_kernels PRIVATE DTYPE_X=float TALLY_STEP=3)
# These two need ascsim's source rewrite.
target_compile_options(operator_project_kernels PRIVATE "-DREGISTER_TILING_DEFAULT(Data)=using Registered = Data"
                       "-DGET_TILING_DATA(name,from)=GET_TILING_DATA_WITH_STRUCT(Registered,name,from)")
