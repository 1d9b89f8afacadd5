// The two ways in which ascsim calls the compiler.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/options.h"

namespace ascsim::tool {

using Arguments = std::vector<std::string>;

// Each leaves out the input and the output.
Arguments preprocessing_arguments(const CompileOptions& options);
// What the vendor's language gives a source that includes nothing.
Arguments built_in_arguments(const std::filesystem::path& source, const Chip& chip);
const Arguments& building_arguments();
// Those among them that send calls of the C library through the simulator, apart from the calls about processes.
Arguments library_wrap_arguments();
Arguments chip_macros(const Chip& chip, bool is_cube_build);

// Changes with the compiler's file, and with the environment variables that change what it makes.
std::string compiler_identity();

struct ClangResult {
  bool succeeded;
  std::string diagnostics;
};

// Throws InputError if clang cannot be run, or cannot write its output.
ClangResult run_clang(Arguments arguments);

}  // namespace ascsim::tool
