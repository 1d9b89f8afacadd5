ascsim_layer(ascsim_base Boost::headers fmt::fmt spdlog::spdlog Threads::Threads)
ascsim_optimise_lightly(ascsim_base)
target_compile_definitions(ascsim_base PUBLIC ASCSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(ascsim_base PUBLIC ascsim_sim)
