add_test(NAME accuracy_command COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/accuracy_test.py)
set_tests_properties(accuracy_command PROPERTIES ENVIRONMENT
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/accuracy;ASCSIM=$<TARGET_FILE:ascsim>;ASCSIM_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
add_test(NAME profile_marks COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/marks_test.py)
