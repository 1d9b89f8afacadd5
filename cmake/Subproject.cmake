# Inside another project, ascsim is a tool. These settings end with this folder.
if(PROJECT_IS_TOP_LEVEL)
  return()
endif()

# Whether the build has a compile_commands.json is the outer project's choice.
unset(CMAKE_EXPORT_COMPILE_COMMANDS)
# Nobody edits a fetched copy, and an unoptimised one simulates many times slower.
set(ASCSIM_UNITY ON)
add_compile_options($<$<CONFIG:>:-O2>)
# Kernels bind to the library's symbols, and results are exact to the bit, whatever the outer project's flags say.
add_compile_options(-fvisibility=default -fno-fast-math)
set(CMAKE_CXX_VISIBILITY_PRESET default)
