#include "run/suite/reach.h"

#include <iomanip>
#include <istream>
#include <ostream>

namespace ascsim::tool {

Reach reach_of(const Simulator& simulator, Session& session) {
  Reach reach;
  for (const auto& source : simulator.sources()) reach.try_emplace(source.first);
  for (SiteId site = 0; site < session.device().sites_end(); ++site) {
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

void write_reach(std::ostream& out, const Reach& reach) {
  out << reach.size() << '\n';
  for (const auto& [file, lines] : reach) {
    out << std::quoted(file) << ' ' << lines.size();
    for (const int line : lines) out << ' ' << line;
    out << '\n';
  }
}

Reach read_reach(std::istream& in) {
  Reach reach;
  size_t files = 0;
  for (in >> files; files > 0; --files) {
    std::string file;
    size_t count = 0;
    in >> std::quoted(file) >> count;
    std::set<int>& lines = reach[file];
    for (int line = 0; count > 0 && in >> line; --count) lines.insert(line);
  }
  return reach;
}

}  // namespace ascsim::tool
