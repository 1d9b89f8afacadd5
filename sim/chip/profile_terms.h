// The units in which profiles are written, and the rules by which one cost follows from another.
#pragma once

#include "sim/chip/timing_profile.h"

namespace ascsim {

inline constexpr int64_t kMiB = 1 << 20;

inline constexpr uint32_t kUnused = 0;  // on this chip
inline constexpr uint32_t kNoLimit = 0;
inline constexpr uint32_t kOneRead = 1;
inline constexpr VectorCost kNoSuchInstruction{kUnused, kUnused, kUnused, kOneRead};
inline constexpr RegisterCost kNoPort{RegisterCost::Ports::None, kUnused, kUnused, kUnused};
inline constexpr PipeProfile kUnqueued{kUnused, kUnused, kUnused, kUnused};

// A pipe that never reaches GM.
constexpr PipeProfile on_chip(uint32_t queue_depth, uint32_t min_cycles) {
  return {queue_depth, min_cycles, kUnused, kUnused};
}

struct Clock {
  double ghz;

  constexpr double hz() const { return ghz * 1e9; }
  constexpr uint32_t ns(double nanoseconds) const { return static_cast<uint32_t>(nanoseconds * ghz); }
  constexpr double tb_per_s(double rate) const { return rate * 1000 / ghz; }
};

constexpr RegisterCost register_cost(RegisterCost::Ports ports, int interval, int delay, int latency) {
  return {ports, static_cast<uint16_t>(interval), static_cast<uint16_t>(delay), static_cast<uint16_t>(latency)};
}

// In the vendor's simulator, a load or a long instruction hands on its result 3 cycles before it ends.
constexpr RegisterCost forwarded(RegisterCost::Ports ports, int interval, int latency) {
  return register_cost(ports, interval, latency - 3, latency);
}

// An instruction like `other` that holds its port longer, and so ends that much later.
constexpr RegisterCost held_for(int interval, RegisterCost other) {
  return forwarded(other.ports, interval, other.latency + interval - other.interval);
}

// A routine whose instructions each need the one before.
constexpr RegisterCost in_a_row(int count, RegisterCost each) {
  return register_cost(each.ports, count * each.interval, count * each.delay, (count - 1) * each.delay + each.latency);
}

// A long routine, which keeps both compute ports busy.
constexpr RegisterCost side_by_side(int count, RegisterCost each) {
  const int cycles = (count * each.interval + 1) / 2;
  return register_cost(RegisterCost::Ports::BothCompute, cycles, cycles, cycles + each.latency - each.delay);
}

}  // namespace ascsim
