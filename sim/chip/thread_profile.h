#pragma once

#include <array>
#include <cstdint>

#include "sim/events/warps.h"

namespace ascsim {

// Times are in cycles, for one instruction of one warp.
struct WarpWorkCost {
  double interval = 0;  // for which it holds the warp's scheduler
  double delay = 0;     // until the warp can go on
};

// All accesses of a core's warps pass through one port.
struct ThreadPortProfile {
  double access = 0;      // the least that an instruction holds the port
  double hit = 0;         // for each line that a load finds in the data cache
  double miss = 0;        // for each that it asks L2 for
  double store = 0;       // for each line written
  double wide_store = 0;  // the same, with 8 bytes from each lane
  double ub_turn = 0;     // for each turn at the busiest sub-bank of UB
};

// From the end of its time at the port until an access is done.
struct ThreadLatencyProfile {
  double ub = 0;
  double cache = 0;
  double l2 = 0;
  double hbm = 0;
  double store = 0;
  double exchange = 0;  // a vote, shuffle or reduction within a warp
};

// L2 serves the atomics on one line in turn. If their results are unused, those of up to 4 bytes are posted: a warp
// sends together the lanes that are on different addresses.
struct ThreadAtomicProfile {
  double ub_posted = 0;  // for each lane on the busiest sub-bank
  double ub = 0;
  double posted = 0;              // for each request to a line
  double posted_by_one_core = 0;  // a core cannot send them to one line any faster
  double alone = 0;               // for each lane, while only one line is contended
  double crowded = 0;             // the same, from `crowd` contended lines up
  uint32_t crowd = 2;
  double round_trip = 0;  // between the lanes of one warp on one line
};

struct ThreadProfile {
  uint32_t call = 0;        // to start and end a block of threads
  uint32_t first_call = 0;  // more, for a core's first in a launch
  uint32_t barrier = 0;
  uint32_t schedulers = 1;
  int64_t most_cache_bytes = 0;
  uint32_t cache_ways = 1;
  std::array<WarpWorkCost, static_cast<size_t>(WarpWork::kCount)> work{};
  ThreadPortProfile port{};
  ThreadLatencyProfile latency{};
  ThreadAtomicProfile atomic{};
};

// A constant expression, so that a chip's profile can be built from it before any code runs.
inline constexpr ThreadProfile kThreads950{
    .call = 130,                    // measured: one more empty call takes 0.08 us at the least
    .first_call = 900,              // fitted
    .barrier = 30,                  // fitted
    .schedulers = 4,                // documented
    .most_cache_bytes = 128 << 10,  // documented
    .cache_ways = 4,                // guessed
    .work = {{
        {1, 4},      // Simple: documented, 128 lanes a cycle; the delay is fitted
        {2, 4},      // Integer: documented, 64 lanes a cycle
        {8, 16},     // WideMultiply: guessed, four of 32 bits
        {36, 72},    // Divide: fitted
        {144, 288},  // WideDivide: guessed, four of 32 bits
        {8, 20},     // Special: guessed
        {48, 160},   // Routine: guessed
    }},
    .port = {.access = 4, .hit = 0.5, .miss = 2.7, .store = 3.3, .wide_store = 5.5, .ub_turn = 1.9},
    .latency = {.ub = 25, .cache = 40, .l2 = 400, .hbm = 620, .store = 300, .exchange = 30},
    .atomic = {.ub_posted = 1.2,
               .ub = 1.55,
               .posted = 70,
               .posted_by_one_core = 130,
               .alone = 290,
               .crowded = 470,
               .crowd = 32,
               .round_trip = 660},
};

}  // namespace ascsim
