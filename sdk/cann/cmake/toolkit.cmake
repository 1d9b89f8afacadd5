# Where the toolkit and the simulator are. Every other file here starts with this one.
get_filename_component(ASCSIM_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
get_filename_component(ASCSIM_LIBRARY "${ASCSIM_TOOLKIT}/../../../lib/libascsim.so" ABSOLUTE)

# The vendor's files set these, and projects read them.
set(ASCEND_CANN_PACKAGE_PATH "${ASCSIM_TOOLKIT}")
set(ASCEND_CANN_PACKAGE_LINUX_PATH "${ASCSIM_TOOLKIT}")
if(NOT ASCEND_PYTHON_EXECUTABLE)
  set(ASCEND_PYTHON_EXECUTABLE python3)
endif()

list(FIND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}" _ascsim_index)
if(_ascsim_index EQUAL -1)
  list(INSERT CMAKE_MODULE_PATH 0 "${CMAKE_CURRENT_LIST_DIR}")
endif()
