// Under the macros of a CPU debug build, some kernels drop syncs or switch to another entry.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace ascsim::tool {

class DebugMacroSpotter {
 public:
  explicit DebugMacroSpotter(std::span<const std::string> defines);

  void read(const std::string& file, const std::string& text);

  // Whether the source is for a host's compiler: it has a debug macro, or ASCSIM_PLAIN_CPP.
  bool is_for_host() const { return !defined_.empty(); }

  // One for each macro that is defined, and that a file tests.
  std::vector<std::string> warnings() const;

 private:
  struct Test {
    std::string place;
    bool guards_sync;
  };

  std::set<std::string_view> defined_;
  std::map<std::string_view, Test> tests_;  // the first that guards a sync, or else the first
};

}  // namespace ascsim::tool
