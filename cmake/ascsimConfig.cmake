# What find_package(ascsim) reads.
if(CMAKE_VERSION VERSION_LESS 3.22)
  set(ascsim_FOUND FALSE)
  set(ascsim_NOT_FOUND_MESSAGE "ascsim needs CMake 3.22 or later, and this is ${CMAKE_VERSION}")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ascsimTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ascsimFunctions.cmake")
