// The two ways in which ascsim calls the compiler.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driver/compile/options.h"

namespace ascsim::driver {

using Arguments = std::vector<std::string>;

// Each leaves out the input and the output.
Arguments preprocessing_arguments(const CompileOptions& options);
const Arguments& building_arguments();

// Gives clang's diagnostics if it fails. Throws InputError if it cannot be run, or cannot write its output.
std::optional<std::string> run_clang(Arguments arguments);

// Throws UnsupportedSource where the diagnostics show that cube code is the cause, and InputError otherwise.
[[noreturn]] void reject_source(const std::string& diagnostics);

}  // namespace ascsim::driver
