// Lets a program's binary be executed: it then replaces itself with `ascsim run BINARY -- ARGUMENTS`.
#pragma once

#include <filesystem>
#include <string>

#include "compile/clang.h"

namespace ascsim::tool {

// Goes at the end of one unit. Empty where ascsim has no entry point for the host's processor.
std::string entry_point_code();

// For any link whose result calls the simulator.
Arguments simulator_link_arguments();

// Gives execute permission to all who may read the file, if it has an entry point.
void make_executable(const std::filesystem::path& binary);

}  // namespace ascsim::tool
