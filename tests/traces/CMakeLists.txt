find_package(nlohmann_json 3.11 REQUIRED)

ascsim_test_suite(traces_test ascsim_traces ascsim_hazard nlohmann_json::nlohmann_json)

# The source map needs nothing else of the driver.
target_sources(traces_test PRIVATE ${PROJECT_SOURCE_DIR}/driver/source_map.cpp)
ascsim_expose(traces_test PRIVATE driver)
target_link_libraries(traces_test PRIVATE PkgConfig::Dwarf ${CMAKE_DL_LIBS})
