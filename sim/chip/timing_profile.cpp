#include "sim/chip/timing_profile.h"

// Every constant is marked with its origin:
//   documented  stated by the vendor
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
    // Depths are guessed from the documented 32 of the cube pipes, links from the vendor's per-core peaks.
    .pipes = {{{
        {},                                                        // S
        {.queue_depth = 32, .min_cycles = 3},                      // V; floor measured
        {.queue_depth = 32, .min_cycles = 21, .link_bytes = 128},  // MTE2; floor measured
        {.queue_depth = 32, .min_cycles = 21, .link_bytes = 128},  // MTE3; floor guessed from MTE2's
    }}},
    // Latencies are measured for Add, Exp and Div, and guessed from those for the rest.
    .vector =
        {
            .alu = {1, 1, 22},             // documented
            .cast = {1, 1, 22},            // documented
            .transcendental = {4, 2, 31},  // documented
            .divide = {4, 4, 31},          // measured
            .multiply_add = {2, 2, 22},    // documented
            .reduce_repeat = {7, 7, 22},   // documented
            .reduce_block = {7, 1, 22},    // documented
            .reduce_pair = {1, 1, 22},     // documented
            .gather = {24, 12, 22},        // measured
            .gather_mask = {2, 2, 22},     // documented
            .sort = {16, 16, 22},          // documented: a repeat is 32 elements, at 2 a cycle
            .transpose = {2, 2, 22},       // guessed
            .per_input = 0,                // measured: operands in different banks load together
        },
    .scalar =
        {
            .basic_block = 2,         // guessed
            .issue = 2,               // measured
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
            .l2_rate = k910b.tb_per_s(6.0),    // measured
            .hbm_rate = k910b.tb_per_s(1.51),  // measured
            .l2_latency = k910b.ns(120),       // guessed: the floor of the vendor's transfer curves
            .hbm_latency = k910b.ns(300),      // measured
            .write_latency = k910b.ns(125),    // measured
        },
    .launch =
        {
            .start = k910b.ns(200),      // fitted: all three come to 0.5 us for one block
            .per_block = k910b.ns(115),  // fitted, weakly: about 6 us for 48
            .finish = k910b.ns(185),     // guessed
        },
};

constinit const TimingProfile kTiming950{
    .clock_hz = k950.hz(),
    // Depths and links are guessed to be those of 910b.
    .pipes = {{{
        {},                                                        // S
        {.queue_depth = 32, .min_cycles = 1},                      // V; floor guessed
        {.queue_depth = 32, .min_cycles = 39, .link_bytes = 128},  // MTE2; floor measured
        {.queue_depth = 32, .min_cycles = 39, .link_bytes = 128},  // MTE3; floor guessed from MTE2's
    }}},
    // A tensor call is a small vector function. Its fixed 29 cycles are measured for Add, and guessed for the rest.
    .vector =
        {
            .alu = {1, 1, 29},             // documented
            .cast = {1, 1, 29},            // documented for floats
            .transcendental = {4, 2, 29},  // fitted: the documented 8 and 4, on two ports
            .divide = {4, 2, 29},          // fitted likewise
            .multiply_add = {1, 1, 29},    // documented
            .reduce_repeat = {1, 1, 29},   // documented
            .reduce_block = {1, 1, 29},    // documented
            .reduce_pair = {1, 1, 29},     // documented
            .gather = {2, 2, 29},          // documented
            .gather_mask = {5, 5, 29},     // documented
            .sort = {16, 16, 29},          // guessed
            .transpose = {2, 2, 29},       // guessed
            .per_input = 1.035,            // measured: 2.07 for Add
        },
    // Ports and intervals are documented; delays and latencies are those of the vendor's simulator, or guessed.
    .registers =
        {
            .start = 23,
            .drain = 12,
            .dispatch_per_cycle = 5,
            .window = 58,
            .work = {{
                {},                                 // None
                {},                                 // Barrier
                {Ports::EitherUb, 1, 6, 9},         // Load
                {Ports::StoringUb, 2, 12, 15},      // ScatteredLoad: guessed
                {Ports::StoringUb, 1, 1, 9},        // Store
                {Ports::StoringUb, 2, 2, 15},       // ScatteredStore: guessed
                {Ports::EitherCompute, 1, 2, 5},    // Mask: guessed
                {Ports::EitherCompute, 1, 2, 5},    // Logic
                {Ports::EitherCompute, 1, 3, 6},    // Compare
                {Ports::EitherCompute, 1, 3, 7},    // Add
                {Ports::EitherCompute, 1, 4, 8},    // Multiply
                {Ports::EitherCompute, 2, 4, 8},    // Integer: guessed
                {Ports::EitherCompute, 4, 13, 16},  // Exponential
                {Ports::EitherCompute, 8, 17, 20},  // HalfExponential: guessed
                {Ports::EitherCompute, 4, 14, 17},  // Divide
                {Ports::EitherCompute, 8, 18, 21},  // HalfDivide: guessed
                {Ports::FirstCompute, 1, 13, 16},   // ReduceExtreme
                {Ports::FirstCompute, 1, 19, 22},   // ReduceSum
                {Ports::FirstCompute, 1, 6, 9},     // Shuffle: guessed
                {Ports::FirstCompute, 5, 13, 16},   // Squeeze: guessed
            }},
        },
    .threads = kThreads950,
    .scalar =
        {
            .basic_block = 2,         // guessed
            .issue = 2,               // guessed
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
            .l2_rate = k950.tb_per_s(5.4),    // measured
            .hbm_rate = k950.tb_per_s(1.62),  // measured
            .l2_latency = k950.ns(120),       // guessed: the floor of the vendor's transfer curves
            .hbm_latency = k950.ns(345),      // measured: 300 to 390
            .write_latency = k950.ns(75),     // measured
        },
    .launch =
        {
            .start = k950.ns(700),     // fitted: an empty kernel takes 1.2 us
            .per_block = k950.ns(15),  // measured
            .finish = k950.ns(500),    // documented
        },
};

}  // namespace ascsim
