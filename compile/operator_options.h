#pragma once

#include <filesystem>
#include <span>

#include "compile/options.h"

namespace ascsim::tool {

// Adds what the vendor's build would supply: the macros of `options.dtypes`, and for sources in an operator's folder
// its staged layout, its host's tiling structs and the build's own macros. Throws InputError.
void add_operator_options(std::span<const std::filesystem::path> sources, CompileOptions& options);

}  // namespace ascsim::tool
