// A kernel uses little of our headers and of the standard library, and parsing them is most of what its compile costs.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace ascsim::tool::rewrite {

// Drops the functions, classes, aliases and constants of system headers and of the files in `libraries` whose
// names no remaining code has. Every line stays in place, and the unit compiles to the same code.
std::string without_unused_library_code(const std::string& unit, std::span<const std::filesystem::path> libraries);

}  // namespace ascsim::tool::rewrite
