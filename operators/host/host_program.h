// Makes a program of an operator's host code and our toolkit's runtime.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compile/cache.h"
#include "operators/host/host_layout.h"

namespace ascsim::tool {

// How the program's line tables start the names of our own files.
inline constexpr std::string_view kOwnFilesAlias = "ascsim";

// Its path in the cache. Throws InputError and UnsupportedSource.
std::filesystem::path build_host_program(const HostLayout& layout);

// Host code that is not linked yet.
struct HostObjects {
  std::vector<std::filesystem::path> files{};
  std::set<std::string> defined{};
  std::set<std::string> wanted{};        // and defined neither by these nor by the system
  std::shared_ptr<const Cache> cache{};  // whose scratch folder may hold some
};

// A hand-written aclnn layer, for a shared library that links libascsim.so.
HostObjects compile_aclnn_layer(const HostLayout& layout);

// A source that defines each function among these symbols, so that a call stops by name. Host code refers to much on
// paths that most calls never take.
std::string traps_for(const std::set<std::string>& symbols);

}  // namespace ascsim::tool
