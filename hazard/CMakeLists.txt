ascsim_layer(ascsim_hazard ascsim_events)

# The example kernels are real files that the tests run; `ascsim explain` prints them from the executable.
file(GLOB examples CONFIGURE_DEPENDS examples/*.asc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
set(entries "")
foreach(example IN LISTS examples)
  cmake_path(GET example STEM code)
  file(READ ${example} source)
  string(APPEND entries "{\"${code}\", R\"example(${source})example\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/example_sources.inc CONTENT "@entries@" @ONLY)
target_include_directories(ascsim_hazard PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

ascsim_optimise_small_copies(ascsim_hazard)
