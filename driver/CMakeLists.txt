file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ascsim ${sources})
ascsim_unite(ascsim ${sources})
ascsim_optimise_lightly(ascsim)
target_link_libraries(ascsim PRIVATE ascsim_operators ascsim_rerun ascsim_kernels CLI11::CLI11)
# Kernels bind to the simulator's symbols when they are loaded.
set_target_properties(ascsim PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
