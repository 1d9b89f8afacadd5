// The object of a separately compiled unit, which any linker can take.
#pragma once

#include <filesystem>
#include <string>

#include "compile/clang.h"

namespace ascsim::tool {

// From the object of its first build and, if it has one, that of its build for cube cores. Throws InputError.
ClangResult link_unit_object(const std::string& object, const Arguments& cube_objects,
                             const std::filesystem::path& output);

}  // namespace ascsim::tool
