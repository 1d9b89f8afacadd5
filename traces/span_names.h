// What the timeline writers call things.
#pragma once

#include <string>
#include <unordered_map>

#include "sim/events/timeline.h"

namespace ascsim::tool {

// "V_S_0", "mutex_3" or "cross_core_1": an identifier. Empty for a barrier.
std::string token_name(const SyncLabel& sync);
// "Add", "issue Add", "SetFlag V_S_0".
std::string step_name(const Span& span);
// "V_S_0", "earlier work", "room in V".
std::string wait_name(const Span& span);

// The innermost line of the user's code at each site, fit to be shown. All empty where there is none.
class SiteLines {
 public:
  struct Line {
    std::string brief;  // "31 of kernel.cpp": a narrow box shows only the start
    std::string full;   // with the whole path
    std::string text;
  };

  explicit SiteLines(SourceMap& sources) : sources_(sources) {}
  const Line& at(SiteId site);

 private:
  SourceMap& sources_;
  std::unordered_map<SiteId, Line> lines_;
};

}  // namespace ascsim::tool
