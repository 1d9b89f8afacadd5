// How much of an operator's kernel its cases reached, so that "clean" has a stated extent.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

struct KeyExtent {
  uint64_t key = 0;
  std::string arguments{};  // of a template kernel
  uint64_t cases = 0;       // that ran with it
};

struct CoveredLine {
  std::string file{};
  int line = 0;
  std::string text{};
  bool ran = false;
};

struct Extent {
  std::string name{};
  std::string chip{};
  uint64_t cases = 0;          // that were launched
  uint64_t lines_reached = 0;  // that call the API or touch memory, or call a function that does
  std::vector<KeyExtent> keys{};
  std::vector<CoveredLine> sync_lines{};
  std::vector<CoveredLine> branches{};  // the first call of each arm of a branch, and of each loop's body
};

// `in_detail` also names the sync lines and branches that never ran.
void write_extent(std::ostream& out, const Extent& extent, bool in_detail, std::string_view unit = "case");

}  // namespace ascsim::tool
