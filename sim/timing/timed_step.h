#pragma once

#include <array>
#include <cstdint>

#include "sim/events/timeline.h"

namespace ascsim::timing {

// One use of a TokenId. Timing lags the cores, so by the time a step is timed its id may mean something else.
using TokenRef = uint32_t;
inline constexpr TokenRef kNoTokenRef = 0;

// What a step costs when it has the memory system to itself, and what it asks of that system.
struct Price {
  uint64_t cycles = 0;   // it holds its pipe this long
  uint32_t latency = 0;  // and is done this much later
  uint64_t l2_bytes = 0;
  uint64_t hbm_bytes = 0;
  uint64_t since_launch = 0;    // it is not over sooner than this after the first block began
  uint32_t request_cycles = 0;  // what its requests take to return, if the pipe always has all that it may open
  bool waits_for_hbm = false;   // so its latency grows with the load on HBM
  bool comes_later = false;     // a transfer, which is priced when it starts
};

// A step as it waits to be timed. Nothing in it points into the event that announced it.
struct TimedStep {
  enum class State : uint8_t {
    Known,
    Held,       // keeps the place of a step that the core could not run yet
    Abandoned,  // was held when its block ended
  };

  Issue issue{};
  SpanKind kind = SpanKind::Work;
  State state = State::Known;
  SyncLabel sync{};
  uint64_t last_sequence = 0;
  Cycle issued = 0;
  Price price{};
  std::array<TokenRef, kPipeCount> waits{};
  TokenRef signals = kNoTokenRef;
  uint32_t round = 0;  // that announced it
  uint32_t count = 1;  // on S, issues that follow one another share a step

  bool is_unit_flag() const { return sync.kind == SyncKind::UnitFlag; }
  // A held step takes none: otherwise a full queue could keep S from issuing the very set that the pipe waits for, a
  // deadlock that the cores did not have.
  bool takes_room_in_queue() const { return !issue.was_held && !is_unit_flag(); }
};

}  // namespace ascsim::timing
