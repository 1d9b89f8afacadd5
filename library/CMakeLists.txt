ascsim_layer(ascsim_process ascsim_operators ascsim_rerun)
ascsim_optimise_lightly(ascsim_process)
# It defines functions of the C library that the other sources call.
set_source_files_properties(io_calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(ascsim_process PRIVATE ${PROJECT_SOURCE_DIR}/sdk/toolkit/include)
# What aclnn layers share with tiling.
foreach(name logging names platform_infos shapes)
  target_sources(ascsim_process PRIVATE ${PROJECT_SOURCE_DIR}/sdk/toolkit/runtime/${name}.cpp)
endforeach()

# libascsim.so holds every layer. The `ascsim` command, kernels and users' programs all bind to it.
add_library(ascsim_library SHARED)
target_link_libraries(ascsim_library PUBLIC ascsim_process)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Only functions are bound within it: a kernel and the library must share variables such as `running_core`.
target_link_options(ascsim_library PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete
                                           "LINKER:--version-script=${exports}")
set_target_properties(ascsim_library PROPERTIES OUTPUT_NAME ascsim LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                                LINK_DEPENDS ${exports})
