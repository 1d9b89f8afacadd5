#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ascsim {

// A call stack in kernel code, interned. It becomes source lines only when something is reported.
using SiteId = uint32_t;
inline constexpr SiteId kNoSite = 0;

struct SourceFrame {
  std::string function;
  std::string file;
  int line = 0;
  int column = 0;

  friend bool operator==(const SourceFrame&, const SourceFrame&) = default;
};

// What writers may ask about the user's code.
class SourceMap {
 public:
  virtual ~SourceMap() = default;
  // Innermost first, inlined calls included, without the frames of ascsim's own headers. Empty for kNoSite.
  virtual const std::vector<SourceFrame>& frames(SiteId site) = 0;
  // One line as UTF-8 without its line end, or an empty string where the source is not at hand.
  virtual std::string line_text(const std::string& file, int line) = 0;
};

}  // namespace ascsim
