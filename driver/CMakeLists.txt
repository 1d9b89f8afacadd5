find_package(CLI11 2.1 REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Dwarf REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

include(toolkit/toolkit.cmake)
ascsim_layer(ascsim_driver ${toolkit_sources})
target_link_libraries(ascsim_driver PUBLIC ascsim_sim ascsim_hazard ascsim_traces nlohmann_json::nlohmann_json
                      PRIVATE spdlog::spdlog PkgConfig::Dwarf PkgConfig::XxHash Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(ascsim_driver PUBLIC ASCSIM_VERSION="${PROJECT_VERSION}")
target_include_directories(ascsim_driver PUBLIC include PRIVATE toolkit/include)

# The executable finds these from its own place, in the build tree as in an installation.
set(resources ${PROJECT_BINARY_DIR}/share/ascsim)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sim/include ${resources}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/driver/include ${resources}/host SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/kernels ${resources}/kernels SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/driver/python ${resources}/python SYMBOLIC)

# The command line belongs to the executable alone, so that tests can link the rest.
file(GLOB command_line CONFIGURE_DEPENDS cli/*.cpp)
get_target_property(sources ascsim_driver SOURCES)
list(REMOVE_ITEM sources ${command_line})
set_target_properties(ascsim_driver PROPERTIES SOURCES "${sources}")

add_executable(ascsim ${command_line})
ascsim_unite(ascsim ${command_line})
target_link_libraries(ascsim PRIVATE ascsim_driver ascsim_sim ascsim_hazard ascsim_traces ascsim_kernels CLI11::CLI11
                                     spdlog::spdlog)
# Kernels bind to the simulator's symbols when they are loaded.
set_target_properties(ascsim PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

ascsim_optimise_lightly(ascsim ascsim_driver)
ascsim_leave_unoptimised(ascsim cli)
ascsim_leave_unoptimised(ascsim_driver advice cases checkout edit mend operator_host operator_test suite)
