execute_process(COMMAND "${CMAKE_ASC_COMPILER}" --version RESULT_VARIABLE _ascsim_status
                OUTPUT_VARIABLE _ascsim_output ERROR_VARIABLE _ascsim_output)
if(NOT _ascsim_status EQUAL 0)
  message(FATAL_ERROR "${CMAKE_ASC_COMPILER} does not work: ${_ascsim_status}\n${_ascsim_output}")
endif()
string(REGEX MATCH "^[^\n]*" _ascsim_output "${_ascsim_output}")
message(STATUS "The ASC compiler is ${_ascsim_output}")
set(CMAKE_ASC_COMPILER_WORKS TRUE CACHE INTERNAL "")
