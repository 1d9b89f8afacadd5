// A program shares its process with ascsim. This keeps what it does to that process from outlasting it.
#pragma once

#include <csignal>
#include <ios>
#include <locale>
#include <map>
#include <set>

namespace ascsim::tool {

// Descriptors, the standard streams, signal handlers and the locale, as they were before the program.
class ProcessState {
 public:
  ProcessState();
  ProcessState(const ProcessState&) = delete;
  ProcessState& operator=(const ProcessState&) = delete;
  ~ProcessState();

  // What ascsim opens between these two calls is its own as well: the traces that it writes during launches.
  void pause();
  void resume();

  // Whether the descriptor is ascsim's, so that the program must not close it.
  bool owns(int descriptor) const;
  // In a process that the program has forked. Its launches then reach no trace, and signals end it as usual.
  void detach() const;

 private:
  void keep(int descriptor);

  std::map<int, int> copies_;  // of each descriptor
  std::set<int> open_at_pause_;
  std::set<int> traces_;
  std::map<int, struct sigaction> actions_;
  std::ios output_format_{nullptr};
  std::ios error_format_{nullptr};
  std::locale locale_;
};

}  // namespace ascsim::tool
