ascsim_test_suite(library_test ascsim_command_support)
ascsim_link_library(library_test)
target_compile_definitions(library_test PRIVATE ASCSIM_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/inputs/kernels.asc"
                           ASCSIM_OPERATOR="${PROJECT_SOURCE_DIR}/tests/operators/project/math/scaled_add"
                           ASCSIM_HOST_PROGRAM="$<TARGET_FILE:library_host_program>"
                           ASCSIM_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")
add_dependencies(library_test library_host_program)

# A user's program that ascsim's compiler never sees.
add_executable(library_host_program inputs/host_program.cpp)
ascsim_link_library(library_host_program)
target_compile_definitions(library_host_program PRIVATE ASCSIM_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/inputs/kernels.asc")
target_compile_options(library_host_program PRIVATE -O0 -g)
# A cached object would name the sources of another clone.
set_target_properties(library_host_program PROPERTIES CXX_COMPILER_LAUNCHER "")

target_compile_definitions(library_test PRIVATE ASCSIM_SHIFT="${CMAKE_CURRENT_SOURCE_DIR}/inputs/shift")
# ascsim compiles that operator. This target only puts it into compile_commands.json.
ascsim_describe_host_code(library_shift_host inputs/shift/op_host/shift.cpp inputs/shift/op_api/aclnn_shift_columns.cpp
                          inputs/stub/op_api/stubs.cpp)
target_include_directories(library_shift_host PRIVATE ${PROJECT_BINARY_DIR}/share/ascsim/toolkit/opdev_names)
ascsim_describe_kernels(library_shift_kernel inputs/shift/op_kernel/shift.cpp)
target_compile_definitions(library_shift_kernel PRIVATE DTYPE_BIAS=float)
target_compile_options(library_shift_kernel PRIVATE "-DREGISTER_TILING_DEFAULT(Data)=using Registered = Data"
                       "-DGET_TILING_DATA(name,from)=GET_TILING_DATA_WITH_STRUCT(Registered,name,from)")
# .ci/lint writes the headers of its calls.
ascsim_describe_host_code(library_shift_example inputs/shift/examples/test_aclnn_shift.cpp)
target_include_directories(library_shift_example SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/shift/op_api/include)
