# What other projects see of ascsim: the same targets and functions, whether it is installed or a subproject.
add_executable(ascsim::ascsim ALIAS ascsim)

add_library(ascsim_exported_headers INTERFACE)
add_library(ascsim::headers ALIAS ascsim_exported_headers)
set_target_properties(ascsim_exported_headers PROPERTIES EXPORT_NAME headers)
target_compile_features(ascsim_exported_headers INTERFACE cxx_std_17)
foreach(folder include host vendor)
  target_include_directories(ascsim_exported_headers SYSTEM INTERFACE
                             $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/share/ascsim/${folder}>
                             $<INSTALL_INTERFACE:share/ascsim/${folder}>)
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/ascsimFunctions.cmake)

option(ASCSIM_INSTALL "Let `cmake --install` install ascsim" ${PROJECT_IS_TOP_LEVEL})
if(ASCSIM_INSTALL)
  include(${CMAKE_CURRENT_LIST_DIR}/Install.cmake)
endif()
if(ASCSIM_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/DebianPackage.cmake)
endif()
