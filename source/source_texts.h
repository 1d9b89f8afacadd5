#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ascsim::tool {

// Of one file, before and after preprocessing.
inline constexpr uint64_t kMaxSourceBytes = 256 << 20;

// The texts of files, by path. A binary's paths are absolute and lexically normal.
using SourceTexts = std::map<std::string, std::string>;

}  // namespace ascsim::tool
