#include "sim/chip/timing_profile.h"

#include "sim/chip/profile_terms.h"

// Every constant is marked with its origin, and docs/timing.md names the sources:
//   documented  stated by the vendor, or used in its cost models
//   measured    arithmetic on published silicon measurements
//   fitted      chosen so that the model agrees with such measurements
//   derived     it follows from others and from counts of instructions in the vendor's headers
// A line with only names needs no mark.

namespace ascsim {

using Ports = RegisterCost::Ports;
namespace {

constexpr Clock k910b{1.85};  // documented
constexpr Clock k950{1.65};   // documented

// Both chips share these. Where a mark names one chip or queue, nothing is known of the others.
constexpr uint32_t kQueueDepth = 32;              // documented: of the 910b's MTE1 and cube queues
constexpr uint32_t kScalarCacheBytes = 32 << 10;  // documented: of the 910b
constexpr uint32_t kSyncStep = 1;                 // documented: in the 910b's cost model
constexpr double kTransposeCycles = 2;            // documented: of the 910b, 256 bytes a cycle
constexpr double kSortCycles = 16;                // documented: of the 910b, 2 elements a cycle
constexpr double kL2LatencyNs = 120;              // measured: the floor of the 910b's transfer curves, taken to be hits
constexpr uint32_t kIssue = 2;                    // measured: on the 910b
constexpr uint32_t kInstructionsPerCycle = 2;     // fitted: of the host's code, which has more than the device's
constexpr uint32_t kQueueCall = 16;               // derived: the mean of the instructions in a TQue's four calls
constexpr double kLoadMemoryNs = 2000;            // fitted
constexpr double kSameLineTurnNs = 5;             // fitted

constexpr uint32_t kSideBytes = 32;       // documented
constexpr uint32_t kResultElements = 64;  // documented
constexpr uint32_t kResultBytes = 128;    // documented

constexpr uint32_t kFloor910b = 21;         // measured: of MTE2
constexpr uint32_t kFloor950 = 39;          // measured: of MTE2
constexpr uint32_t kOpenRequests910b = 48;  // fitted: it also gives the measured rates of one core
constexpr uint32_t kLinkBytes = 128;        // documented: of the 910b; the 950 measures the same
constexpr uint32_t kAddLatency910b = 22;    // measured
constexpr uint32_t kAddLatency950 = 29;     // measured
constexpr uint32_t kUbAccess910b = 9;       // fitted
constexpr uint32_t kUbAccess950 = 8;        // fitted

// Register instructions that others follow from.
constexpr RegisterCost kLogic{Ports::EitherCompute, 1, 2, 5};             // documented
constexpr RegisterCost kAdd{Ports::EitherCompute, 1, 3, 7};               // documented
constexpr RegisterCost kMultiply{Ports::EitherCompute, 1, 4, 8};          // documented
constexpr RegisterCost kInteger{Ports::EitherCompute, 2, 4, 8};           // documented
constexpr RegisterCost kExponential{Ports::EitherCompute, 4, 13, 16};     // documented
constexpr RegisterCost kDivide{Ports::EitherCompute, 4, 14, 17};          // documented
constexpr RegisterCost kGather = forwarded(Ports::StoringUb, 2, 28);      // documented
constexpr RegisterCost kShuffle = forwarded(Ports::FirstCompute, 1, 12);  // derived: as an interleaving store
constexpr RegisterCost kSqueeze = held_for(5, kShuffle);                  // derived; the interval is documented
constexpr RegisterCost kIntegerDivide = side_by_side(kDivisionInstructions, kInteger);  // derived: as in a thread

// A tensor call of the 950 is a small vector function, so it takes as much longer than Add as its instruction does.
constexpr uint32_t tensor_latency(RegisterCost cost) { return kAddLatency950 + cost.delay - kAdd.delay; }

constexpr VectorCost kTensorIntegerDivide{kIntegerDivide.interval, kIntegerDivide.interval,
                                          tensor_latency(kIntegerDivide), kOneRead};

// The manual gives ports and intervals. The rest is that of the vendor's simulator.
constexpr RegisterProfile kRegisters950{
    .start = 23,              // documented
    .drain = 12,              // documented
    .dispatch_per_cycle = 5,  // documented
    .window = 110,            // documented: a queue of 58, and one of 26 for each port
    .loop_switch = 4,         // fitted to a row softmax
    .barrier = 10,            // fitted likewise
    .work = {{
        kNoPort,                            // None
        kNoPort,                            // Barrier
        {Ports::EitherUb, 1, 6, 9},         // Load: documented
        forwarded(Ports::StoringUb, 2, 9),  // ScatteredLoad: documented
        kGather,
        {Ports::StoringUb, 1, 1, 9},   // Store: documented
        {Ports::StoringUb, 2, 2, 9},   // ScatteredStore: documented
        {Ports::StoringUb, 2, 2, 17},  // Scatter: documented
        {Ports::EitherUb, 8, 8, 9},    // UnalignedStart: documented, 32 bytes a cycle
        {Ports::StoringUb, 8, 8, 16},  // UnalignedEnd: documented likewise
        kLogic,                        // Mask: derived
        kLogic,
        {Ports::EitherCompute, 1, 3, 6},  // Compare: documented
        kAdd,
        kMultiply,
        kInteger,
        kExponential,
        {Ports::EitherCompute, 8, 18, 21},  // HalfExponential: documented
        kDivide,
        {Ports::EitherCompute, 8, 19, 22},  // HalfDivide: documented
        {Ports::FirstCompute, 1, 13, 16},   // ReduceExtreme: documented
        {Ports::FirstCompute, 1, 19, 22},   // ReduceSum: documented
        kShuffle,
        kSqueeze,
        kIntegerDivide,
        in_a_row(2, kInteger),                          // Wide: derived, as an addition
        in_a_row(kWideMultiplyInstructions, kInteger),  // WideMultiply: derived
        side_by_side(289, kInteger),                    // WideDivide: measured
        side_by_side(193, kInteger),                    // PairDivide: measured
        side_by_side(99, kLogic),                       // Precise: derived
    }},
};

}  // namespace

constinit const uint32_t kScalarSimple = kAdd.delay * kInstructionsPerCycle;       // derived: as in a register
constinit const uint32_t kScalarDivision = kDivide.delay * kInstructionsPerCycle;  // derived: likewise

constinit const TimingProfile kTiming910b{
    .clock_hz = k910b.hz(),
    .system_counter_hz = 50e6,  // documented
    .pipes = {{{
        kUnqueued,                                                 // S
        on_chip(kQueueDepth, 3),                                   // V: measured
        {kQueueDepth, kFloor910b, kLinkBytes, kOpenRequests910b},  // MTE2
        {kQueueDepth, kFloor910b, kLinkBytes, kOpenRequests910b},  // MTE3: derived
        on_chip(kQueueDepth, kNoLimit),                            // M
        on_chip(kQueueDepth, kNoLimit),                            // MTE1
        {kQueueDepth, kFloor910b, kLinkBytes, kOpenRequests910b},  // FIX: derived
    }}},
    .vector =
        {
            .alu = {1, 1, kAddLatency910b, kOneRead},   // documented
            .cast = {1, 1, kAddLatency910b, kOneRead},  // documented
            .transcendental = {4, 2, 31, kOneRead},     // documented; the latency is measured
            .divide = {4, 2, 31, 2},                    // documented; the latency and the reads are measured
            .integer_divide = kNoSuchInstruction,
            .wide_divide = kNoSuchInstruction,
            .multiply_add = {2, 2, kAddLatency910b, 2},        // documented; the reads are measured
            .reduce_repeat = {7, 7, 46, kOneRead},             // documented
            .reduce_block = {7, 1, 38, kOneRead},              // documented
            .reduce_pair = {1, 1, kAddLatency910b, kOneRead},  // documented
            .gather = {24, 12, 24, kOneRead},                  // measured
            .gather_mask = {2, 2, 34, kOneRead},               // documented
            .sort = {kSortCycles, kSortCycles, 20, kOneRead},  // measured: the latency, of a merge
            .transpose = {kTransposeCycles, kTransposeCycles, kAddLatency910b, kOneRead},  // derived
            .banks = VectorProfile::Banks::Grouped,                                        // documented
            .per_input = kUnused,
        },
    .registers = nullptr,
    .threads = nullptr,
    .cube =
        {
            .float_depth = 4,             // documented
            .product_start = 9,           // measured: of products that follow one another
            .product_latency = 53,        // measured: one that waits for its operands takes 62 more than its fractals
            .open_loads = 64,             // fitted: to loads of short rows
            .to_nz_bytes = 82,            // measured: the top of its curve
            .to_l0a_bytes = 256,          // documented
            .to_l0b_bytes = 128,          // documented
            .squares_to_l0b_bytes = 128,  // documented
            .side_bytes = kSideBytes,
            .ub_bytes = kUnused,
            .move_start = 2,      // measured
            .move_latency = 100,  // fitted: to MTE1's busy time
            .result_elements = kResultElements,
            .result_bytes = kResultBytes,
            .gapped_result_cost = kUnused,
        },
    .scalar =
        {
            .instruction = 1.0 / kInstructionsPerCycle,  // derived
            .issue = kIssue,
            .queue_call = kQueueCall,
            .clock_read = 1,  // documented
            .ub_access = kUbAccess910b,
            .cache_hit = kUbAccess910b,  // derived: as the core's other memory
            .cache_bytes = kScalarCacheBytes,
            .cache_line_bytes = 64,  // documented
        },
    .sync =
        {
            .step = kSyncStep,
            .flag_latency = kSyncStep + kSyncStep,         // derived: a set and a wait
            .cross_core_latency = k910b.ns(kL2LatencyNs),  // derived: out of the core and back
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
            .l2_latency = k910b.ns(kL2LatencyNs),
            .hbm_latency = k910b.ns(300),     // measured
            .loaded_latency = k910b.ns(400),  // fitted
            .load_memory = k910b.ns(kLoadMemoryNs),
            .write_latency = k910b.ns(125),  // measured
            .same_line_turn = k910b.ns(kSameLineTurnNs),
        },
    // Long kernels show what these come to on 48 cores. Nothing shows how that grows from one core.
    .launch =
        {
            .start = k910b.ns(200),     // documented
            .per_core = k910b.ns(100),  // fitted: 48 cores stand idle for 6 us with the set-up
            .per_block = k910b.ns(40),  // fitted
            .set_up = k910b.ns(1000),   // measured: the scalar time that does not grow with the tiles
            .turnaround = 0,            // derived: no measurement has more blocks than cores
            .finish = k910b.ns(220),    // measured: 0.46 us of a launch on one core are spent outside it
        },
};

constinit const TimingProfile kTiming950{
    .clock_hz = k950.hz(),
    .system_counter_hz = 1e9,  // documented
    // No measurement reaches a limit on open requests.
    .pipes = {{{
        kUnqueued,                                       // S
        on_chip(kQueueDepth, kNoLimit),                  // V: derived
        {kQueueDepth, kFloor950, kLinkBytes, kNoLimit},  // MTE2
        {kQueueDepth, kFloor950, kLinkBytes, kNoLimit},  // MTE3: derived
        on_chip(kQueueDepth, kNoLimit),                  // M
        on_chip(kQueueDepth, 7),                         // MTE1: documented
        {kQueueDepth, kFloor950, kLinkBytes, kNoLimit},  // FIX: derived
    }}},
    .vector =
        {
            .alu = {1, 1, kAddLatency950, kOneRead},                           // documented
            .cast = {1, 1, kAddLatency950, kOneRead},                          // documented: for floats
            .transcendental = {4, 2, tensor_latency(kExponential), kOneRead},  // documented: 8 and 4 on two ports
            .divide = {4, 2, tensor_latency(kDivide), kOneRead},               // documented: likewise
            .integer_divide = kTensorIntegerDivide,
            .wide_divide = {96, 96, 120, kOneRead},                       // measured: half of a pair of registers
            .multiply_add = {1, 1, tensor_latency(kMultiply), kOneRead},  // documented
            .reduce_repeat = {1, 1, 70, kOneRead},                // documented; the latency is fitted to a softmax
            .reduce_block = {1, 1, 36, kOneRead},                 // documented
            .reduce_pair = {1, 1, kAddLatency950, kOneRead},      // documented
            .gather = {2, 2, tensor_latency(kGather), kOneRead},  // documented
            .gather_mask = {5, 5, tensor_latency(kSqueeze), kOneRead},                    // documented
            .sort = {kSortCycles, kSortCycles, kAddLatency950, kOneRead},                 // derived
            .transpose = {kTransposeCycles, kTransposeCycles, kAddLatency950, kOneRead},  // derived
            .banks = VectorProfile::Banks::Interleaved,                                   // documented
            .per_input = 1.035,                                                           // measured: 2.07 for Add
        },
    .registers = &kRegisters950,
    .threads = &kThreads950,
    .cube =
        {
            .float_depth = 1,       // documented
            .product_start = 3,     // measured: of products that follow one another
            .product_latency = 89,  // measured: one that waits for its operands takes 92 more than its fractals
            .open_loads = kNoLimit,
            .to_nz_bytes = 99,            // documented: the peak from GM to L1
            .to_l0a_bytes = 256,          // documented
            .to_l0b_bytes = 256,          // documented
            .squares_to_l0b_bytes = 128,  // documented
            .side_bytes = kSideBytes,
            .ub_bytes = 128,     // documented
            .move_start = 0,     // documented
            .move_latency = 77,  // fitted: to MTE1's busy time
            .result_elements = kResultElements,
            .result_bytes = kResultBytes,
            .gapped_result_cost = 4,  // documented
        },
    .scalar =
        {
            .instruction = 1.0 / kInstructionsPerCycle,  // derived
            .issue = kIssue,
            .queue_call = kQueueCall,
            .clock_read = 1,  // documented
            .ub_access = kUbAccess950,
            .cache_hit = kUbAccess950,  // derived: as the core's other memory
            .cache_bytes = kScalarCacheBytes,
            .cache_line_bytes = 64,  // documented
        },
    .sync =
        {
            .step = kSyncStep,
            .flag_latency = kSyncStep + kSyncStep,        // derived: a set and a wait
            .cross_core_latency = k950.ns(kL2LatencyNs),  // derived: out of the core and back
        },
    .memory =
        {
            .l2_bytes = 128 * kMiB,               // documented
            .fetches_whole_lines = false,         // documented
            .l2_rate = k950.tb_per_s(5.0),        // documented
            .hbm_rate = k950.tb_per_s(1.64),      // measured
            .hbm_write_cost = 1.5,                // fitted
            .hbm_burst_overhead = 9,              // fitted
            .misaligned_cost = 1,                 // measured
            .l2_latency = k950.ns(kL2LatencyNs),  // derived: the vendor's curve for this chip has the same floor
            .hbm_latency = k950.ns(370),          // measured: 300 to 390
            .loaded_latency = k950.ns(850),       // fitted
            .load_memory = k950.ns(kLoadMemoryNs),
            .write_latency = k950.ns(75),  // measured
            .same_line_turn = k950.ns(kSameLineTurnNs),
        },
    .launch =
        {
            .start = 0,                  // measured: it is counted in the finish
            .per_core = 0,               // measured: empty kernels show none
            .per_block = k950.ns(15),    // measured
            .set_up = k950.ns(270),      // measured: the scalar time of a kernel with one tile
            .turnaround = k950.ns(500),  // measured: 0.45 to 0.6 us, with 8 or 16 blocks for each core
            .finish = k950.ns(240),      // measured: 0.25 us of a launch on one core are spent outside it
        },
};

}  // namespace ascsim
