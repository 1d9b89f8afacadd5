# The same operator as a project of custom operators. TYPE is that of its package.
cmake_minimum_required(VERSION 3.19)
project(shift CXX)
find_package(ASC REQUIRED)

npu_op_package(shifts TYPE ${TYPE} CONFIG INSTALL_PATH ${CMAKE_BINARY_DIR}/out)
npu_op_code_gen(SRC op_host/shift.cpp PACKAGE shifts OUT_DIR ${ASCEND_AUTOGEN_PATH})
file(GLOB generated ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)
npu_op_library(calls ACLNN ${generated} op_api/aclnn_shift_columns.cpp)
npu_op_library(tiling TILING op_host/shift.cpp)
npu_op_kernel_options(kernels ALL OPTIONS -g)
npu_op_kernel_library(kernels SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR}/op_kernel TILING_LIBRARY tiling)
npu_op_package_add(shifts LIBRARY calls tiling kernels)
npu_op_package_add(shifts FILES op_api/aclnn_shift_columns.h TYPE ACLNN)
