find_package(nlohmann_json 3.11 REQUIRED)

ascsim_layer(ascsim_traces)
target_link_libraries(ascsim_traces PUBLIC ascsim_events ascsim_hazard PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(sarif.cpp PROPERTIES COMPILE_DEFINITIONS ASCSIM_VERSION="${PROJECT_VERSION}")
