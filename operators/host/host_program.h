// Makes a program of an operator's host code and our toolkit's runtime.
#pragma once

#include <filesystem>
#include <string_view>

#include "operators/host/host_layout.h"

namespace ascsim::tool {

// How the program's line tables start the names of our own files.
inline constexpr std::string_view kOwnFilesAlias = "ascsim";

// Its path in the cache. Throws InputError and UnsupportedSource.
std::filesystem::path build_host_program(const HostLayout& layout);

}  // namespace ascsim::tool
