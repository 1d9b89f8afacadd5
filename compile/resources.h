// The files that are installed with the executable.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "source/source_texts.h"

namespace ascsim::tool {

// libascsim.so, or the test suite that holds its code.
const std::filesystem::path& library_path();
// The `ascsim` command of the same installation or build tree.
std::filesystem::path executable_path();

// `share/ascsim`, in the nearest folder above the executable that has one. Throws InputError.
const std::filesystem::path& resource_folder();

// The stand-in for the vendor's toolkit, which is ASCEND_HOME_PATH.
std::filesystem::path toolkit_folder();

// Where our own headers are: `include`, `host` and `vendor`, in that order.
const std::vector<std::filesystem::path>& header_folders();
// What their paths have in common in every installation. A binary may have been compiled by another.
std::vector<std::string> header_folders_anywhere();

// Of the names and contents of all those headers.
const std::string& headers_hash();

}  // namespace ascsim::tool
