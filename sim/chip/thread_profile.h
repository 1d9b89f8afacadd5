#pragma once

#include <array>
#include <cstdint>

#include "sim/chip/required.h"
#include "sim/events/warps.h"

namespace ascsim {

// Times are in cycles, for one instruction of one warp.
struct WarpWorkCost {
  Required<double> interval;  // for which it holds the warp's scheduler
  Required<double> delay;     // until the warp can go on

  constexpr WarpWorkCost times(double count) const { return {interval * count, delay * count}; }
};

// All accesses of a core's warps pass through one port, and so do the lines that fill the data cache, which is in UB.
// Behind it, writes have a path to L2.
struct ThreadPortProfile {
  Required<double> gm_access;  // the least that an instruction holds the port
  Required<double> gm_line;
  Required<double> ub_access;
  Required<double> ub_turn;  // for each turn at the busiest sub-bank

  Required<double> read;        // a line that is fetched holds the port this long
  Required<double> write;       // a line holds the write path this long
  Required<double> wide_write;  // with 8 bytes from each lane
};

// From the end of its time at the port or on its path until an access is done.
struct ThreadLatencyProfile {
  Required<double> ub;
  Required<double> cache;
  Required<double> l2;
  Required<double> hbm;
  Required<double> store;
  Required<double> exchange;  // a vote, shuffle or reduction within a warp
};

// L2 serves the atomics on one line in turn. If their results are unused, those of up to 4 bytes are posted: a warp
// sends together the lanes that are on different addresses.
struct ThreadAtomicProfile {
  Required<double> ub_posted;  // for each lane on the busiest sub-bank
  Required<double> ub;
  Required<double> posted;              // for each request to a line
  Required<double> posted_by_one_core;  // a core cannot send them to one line any faster
  Required<double> alone;               // for each lane, while only one line is contended
  Required<double> crowded;             // the same, from `crowd` contended lines up
  Required<uint32_t> crowd;
  Required<double> round_trip;  // between the lanes of one warp on one line
};

struct ThreadProfile {
  Required<uint32_t> call;        // to start and end a block of threads
  Required<uint32_t> first_call;  // more, for a core's first in a launch
  Required<uint32_t> barrier;
  Required<uint32_t> schedulers;
  Required<int64_t> most_cache_bytes;
  Required<uint32_t> cache_ways;
  std::array<WarpWorkCost, static_cast<size_t>(WarpWork::kCount)> work;
  ThreadPortProfile port;
  ThreadLatencyProfile latency;
  ThreadAtomicProfile atomic;
};

// The marks are those of timing_profile.cpp. Threads and register functions are taken to have the same routines.
inline constexpr int kDivisionInstructions = 20;            // fitted: to threads
inline constexpr int kWideMultiplyInstructions = 3;         // derived: from the routine for registers
inline constexpr double kWarpDelay = 8;                     // fitted
inline constexpr double kWarpHitLatency = 19;               // documented: of the data cache
inline constexpr WarpWorkCost kWarpInteger{2, kWarpDelay};  // documented: 64 lanes a cycle

// A constant expression, so that a chip's profile can be built from it before any code runs.
inline constexpr ThreadProfile kThreads950{
    .call = 130,                    // measured: one more empty call takes 0.08 us at the least
    .first_call = 900,              // fitted: an empty SIMT kernel takes 1.2 us
    .barrier = 20,                  // fitted, weakly
    .schedulers = 4,                // documented
    .most_cache_bytes = 128 << 10,  // documented
    .cache_ways = 4,                // fitted, weakly
    .work = {{
        {1, kWarpDelay},                                // Simple: documented, 128 lanes a cycle
        kWarpInteger,                                   // Integer
        kWarpInteger.times(kWideMultiplyInstructions),  // WideMultiply: derived
        kWarpInteger.times(kDivisionInstructions),      // Divide: derived
        kWarpInteger.times(kDivisionInstructions),      // WideDivide: fitted, to operands that fit 32 bits
        {4, 14},                                        // Special: documented, for a division of registers
    }},
    .port =
        {
            .gm_access = 3.9,   // fitted
            .gm_line = 0.2,     // fitted
            .ub_access = 1.7,   // fitted
            .ub_turn = 1.9,     // measured: tiles with and without padding
            .read = 2.4,        // fitted
            .write = 3.4,       // measured: a transposition
            .wide_write = 6.2,  // measured: copies of 16 and 32 bytes a lane take 6.5 and 6.0
        },
    .latency =
        {
            .ub = kWarpHitLatency,  // derived: the data cache is in UB
            .cache = kWarpHitLatency,
            .l2 = 350,                    // fitted
            .hbm = 550,                   // documented
            .store = 850,                 // fitted
            .exchange = kWarpHitLatency,  // derived: it passes through the same port
        },
    .atomic =
        {
            .ub_posted = 1.2,           // measured
            .ub = 1.55,                 // measured
            .posted = 70,               // measured: 43 ns
            .posted_by_one_core = 130,  // measured: 78 ns
            .alone = 290,               // measured: 174 to 206 ns
            .crowded = 470,             // measured: 285 ns
            .crowd = 32,                // fitted, weakly: there are no measurements between 2 and 32 lines
            .round_trip = 660,          // measured: 400 ns
        },
};

}  // namespace ascsim
