// What the warps of a SIMT call did, as far as it bears on time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/events/access.h"

namespace ascsim {

inline constexpr int64_t kWarpLineBytes = 128;

// What kind of arithmetic an instruction is. The chip profile gives each its cycles.
enum class WarpWork : uint8_t {
  Simple,  // on floats, or a branch
  Integer,
  WideMultiply,  // of 64 bits
  Divide,        // an integer quotient or remainder
  WideDivide,
  Special,  // a float division, a root, an exponential or a logarithm
  kCount,
};

struct WorkCounts : std::array<uint32_t, static_cast<size_t>(WarpWork::kCount)> {
  uint32_t& of(WarpWork work) { return (*this)[static_cast<size_t>(work)]; }

  void add(const WorkCounts& more) {
    for (size_t work = 0; work < size(); ++work) (*this)[work] += more[work];
  }
};

// One line of GM that an access of a warp touches.
struct WarpLine {
  BufferId buffer = kNoBuffer;
  uint32_t index = 0;
  uint8_t lanes = 1;                 // counted for an atomic only
  uint8_t lanes_on_one_address = 1;  // likewise

  uint64_t key() const { return uint64_t{buffer} << 32 | index; }
};

struct WarpStep {
  enum class Kind : uint8_t { Compute, Load, Store, Atomic, Exchange, Fence };

  Kind kind = Kind::Compute;
  Space space = Space::GM;
  uint8_t lane_bytes = 4;
  bool bypasses_cache = false;
  bool result_used = false;  // of an atomic
  bool independent = false;  // it need not wait for the warp's earlier loads
  uint8_t count = 0;         // GM: its lines; UB: the most turns that it needs of one sub-bank
  uint32_t first = 0;        // indexes WarpTrace::lines, or for Compute, WarpTrace::work
};

// From the start of a call or a barrier to the next barrier or the end.
struct WarpTrace {
  struct Warp {
    uint32_t first_step = 0;
    uint32_t end_step = 0;
  };

  std::vector<Warp> warps;
  std::vector<WarpStep> steps;
  std::vector<WarpLine> lines;
  std::vector<WorkCounts> work;
  int64_t free_ub_bytes = 0;  // the threads' data cache is taken from these
  bool starts_call = true;
  bool ends_call = true;
};

}  // namespace ascsim
