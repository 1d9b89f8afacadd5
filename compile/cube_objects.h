// Prepares the objects of a source's two builds, so that they link into one binary that CubeBuild can read.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "compile/clang.h"

namespace ascsim::tool {

// What both builds are compiled and linked with, so that CubeBuild can tell what a kernel calls.
const Arguments& two_build_arguments();

// Renames all that the objects define, and takes out their static constructors: the first build has the host code.
// Throws InputError.
void set_apart(std::span<const std::string> objects);

// Adds a section that says by name what each function of the object refers to, since its link may keep no
// relocations. Throws InputError.
void record_references(const std::filesystem::path& object);

}  // namespace ascsim::tool
