file(GLOB example_kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.cpp
     ${PROJECT_SOURCE_DIR}/examples/project/ascendc_library/*.cpp)
ascsim_describe_kernels(ascsim_example_sources ${example_kernels})

if(ASCSIM_INSTALL)
  foreach(check tests_are_named_by_case_and_chip options_reach_the_cases mistakes_stop_the_configure
                a_binary_follows_its_headers the_headers_serve_a_compiler operators_are_installed
                a_subproject_leaves_the_outer_one_alone an_asc_project_fails_on_its_race
                an_older_project_fails_on_its_race an_older_project_runs_in_cpu_mode)
    add_test(NAME Install.${check}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/checks.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${check})
  endforeach()
endif()
