# A project for the vendor's toolkit, in the older style of ascendc_library. Nothing in it names ascsim.
cmake_minimum_required(VERSION 3.16)
project(scale LANGUAGES CXX)

option(DROP_FLAG "Leave a flag out of the kernel, to see the test fail" OFF)
set(SOC_VERSION Ascend910B1 CACHE STRING "The part to build for")
set(ASCEND_CANN_PACKAGE_PATH "$ENV{ASCEND_HOME_PATH}" CACHE PATH "The toolkit")
include("${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake")

ascendc_library(kernels SHARED kernel.cpp)
if(DROP_FLAG)
  ascendc_compile_definitions(kernels PRIVATE DROP_FLAG)
endif()

add_executable(demo main.cc)
target_link_libraries(demo PRIVATE host_intf_pub kernels)

enable_testing()
add_test(NAME demo COMMAND demo)
