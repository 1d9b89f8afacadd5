#include "sim/chip/timing_profile.h"

// Every constant is marked with its origin:
//   documented  stated by the vendor, or used in its cost models
//   measured    arithmetic on published silicon measurements
//   fitted      chosen so that the model agrees with such measurements
//   guessed     no direct evidence

namespace ascsim {

using Ports = RegisterCost::Ports;
namespace {

struct Clock {
  double ghz;

  constexpr double hz() const { return ghz * 1e9; }
  constexpr uint32_t ns(double nanoseconds) const { return static_cast<uint32_t>(nanoseconds * ghz); }
  constexpr double tb_per_s(double rate) const { return rate * 1000 / ghz; }
};

constexpr Clock k910b{1.85};  // documented
constexpr Clock k950{1.65};   // documented
constexpr int64_t kMiB = 1 << 20;

}  // namespace

constinit const TimingProfile kTiming910b{
    .clock_hz = k910b.hz(),
    .system_counter_hz = 50e6,  // documented
    // Depths are guessed from the documented 32 of the cube pipes. Links are documented. Floors are measured, but
    // MTE3's is guessed from MTE2's. Open requests are fitted to 128-byte bursts that bypass L2; they also give the
    // measured rates of one core from HBM, from L2 and to L2.
    .pipes = {{{
        {},                                                                             // S
        {.queue_depth = 32, .min_cycles = 3},                                           // V
        {.queue_depth = 32, .min_cycles = 21, .link_bytes = 128, .open_requests = 48},  // MTE2
        {.queue_depth = 32, .min_cycles = 21, .link_bytes = 128, .open_requests = 48},  // MTE3
    }}},
    // Latencies are measured for Add, Exp and Div. Those of reductions are documented as 2 to 5 times Add's, and
    // guessed within that; the rest are guessed to be Add's.
    .vector =
        {
            .alu = {1, 1, 22},             // documented
            .cast = {1, 1, 22},            // documented
            .transcendental = {4, 2, 31},  // documented
            .divide = {4, 2, 31, 2},       // documented; the reads are measured: 4 with two operands in one group
            .integer_divide = {},          // the chip has none
            .wide_divide = {},
            .multiply_add = {2, 2, 22, 2},  // documented; the reads are measured: 6 with three operands in one group
            .reduce_repeat = {7, 7, 66},    // documented
            .reduce_block = {7, 1, 44},     // documented
            .reduce_pair = {1, 1, 22},      // documented
            .gather = {24, 12, 22},         // measured
            .gather_mask = {2, 2, 22},      // documented
            .sort = {16, 16, 22},           // documented: a repeat is 32 elements, at 2 a cycle
            .transpose = {2, 2, 22},        // guessed
            .banks = VectorProfile::Banks::Grouped,  // documented
        },
    .scalar =
        {
            .basic_block = 3,         // fitted together with ub_access
            .issue = 2,               // measured
            .queue_call = 12,         // guessed
            .clock_read = 10,         // guessed
            .ub_access = 10,          // fitted: a loop of three takes 34
            .cache_hit = 10,          // guessed
            .cache_bytes = 32 << 10,  // documented
            .cache_line_bytes = 64,   // documented
        },
    .sync =
        {
            .step = 1,                            // guessed
            .flag_latency = 2,                    // guessed; measurements leave room for little more
            .cross_core_latency = k910b.ns(120),  // guessed: as an L2 hit
        },
    .memory =
        {
            .l2_bytes = 192 * kMiB,            // documented
            .fetches_whole_lines = true,       // fitted: 128-byte bursts are nearly as fast as long ones
            .l2_rate = k910b.tb_per_s(5.0),    // documented
            .hbm_rate = k910b.tb_per_s(1.50),  // measured
            .hbm_write_cost = 1.75,            // fitted
            .hbm_burst_overhead = 56,          // fitted
            .misaligned_cost = 1.28,           // fitted; documented as at most 1.43
            .l2_latency = k910b.ns(120),       // measured: the floor of the transfer curves, taken to be hits
            .hbm_latency = k910b.ns(300),      // measured
            .loaded_latency = k910b.ns(400),   // fitted
            .load_memory = k910b.ns(2000),     // guessed
            .write_latency = k910b.ns(125),    // measured
            .same_line_turn = k910b.ns(5),     // fitted
        },
    // Long kernels show what these come to on 48 cores. Nothing shows how that grows from one core.
    .launch =
        {
            .start = k910b.ns(200),     // documented
            .per_core = k910b.ns(100),  // fitted: 48 cores stand idle for 6 us with the set-up
            .per_block = k910b.ns(40),  // fitted
            .set_up = k910b.ns(1000),   // measured: the scalar time that does not grow with the tiles
            .finish = k910b.ns(220),    // measured: 0.46 us of a launch on one core are spent outside it
        },
};

constinit const TimingProfile kTiming950{
    .clock_hz = k950.hz(),
    .system_counter_hz = 1e9,  // documented
    // Depths are guessed to be those of 910b. Links and MTE2's floor are measured, and the other floors guessed. No
    // measurement reaches a limit on open requests.
    .pipes = {{{
        {},                                                        // S
        {.queue_depth = 32, .min_cycles = 1},                      // V
        {.queue_depth = 32, .min_cycles = 39, .link_bytes = 128},  // MTE2
        {.queue_depth = 32, .min_cycles = 39, .link_bytes = 128},  // MTE3
    }}},
    // A tensor call is a small vector function. Its fixed 29 cycles are measured for Add; the others add what their
    // register instructions take longer.
    .vector =
        {
            .alu = {1, 1, 29},                           // documented
            .cast = {1, 1, 29},                          // documented for floats
            .transcendental = {4, 2, 39},                // documented: 8 and 4, on each of two ports
            .divide = {4, 2, 40},                        // documented likewise
            .integer_divide = {24, 24, 40},              // guessed, as in a register function
            .wide_divide = {96, 96, 120},                // measured: half of a pair of registers
            .multiply_add = {1, 1, 30},                  // documented
            .reduce_repeat = {1, 1, 70},                 // documented; the latency is fitted to a row softmax
            .reduce_block = {1, 1, 36},                  // documented
            .reduce_pair = {1, 1, 29},                   // documented
            .gather = {2, 2, 35},                        // documented
            .gather_mask = {5, 5, 39},                   // documented
            .sort = {16, 16, 29},                        // guessed
            .transpose = {2, 2, 29},                     // guessed
            .banks = VectorProfile::Banks::Interleaved,  // documented
            .per_input = 1.035,                          // measured: 2.07 for Add
        },
    // Ports and intervals are documented, and delays and latencies are those of the vendor's simulator, unless marked.
    .registers =
        {
            .start = 23,              // documented: as in the vendor's simulator
            .drain = 12,              // documented likewise
            .dispatch_per_cycle = 5,  // documented likewise
            .window = 110,            // documented likewise: a queue of 58, and one of 26 for each port
            .loop_switch = 4,         // fitted to a row softmax
            .barrier = 10,            // fitted likewise
            .work = {{
                {},                                   // None
                {},                                   // Barrier
                {Ports::EitherUb, 1, 6, 9},           // Load
                {Ports::StoringUb, 2, 12, 15},        // ScatteredLoad: delay guessed
                {Ports::StoringUb, 1, 1, 9},          // Store
                {Ports::StoringUb, 2, 2, 15},         // ScatteredStore: delay guessed
                {Ports::EitherUb, 8, 8, 9},           // UnalignedStart: 32 bytes a cycle
                {Ports::StoringUb, 8, 8, 16},         // UnalignedEnd: likewise
                {Ports::EitherCompute, 1, 2, 5},      // Mask: delay guessed
                {Ports::EitherCompute, 1, 2, 5},      // Logic
                {Ports::EitherCompute, 1, 3, 6},      // Compare
                {Ports::EitherCompute, 1, 3, 7},      // Add
                {Ports::EitherCompute, 1, 4, 8},      // Multiply
                {Ports::EitherCompute, 2, 4, 8},      // Integer: delay guessed
                {Ports::EitherCompute, 4, 13, 16},    // Exponential
                {Ports::EitherCompute, 8, 18, 21},    // HalfExponential
                {Ports::EitherCompute, 4, 14, 17},    // Divide
                {Ports::EitherCompute, 8, 19, 22},    // HalfDivide
                {Ports::FirstCompute, 1, 13, 16},     // ReduceExtreme
                {Ports::FirstCompute, 1, 19, 22},     // ReduceSum
                {Ports::FirstCompute, 1, 6, 9},       // Shuffle: delay guessed
                {Ports::FirstCompute, 5, 13, 16},     // Squeeze: delay guessed
                {Ports::BothCompute, 24, 60, 64},     // IntegerDivide: guessed, an eighth of PairDivide
                {Ports::EitherCompute, 4, 8, 12},     // Wide: guessed, two Integer in a row
                {Ports::EitherCompute, 6, 12, 16},    // WideMultiply: guessed, three in a row
                {Ports::BothCompute, 289, 289, 293},  // WideDivide: measured
                {Ports::BothCompute, 193, 193, 197},  // PairDivide: measured
                {Ports::BothCompute, 70, 100, 104},   // Precise: guessed from its 140 instructions
            }},
        },
    .threads = kThreads950,
    .scalar =
        {
            .basic_block = 3,         // fitted together with ub_access
            .issue = 2,               // guessed to be that of 910b
            .queue_call = 12,         // guessed
            .clock_read = 10,         // guessed
            .ub_access = 9,           // fitted: a loop of three takes 30
            .cache_hit = 9,           // guessed
            .cache_bytes = 32 << 10,  // guessed
            .cache_line_bytes = 64,   // documented
        },
    .sync =
        {
            .step = 1,                           // guessed
            .flag_latency = 2,                   // guessed
            .cross_core_latency = k950.ns(120),  // guessed: as an L2 hit
        },
    .memory =
        {
            .l2_bytes = 128 * kMiB,           // documented
            .fetches_whole_lines = false,     // documented
            .l2_rate = k950.tb_per_s(5.0),    // documented
            .hbm_rate = k950.tb_per_s(1.64),  // measured
            .hbm_write_cost = 1.5,            // fitted
            .hbm_burst_overhead = 9,          // fitted
            .misaligned_cost = 1,             // measured
            .l2_latency = k950.ns(120),       // guessed: the floor of the vendor's transfer curves
            .hbm_latency = k950.ns(370),      // measured: 300 to 390
            .loaded_latency = k950.ns(850),   // fitted
            .load_memory = k950.ns(2000),     // guessed
            .write_latency = k950.ns(75),     // measured
            .same_line_turn = k950.ns(5),     // guessed to be that of 910b
        },
    .launch =
        {
            .start = 0,                  // counted in the finish
            .per_core = 0,               // measured: empty kernels show none
            .per_block = k950.ns(15),    // measured
            .set_up = k950.ns(270),      // measured: the scalar time of a kernel with one tile
            .turnaround = k950.ns(500),  // measured: 0.45 to 0.6 us, with 8 or 16 blocks for each core
            .finish = k950.ns(240),      // measured: 0.25 us of a launch on one core are spent outside it
        },
};

}  // namespace ascsim
