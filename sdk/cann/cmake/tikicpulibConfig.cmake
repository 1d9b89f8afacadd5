# The CPU mode of older projects, in which kernels are C++ sources of a target that links tikicpulib::PART. The host's
# compiler cannot instrument them, so a launcher hands the sources of such targets to ours.
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")

set(_ascsim_launcher sh "${CMAKE_CURRENT_LIST_DIR}/cpu_mode_launcher.sh")
if(NOT "${CMAKE_CXX_COMPILER_LAUNCHER}" MATCHES "cpu_mode_launcher")
  set(CMAKE_CXX_COMPILER_LAUNCHER ${_ascsim_launcher} ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

foreach(_ascsim_part ${SOC_VERSION} ${SOC_VERSIONS} ${product_type} ${PRODUCT_TYPE} ascend910B1 Ascend910B1 Ascend910B2
                     Ascend910B3 Ascend910B4 Ascend950PR_9599)
  if(NOT TARGET tikicpulib::${_ascsim_part})
    add_library(tikicpulib::${_ascsim_part} INTERFACE IMPORTED)
    set_target_properties(tikicpulib::${_ascsim_part} PROPERTIES
                          INTERFACE_COMPILE_DEFINITIONS "ASCENDC_CPU_DEBUG=1;ASCSIM_CPU_MODE=${_ascsim_part}"
                          INTERFACE_INCLUDE_DIRECTORIES "${ASCSIM_TOOLKIT}/include"
                          INTERFACE_LINK_DIRECTORIES "${ASCSIM_TOOLKIT}/lib64"
                          INTERFACE_LINK_LIBRARIES "${ASCSIM_LIBRARY}")
  endif()
endforeach()
