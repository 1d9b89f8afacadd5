add_test(NAME Manual.every_link_resolves COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py)
