#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace ascsim::tool {

// Replaces the bytes [begin, end) of a file. Edits must not overlap; those at one offset are made in their order.
struct TextEdit {
  std::string file;
  size_t begin = 0;
  size_t end = 0;
  std::string text{};
};

// The lines from `line` to `last_line` become `code`. To insert before `line`, `last_line` is one less.
struct LineEdit {
  std::string file{};
  int line = 0;
  int last_line = 0;
  std::vector<std::string> code{};
};

}  // namespace ascsim::tool
