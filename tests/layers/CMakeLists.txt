add_test(NAME Layers.every_include_is_allowed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py)
add_test(NAME Layers.planted_faults_are_found COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/planted_test.py)
set_tests_properties(Layers.planted_faults_are_found PROPERTIES ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
