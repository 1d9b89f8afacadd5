#pragma once

#include <array>
#include <cstdint>

#include "sim/chip/required.h"
#include "sim/chip/thread_profile.h"
#include "sim/events/pipe.h"
#include "sim/events/registers.h"

namespace ascsim {

// Times are in cycles of the core's clock, and rates in bytes per cycle.

struct PipeProfile {
  Required<uint32_t> queue_depth;    // steps that S can issue ahead of the pipe; unused for S itself
  Required<uint32_t> min_cycles;     // the least that an instruction holds the pipe
  Required<uint32_t> link_bytes;     // per cycle to or from GM; unused for a pipe that moves nothing
  Required<uint32_t> open_requests;  // for lines of GM, at a time; 0 for no limit
};

struct VectorCost {
  Required<double> per_repeat_16;  // for elements of up to 16 bits
  Required<double> per_repeat_32;
  Required<uint32_t> latency;        // from the last repeat to the result; an ordered pipe is held that long too
  Required<uint32_t> operand_reads;  // in each repeat; every one of them meets the bank conflicts
};

struct VectorProfile {
  enum class Banks : uint8_t { Grouped, Interleaved };

  VectorCost alu, cast, transcendental, divide, integer_divide, wide_divide, multiply_add;
  VectorCost reduce_repeat, reduce_block, reduce_pair;
  VectorCost gather, gather_mask, sort, transpose;
  Required<Banks> banks;
  Required<double>
      per_input;  // with interleaved banks, a repeat takes at least this long for each operand that it loads
};

struct RegisterCost {
  enum class Ports : uint8_t { None, EitherCompute, FirstCompute, BothCompute, EitherUb, StoringUb };

  Required<Ports> ports;
  Required<uint16_t> interval;  // for which it holds its port
  Required<uint16_t> delay;     // from its start to that of an instruction that needs its result
  Required<uint16_t> latency;   // until it leaves the window
};

struct RegisterProfile {
  Required<uint32_t> start;
  Required<uint32_t> drain;
  Required<uint32_t> dispatch_per_cycle;
  Required<uint32_t> window;
  Required<uint32_t> loop_switch;  // the least time from one change of loop to the next
  Required<uint32_t> barrier;      // from the end of the earlier accesses to the start of the later ones
  std::array<RegisterCost, static_cast<size_t>(RegisterWork::kCount)> work;
};

// A fractal is 16 lines of 32 bytes. M multiplies two in a cycle, unless they hold plain floats.
struct CubeProfile {
  Required<uint32_t> float_depth;      // the elements along k that it then takes in a cycle
  Required<uint32_t> product_start;    // each Mmad holds M this much longer
  Required<uint32_t> product_latency;  // from a fractal's last cycle in M to its sums in L0C

  Required<uint32_t> open_loads;   // in place of the open requests of MTE2
  Required<uint32_t> to_nz_bytes;  // from GM into L1, with a change of layout
  Required<uint32_t> to_l0a_bytes;
  Required<uint32_t> to_l0b_bytes;
  Required<uint32_t> squares_to_l0b_bytes;  // LoadDataWithTranspose
  Required<uint32_t> side_bytes;            // biases, scales and the indices of a sparse product
  Required<uint32_t> ub_bytes;              // between L1 and UB
  Required<uint32_t> move_start;            // each copy on the chip holds its pipe this much longer
  Required<uint32_t> move_latency;

  Required<uint32_t> result_elements;  // FIX takes at most so many in a cycle
  Required<uint32_t> result_bytes;
  Required<uint32_t> gapped_result_cost;  // of a transposing copy that skips fractals, against one that does not
};

// As how many integer instructions the others count in scalar code, on both chips.
extern const uint32_t kScalarSimple;  // on floats, or a branch
extern const uint32_t kScalarDivision;

struct ScalarProfile {
  Required<double> instruction;
  Required<uint32_t> issue;       // to hand one step to a queue
  Required<uint32_t> queue_call;  // the bookkeeping of a TQue around each of its flags
  Required<uint32_t> clock_read;
  Required<uint32_t> ub_access;
  Required<uint32_t> cache_hit;  // a GM access; a miss adds the latency of L2 or HBM
  Required<uint32_t> cache_bytes;
  Required<uint32_t> cache_line_bytes;

  uint64_t cycles_of(int64_t instructions) const {
    return static_cast<int64_t>(static_cast<double>(instructions) * instruction);
  }
};

struct SyncProfile {
  Required<uint32_t> step;                // a set, a wait or a barrier holds its pipe this long
  Required<uint32_t> flag_latency;        // from the end of a pipe's earlier work until a waiting pipe can pass
  Required<uint32_t> cross_core_latency;  // the same between cores
};

struct MemoryProfile {
  Required<int64_t> l2_bytes;
  Required<bool> fetches_whole_lines;  // on a miss, and not only the sectors asked for
  Required<double> l2_rate;            // shared by all cores
  Required<double> hbm_rate;
  Required<double> hbm_write_cost;        // the time of a written byte against that of a read one
  Required<uint32_t> hbm_burst_overhead;  // each burst takes as long as this many more bytes
  Required<double> misaligned_cost;       // of a burst that starts within a sector, against one that does not
  Required<uint32_t> l2_latency;
  Required<uint32_t> hbm_latency;
  Required<uint32_t> loaded_latency;  // added to HBM's in proportion to its load
  Required<uint32_t> load_memory;     // the time over which that load is averaged
  Required<uint32_t> write_latency;
  Required<uint32_t> same_line_turn;  // for each core that is ahead at the same line
};

struct LaunchProfile {
  Required<uint32_t> start;       // until the first block is handed out
  Required<uint32_t> per_core;    // and this much more for each core in use, as all fetch the same code
  Required<uint32_t> per_block;   // blocks are handed out one at a time
  Required<uint32_t> set_up;      // scalar code that a core runs before its first block
  Required<uint32_t> turnaround;  // a core is idle this long between two of its blocks
  Required<uint32_t> finish;      // from the end of the last block until the host hears of it
};

struct TimingProfile {
  Required<double> clock_hz;
  Required<double> system_counter_hz;
  PerPipe<PipeProfile> pipes;
  VectorProfile vector;
  Required<const RegisterProfile*> registers;  // null for a chip without them
  Required<const ThreadProfile*> threads;      // likewise
  CubeProfile cube;
  ScalarProfile scalar;
  SyncProfile sync;
  MemoryProfile memory;
  LaunchProfile launch;
};

extern const TimingProfile kTiming910b;
extern const TimingProfile kTiming950;

}  // namespace ascsim
