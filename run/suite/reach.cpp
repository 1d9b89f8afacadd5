#include "run/suite/reach.h"

#include <filesystem>

namespace ascsim::tool {

Reach reach_of(const Simulator& simulator, Session& session) {
  Reach reach = reach_since(0, session);
  for (const auto& source : simulator.sources()) reach.try_emplace(source.first);
  return reach;
}

Reach reach_since(SiteId first, Session& session) {
  Reach reach;
  for (SiteId site = first; site < session.device().sites_end(); ++site) {
    for (const SourceFrame& frame : session.sources().frames(site)) {
      // The compiler gives line 0 to code that it merged from several.
      if (frame.line > 0) reach[std::filesystem::absolute(frame.file).lexically_normal()].insert(frame.line);
    }
  }
  return reach;
}

size_t merge_reach(const Reach& more, Reach& into) {
  size_t added = 0;
  for (const auto& [file, lines] : more) {
    std::set<int>& known = into[file];
    for (const int line : lines) added += known.insert(line).second ? 1 : 0;
  }
  return added;
}

}  // namespace ascsim::tool
