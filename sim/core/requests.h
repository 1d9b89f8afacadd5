// What a user of the device asks of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/chip/chip.h"
#include "sim/core/schedules/schedule.h"
#include "sim/events/step.h"

namespace ascsim {

struct DeviceOptions {
  const Chip* chip = nullptr;
  CoreId cores = 0;  // vector cores, with a cube core for every two; 0: all that the chip has
  Schedule schedule{};
  bool flushes_cache_at_exit = true;
  // Ends a runaway launch. A unit is one basic block of kernel code; steps count for more, by their size.
  uint64_t work_limit = 4'000'000'000;
  uint64_t l2_bytes = 0;  // 0: the chip's
  // Code that an older release compiled would show their numbers to the kernel.
  bool has_views = true;
  // Tests turn the fast paths off, to show that they change no finding, value or cycle count.
  bool takes_fast_paths = true;
};

// A variable of the kernel's binary, and the copy that its code for cube cores uses in its place.
struct SharedVariable {
  std::byte* original;
  std::byte* copy;
  size_t bytes;
};

struct LaunchRequest {
  std::string kernel;
  BlockId blocks = 1;
  std::function<void()> body{};  // calls the kernel; runs once on each core of each block
  uint64_t tiling_key = 0;
  uint8_t* workspace = nullptr;  // past the reserved part, if the host knows which argument it is
  uint64_t dynamic_ub_bytes = 0;
  bool states_ub_size = false;  // a `dynamic_ub_bytes` of 0 means none, and not that it is unknown
  bool is_direct = false;       // by `<<<>>>`, which passes a workspace with its reserved part
  CoreMix mix{};
  bool mix_is_inferred = false;  // the kernel declares no type
  std::vector<SharedVariable> shared_variables{};
};

}  // namespace ascsim
