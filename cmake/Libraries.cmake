find_package(Boost 1.74 REQUIRED COMPONENTS context filesystem)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_package(zydis 4 REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(Dwarf REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy>=1.0)
pkg_check_modules(Seccomp REQUIRED IMPORTED_TARGET GLOBAL libseccomp)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

# Before 2.34, glibc had these apart from its main library.
link_libraries(Threads::Threads ${CMAKE_DL_LIBS} rt)

# SystemC checks that it is used with the C++ standard that it was built with, which is in the name of a symbol.
list(GET SystemC_LINK_LIBRARIES 0 systemc_library)
file(STRINGS ${systemc_library} systemc_symbol REGEX "sc_api_version_[0-9_]+_cxx[0-9]+L" LIMIT_COUNT 1)
string(REGEX REPLACE ".*_cxx([0-9]+L).*" "\\1" systemc_standard "${systemc_symbol}")
set_property(TARGET PkgConfig::SystemC APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=${systemc_standard})
