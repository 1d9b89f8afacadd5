#pragma once

#include <cstddef>
#include <string>

namespace ascsim::tool {

// Replaces the bytes [begin, end) of a file. Edits must not overlap; those at one offset are made in their order.
struct TextEdit {
  std::string file;
  size_t begin = 0;
  size_t end = 0;
  std::string text{};
};

}  // namespace ascsim::tool
