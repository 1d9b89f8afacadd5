ascsim_test_suite(hazard_programs_test ascsim_hazard ascsim_sim)
# These run for every random program, unlike most test code.
set_source_files_properties(generator.cpp program.cpp reference.cpp PROPERTIES COMPILE_OPTIONS -O2)
