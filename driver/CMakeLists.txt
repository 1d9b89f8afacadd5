file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ascsim ${sources})
ascsim_unite(ascsim ${sources})
ascsim_optimise_lightly(ascsim)
ascsim_link_library(ascsim)
target_link_libraries(ascsim PRIVATE ascsim_kernels CLI11::CLI11)
# One path for the build tree and for an installation. CMake would pad a path of its own with the working folder.
set_target_properties(ascsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_WITH_INSTALL_RPATH ON
                                        INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../lib")
