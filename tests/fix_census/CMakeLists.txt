# A long measurement and no test, so it is built only on request. docs/evidence.md has its command.
add_executable(fix_census EXCLUDE_FROM_ALL census.cpp ../mutation/mutants.cpp ../mutation/sync_sites.cpp
                                               ../regression/annotations.cpp)
target_include_directories(fix_census PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fix_census PRIVATE ascsim_command_support)
target_compile_options(fix_census PRIVATE -O0)
target_compile_definitions(fix_census PRIVATE ASCSIM_SOURCES="${PROJECT_SOURCE_DIR}"
                                                  ASCSIM_MUTANTS="${CMAKE_CURRENT_BINARY_DIR}/copies")
