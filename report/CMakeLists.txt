ascsim_layer(ascsim_report ascsim_source nlohmann_json::nlohmann_json PkgConfig::XxHash)
ascsim_optimise_lightly(ascsim_report)
