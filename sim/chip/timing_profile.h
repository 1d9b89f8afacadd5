#pragma once

#include <cstdint>

#include "sim/chip/thread_profile.h"
#include "sim/events/pipe.h"
#include "sim/events/registers.h"

namespace ascsim {

// Times are in cycles of the core's clock, and rates in bytes per cycle.

struct PipeProfile {
  uint32_t queue_depth = 0;    // steps that S can issue ahead of the pipe; unused for S itself
  uint32_t min_cycles = 0;     // the least that an instruction holds the pipe
  uint32_t link_bytes = 0;     // per cycle to or from GM; unused for a pipe that moves nothing
  uint32_t open_requests = 0;  // for lines of GM, at a time; 0 for no limit
};

struct VectorCost {
  double per_repeat_16 = 0;  // for elements of up to 16 bits
  double per_repeat_32 = 0;
  uint32_t latency = 0;        // from the last repeat to the result; an ordered pipe is held that long too
  uint32_t operand_reads = 1;  // in each repeat; every one of them meets the bank conflicts
};

struct VectorProfile {
  enum class Banks : uint8_t { Grouped, Interleaved };

  VectorCost alu, cast, transcendental, divide, integer_divide, wide_divide, multiply_add;
  VectorCost reduce_repeat, reduce_block, reduce_pair;
  VectorCost gather, gather_mask, sort, transpose;
  Banks banks = Banks::Grouped;
  double per_input = 0;  // with interleaved banks, a repeat takes at least this long for each operand that it loads
};

struct RegisterCost {
  enum class Ports : uint8_t { None, EitherCompute, FirstCompute, BothCompute, EitherUb, StoringUb };

  Ports ports = Ports::None;
  uint16_t interval = 0;  // for which it holds its port
  uint16_t delay = 0;     // from its start to that of an instruction that needs its result
  uint16_t latency = 0;   // until it leaves the window
};

struct RegisterProfile {
  uint32_t start = 0;
  uint32_t drain = 0;
  uint32_t dispatch_per_cycle = 1;
  uint32_t window = 1;
  uint32_t loop_switch = 0;  // the least time from one change of loop to the next
  uint32_t barrier = 0;      // from the end of the earlier accesses to the start of the later ones
  std::array<RegisterCost, static_cast<size_t>(RegisterWork::kCount)> work{};
};

// As how many integer instructions the others count in scalar code, on both chips.
extern const uint32_t kScalarSimple;  // on floats, or a branch
extern const uint32_t kScalarDivision;

struct ScalarProfile {
  double instruction = 0;
  uint32_t issue = 0;       // to hand one step to a queue
  uint32_t queue_call = 0;  // the bookkeeping of a TQue around each of its flags
  uint32_t clock_read = 0;
  uint32_t ub_access = 0;
  uint32_t cache_hit = 0;  // a GM access; a miss adds the latency of L2 or HBM
  uint32_t cache_bytes = 0;
  uint32_t cache_line_bytes = 0;

  uint64_t cycles_of(int64_t instructions) const {
    return static_cast<int64_t>(static_cast<double>(instructions) * instruction);
  }
};

struct SyncProfile {
  uint32_t step = 0;                // a set, a wait or a barrier holds its pipe this long
  uint32_t flag_latency = 0;        // from the end of a pipe's earlier work until a waiting pipe can pass
  uint32_t cross_core_latency = 0;  // the same between cores
};

struct MemoryProfile {
  int64_t l2_bytes = 0;
  bool fetches_whole_lines = false;  // on a miss, and not only the sectors asked for
  double l2_rate = 0;                // shared by all cores
  double hbm_rate = 0;
  double hbm_write_cost = 1;        // the time of a written byte against that of a read one
  uint32_t hbm_burst_overhead = 0;  // each burst takes as long as this many more bytes
  double misaligned_cost = 1;       // of a burst that starts within a sector, against one that does not
  uint32_t l2_latency = 0;
  uint32_t hbm_latency = 0;
  uint32_t loaded_latency = 0;  // added to HBM's in proportion to its load
  uint32_t load_memory = 1;     // the time over which that load is averaged
  uint32_t write_latency = 0;
  uint32_t same_line_turn = 0;  // for each core that is ahead at the same line
};

struct LaunchProfile {
  uint32_t start = 0;       // until the first block is handed out
  uint32_t per_core = 0;    // and this much more for each core in use, as all fetch the same code
  uint32_t per_block = 0;   // blocks are handed out one at a time
  uint32_t set_up = 0;      // scalar code that a core runs before its first block
  uint32_t turnaround = 0;  // a core is idle this long between two of its blocks
  uint32_t finish = 0;      // from the end of the last block until the host hears of it
};

struct TimingProfile {
  double clock_hz = 0;
  double system_counter_hz = 0;
  PerPipe<PipeProfile> pipes{};
  VectorProfile vector{};
  RegisterProfile registers{};
  ThreadProfile threads{};
  ScalarProfile scalar{};
  SyncProfile sync{};
  MemoryProfile memory{};
  LaunchProfile launch{};
};

extern const TimingProfile kTiming910b;
extern const TimingProfile kTiming950;

}  // namespace ascsim
