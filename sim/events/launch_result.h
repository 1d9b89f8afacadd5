#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/events/cores.h"
#include "sim/events/fault.h"

namespace ascsim {

struct LaunchTiming {
  uint64_t cycles = 0;  // launch overhead included
  double time_us = 0;
  PerPipe<double> busy_us{};       // means over the vector cores used
  PerPipe<double> cube_busy_us{};  // and over the cube cores
  PerPipe<bool> cube_pipes{};      // that those have
};

// Why a run ended with no verdict.
struct Stop {
  enum class Reason : uint8_t { Unsupported, Limit, Timeout, Interrupted };

  Reason reason = Reason::Unsupported;
  std::string message;
  std::vector<FaultAccess> positions;  // where the cores were
};

struct LaunchResult {
  std::string kernel;
  BlockId blocks = 0;
  uint64_t instructions = 0;  // work and sync steps, without scalar accesses
  LaunchTiming timing;
  bool completed = false;  // every block ran to its end, so the outputs mean something
  std::optional<Stop> stop;
  CoreMix mix{};
  bool mix_is_inferred = false;
};

}  // namespace ascsim
