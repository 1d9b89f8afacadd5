ascsim_layer(ascsim_compile ascsim_tensor PkgConfig::Dwarf ${CMAKE_DL_LIBS})
ascsim_optimise_lightly(ascsim_compile)
target_include_directories(ascsim_compile PUBLIC ${PROJECT_SOURCE_DIR}/sdk/host)
