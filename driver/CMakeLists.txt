find_package(CLI11 2.1 REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Dwarf REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)

ascsim_layer(ascsim_driver)
target_link_libraries(ascsim_driver PUBLIC ascsim_sim ascsim_hazard ascsim_traces nlohmann_json::nlohmann_json
                      PRIVATE spdlog::spdlog PkgConfig::Dwarf ${CMAKE_DL_LIBS})
target_compile_definitions(ascsim_driver PUBLIC ASCSIM_VERSION="${PROJECT_VERSION}")
