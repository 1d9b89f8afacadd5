find_package(Boost 1.74 REQUIRED COMPONENTS context)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(zydis REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

# What a user's kernel may include.
add_library(ascsim_headers INTERFACE)
target_include_directories(ascsim_headers INTERFACE include)

# All that checkers and writers may know of the machine.
add_library(ascsim_events INTERFACE)
ascsim_expose(ascsim_events INTERFACE sim/events)
target_link_libraries(ascsim_events INTERFACE Boost::headers fmt::fmt)

ascsim_layer(ascsim_sim)
target_link_libraries(ascsim_sim PUBLIC ascsim_headers ascsim_events
                      PRIVATE Boost::context spdlog::spdlog PkgConfig::SystemC PkgConfig::Highway Zydis::Zydis)
ascsim_optimise_small_copies(ascsim_sim)
# Highway includes this source once for each instruction set.
set_source_files_properties(arith/simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Debian builds SystemC as C++17, and its version check must agree.
target_compile_definitions(ascsim_sim PRIVATE SC_CPLUSPLUS=201703L)

include(vendor_headers.cmake)
include(high_level_headers.cmake)
