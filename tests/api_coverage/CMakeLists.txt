add_test(NAME ApiCoverage.the_page_matches_the_headers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/generate.py --check)
