ascsim_test_suite(regression_test ascsim_command_support)
target_compile_definitions(regression_test PRIVATE ASCSIM_REGRESSION_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels"
                                                   ASCSIM_REGRESSION_BINARIES="${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.cpp)
ascsim_describe_kernels(regression_kernel_sources ${kernel_sources})
