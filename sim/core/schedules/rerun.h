// Running a launch again with the two accesses of one race in the opposite order.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/events/launch_result.h"
#include "sim/memory/gm_snapshot.h"

namespace ascsim {

// Asks that `early` reach memory before `late`. The simulator delays `late` for as long as the kernel's syncs allow.
struct Reversal {
  enum class Scope : uint8_t {
    None,       // program order
    Pipes,      // steps of one core
    Registers,  // steps of one register vector function
    Cores,
    Threads,  // of one SIMT call
    Cache,    // `late` is a write that a cache hides from `early`, or whose line undoes `early`
  };

  Scope scope = Scope::None;
  FaultAccess late{};
  FaultAccess early{};
  // Cores, Threads and Cache: the accesses that count are those which touch these bytes. Empty: all at the two sites.
  std::optional<ScalarAccess> contested{};
  // Pipes and Registers: pairs of sites that keep their program order although nothing orders them.
  std::vector<std::pair<SiteId, SiteId>> kept{};
  // Cores and Threads: one that has made its access does not wait for the other access's before it goes on.
  // Pipes: the steps of a site that races with itself all run backwards.
  bool sweeping = false;
};

struct RerunEnd {
  GmSnapshot memory;
  bool completed = false;
  std::optional<Stop> stop;
  std::vector<Fault> faults;  // the errors that the run for the verdict did not have
  uint64_t reversed = 0;      // how often the two accesses changed places
};

// The launch that has just had its verdict.
class Reruns {
 public:
  virtual ~Reruns() = default;
  // Starts from the memory that the launch started from, and with stale data in UB. Prints nothing.
  virtual RerunEnd run(const Reversal& reversal) = 0;
  // Makes a rerun the launch's outcome: its memory, its faults and how it ended.
  virtual void adopt(const RerunEnd& rerun) = 0;
};

// Holds up one step in the timing model, so that traces show it being overtaken.
struct Delay {
  uint32_t launch = 0;
  BlockId block = 0;
  uint64_t sequence = 0;
  uint32_t cycles = 0;
  bool in_flight = false;  // it starts on time and finishes late, so that its own pipe can pass it
};

}  // namespace ascsim
