ascsim_layer(ascsim_base Boost::filesystem fmt::fmt nlohmann_json::nlohmann_json PkgConfig::Seccomp spdlog::spdlog
             Threads::Threads)
target_include_directories(ascsim_base SYSTEM PRIVATE ${ASCSIM_UTF8CPP})
ascsim_optimise_lightly(ascsim_base)
target_compile_definitions(ascsim_base PUBLIC ASCSIM_VERSION="${PROJECT_VERSION}")
