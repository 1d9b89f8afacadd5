# The folder that `ascsim env` puts on PYTHONPATH. In a build folder, its packages are links to the sources.
set(packages ascsim)
set(folder share/ascsim/python-packages)

# By this, pytest finds the plugin.
set(metadata ${PROJECT_BINARY_DIR}/${folder}/ascsim-${PROJECT_VERSION}.dist-info)
configure_file(METADATA.in ${metadata}/METADATA @ONLY)
configure_file(entry_points.txt ${metadata}/entry_points.txt COPYONLY)

foreach(package IN LISTS packages)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${package} ${PROJECT_BINARY_DIR}/${folder}/${package} SYMBOLIC)
endforeach()

include(torch_npu.cmake)

if(ASCSIM_INSTALL)
  install(DIRECTORY ${packages} ${metadata} DESTINATION ${folder} PATTERN __pycache__ EXCLUDE)
endif()
