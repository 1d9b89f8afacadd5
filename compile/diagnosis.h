// Finds the one cause behind clang's complaints, where there is one that ascsim knows.
#pragma once

#include <span>
#include <string>

#include "compile/options.h"

namespace ascsim::tool {

// Throws InputError if `#if` took an undefined dtype macro for 0, which is the id of float32.
void require_tested_macros(const std::string& warnings, const CompileOptions& options);

// Throws UnsupportedSource where cube code is the cause, and InputError otherwise. `units` are the preprocessed
// sources, if it came that far.
[[noreturn]] void reject_source(const std::string& diagnostics, const CompileOptions& options,
                                std::span<const std::string> units);

}  // namespace ascsim::tool
