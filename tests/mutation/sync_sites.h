// Finds the syncs in Ascend C source, and puts the switch of switch.h before each.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ascsim::test {

// One barrier, one call of a helper that syncs, or all the sets and waits that a file has of one event.
struct SyncSite {
  std::string file;
  int line = 0;
  std::string call;

  std::string name() const { return file + ':' + std::to_string(line) + ": " + call; }
};

using Sources = std::map<std::string, std::string>;  // texts by file name

// Rewrites the texts, keeping their line numbers. A site's number is its place in the result.
std::vector<SyncSite> add_switches(Sources& sources);

// What a kernel prints when it meets that site.
std::string announcement_of(size_t site);

}  // namespace ascsim::test
