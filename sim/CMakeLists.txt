# All that checkers and writers may know of the machine.
add_library(ascsim_events INTERFACE)
target_include_directories(ascsim_events INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(ascsim_events INTERFACE Boost::headers fmt::fmt)

ascsim_layer(ascsim_sim ascsim_headers ascsim_events)
target_link_libraries(ascsim_sim PRIVATE Boost::context spdlog::spdlog PkgConfig::SystemC PkgConfig::Highway
                      $<TARGET_NAME_IF_EXISTS:Zydis::Zydis>)
ascsim_optimise_small_copies(ascsim_sim)
# Highway includes these sources once for each instruction set.
set_source_files_properties(arith/simd.cpp arith/panels_simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
