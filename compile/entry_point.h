// Lets the binary of a program be executed. It stays a shared object, which `ascsim run` can load as well.
#pragma once

#include <filesystem>
#include <string>

#include "compile/clang.h"

namespace ascsim::tool {

// Goes at the end of one unit, and names the dynamic loader.
std::string entry_point_code();
// For the link: the C library's start-up code, and the simulator.
Arguments entry_point_arguments();
// For any link whose result calls the simulator.
Arguments simulator_link_arguments();

// Gives execute permission to all who may read the file.
void make_executable(const std::filesystem::path& binary);

}  // namespace ascsim::tool
