#pragma once

#include <array>
#include <vector>

#include "sim/chip/timing_profile.h"
#include "sim/timing/ub_banks.h"

namespace ascsim::timing {

// Times a register vector function. Instructions enter a window in order, and each starts in the first cycle in
// which its inputs are ready and a port that it can use is free.
class RegisterSchedule {
 public:
  explicit RegisterSchedule(const RegisterProfile& profile) : profile_(profile) {}

  uint64_t cycles(const RegisterTrace& trace);

 private:
  // A kernel calls the same few functions for tile after tile.
  struct Known {
    uint64_t key = 0;
    uint64_t cycles = 0;
  };

  // Also finds the stalls.
  uint64_t hash_of(const RegisterTrace& trace);
  uint64_t schedule(std::span<const RegisterStep> steps);
  uint32_t claim_port(RegisterCost::Ports ports, uint32_t interval, uint32_t ready);

  const RegisterProfile& profile_;
  InterleavedBanks banks_;
  std::array<Known, 64> by_identity_{};
  std::array<Known, 256> by_hash_{};
  std::vector<uint32_t> stalls_;     // of each scattered access, for its bank conflicts
  std::vector<uint32_t> result_at_;  // by step
  std::vector<uint32_t> left_at_;    // by instruction
  std::vector<uint8_t> busy_ports_;  // by cycle, a bit for each
};

}  // namespace ascsim::timing
