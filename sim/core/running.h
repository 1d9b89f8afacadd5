#pragma once

#include <cstdint>

#include "sim/core/fiber.h"

namespace ascsim {

class Core;
class LaneTrace;
class ScalarCode;
class ThreadSink;

// What the instrumentation hooks need on every call, in one place. It is how a kernel's calls, and the signals that it
// raises, find their core and device.
struct Running {
  Core* core = nullptr;      // null in host code
  AddressRange own_stack{};  // accesses here are nobody's business; empty in host code
  int64_t basic_blocks = 0;
  // The count at which the turn ends. Steps bring it closer by what they weigh.
  int64_t turn_ends_at = 0;
  LaneTrace* lane = nullptr;      // of the SIMT thread that is running, if it is being timed
  int64_t instructions = 0;       // that the core's other basic blocks stand for
  ScalarCode* code = nullptr;     // the device's; null in host code
  ThreadSink* threads = nullptr;  // while a SIMT thread runs whose accesses may take a shortcut
};

inline constinit thread_local Running running;

}  // namespace ascsim
