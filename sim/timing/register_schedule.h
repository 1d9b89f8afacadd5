#pragma once

#include <vector>

#include "sim/chip/timing_profile.h"

namespace ascsim::timing {

// Times a register vector function. Instructions enter a window in order, and each starts in the first cycle in
// which its inputs are ready and a port that it can use is free.
class RegisterSchedule {
 public:
  uint64_t cycles(std::span<const RegisterStep> steps, const RegisterProfile& profile);

 private:
  uint32_t claim_port(const RegisterCost& cost, uint32_t ready);

  std::vector<uint32_t> result_at_;  // by step
  std::vector<uint32_t> left_at_;    // by instruction
  std::vector<uint8_t> busy_ports_;  // by cycle, a bit for each
};

}  // namespace ascsim::timing
