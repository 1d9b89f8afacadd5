# find_package(ASC): makes the language ASC available to project() and enable_language(), and defines the functions.
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")

file(GLOB _ascsim_functions RELATIVE "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/functions/*.cmake")
foreach(_ascsim_file IN LISTS _ascsim_functions)
  include("${CMAKE_CURRENT_LIST_DIR}/${_ascsim_file}")
endforeach()

# Every mode simulates and checks the code that the device would run.
if(CMAKE_ASC_RUN_MODE AND NOT CMAKE_ASC_RUN_MODE MATCHES "^(npu|sim|cpu)$")
  message(FATAL_ERROR "CMAKE_ASC_RUN_MODE is `${CMAKE_ASC_RUN_MODE}`; the modes are npu, sim and cpu")
endif()
