#include "sim/chip/parts.h"

#include <algorithm>
#include <array>

namespace ascsim {
namespace {

// From the vendor runtime's platform_config files: cube cores, vector cores, MHz, MiB of L2 and GiB of memory.
constexpr auto kParts = std::to_array<Part>({
    {"Ascend910B1", Arch::A2, 24, 48, 1850, 192, 64},
    {"Ascend910B2", Arch::A2, 24, 48, 1800, 192, 64},
    {"Ascend910B2C", Arch::A2, 24, 48, 1800, 192, 0},
    {"Ascend910B3", Arch::A2, 20, 40, 1800, 192, 64},
    {"Ascend910B4", Arch::A2, 20, 40, 1500, 96, 32},
    {"Ascend910B4-1", Arch::A2, 20, 40, 1500, 168, 32},
    {"Ascend910_9362", Arch::A2, 20, 40, 1500, 168, 64},
    {"Ascend910_9363", Arch::A2, 20, 40, 1500, 168, 32},
    {"Ascend910_9372", Arch::A2, 20, 40, 1800, 192, 64},
    {"Ascend910_9381", Arch::A2, 24, 48, 1800, 192, 64},
    {"Ascend910_9382", Arch::A2, 24, 48, 1800, 192, 64},
    {"Ascend910_9391", Arch::A2, 24, 48, 1850, 192, 64},
    {"Ascend910_9392", Arch::A2, 24, 48, 1850, 192, 64},
    {"Ascend950PR_950z", Arch::Ascend950, 4, 8, 1650, 16, 24},
    {"Ascend950PR_9579", Arch::Ascend950, 28, 56, 1650, 128, 128},
    {"Ascend950PR_957b", Arch::Ascend950, 28, 56, 1650, 112, 112},
    {"Ascend950PR_957bx", Arch::Ascend950, 28, 56, 1650, 112, 112},
    {"Ascend950PR_957c", Arch::Ascend950, 28, 56, 1650, 112, 84},
    {"Ascend950PR_957d", Arch::Ascend950, 28, 56, 1650, 96, 96},
    {"Ascend950PR_9589", Arch::Ascend950, 32, 64, 1650, 128, 128},
    {"Ascend950PR_958b", Arch::Ascend950, 32, 64, 1650, 112, 112},
    {"Ascend950PR_9599", Arch::Ascend950, 36, 72, 1800, 128, 128},
    {"Ascend950DT_950x", Arch::Ascend950, 8, 16, 1650, 32, 24},
    {"Ascend950DT_950y", Arch::Ascend950, 8, 16, 1650, 32, 16},
    {"Ascend950DT_9571", Arch::Ascend950, 28, 56, 1650, 128, 144},
    {"Ascend950DT_9572", Arch::Ascend950, 28, 56, 1650, 128, 96},
    {"Ascend950DT_9573", Arch::Ascend950, 28, 56, 1650, 112, 126},
    {"Ascend950DT_9574", Arch::Ascend950, 28, 56, 1650, 112, 84},
    {"Ascend950DT_9575", Arch::Ascend950, 28, 56, 1650, 128, 96},
    {"Ascend950DT_9576", Arch::Ascend950, 28, 56, 1650, 128, 64},
    {"Ascend950DT_9577", Arch::Ascend950, 28, 56, 1650, 112, 84},
    {"Ascend950DT_9578", Arch::Ascend950, 28, 56, 1650, 112, 56},
    {"Ascend950DT_9581", Arch::Ascend950, 32, 64, 1650, 128, 144},
    {"Ascend950DT_9581x", Arch::Ascend950, 32, 64, 1650, 128, 144},
    {"Ascend950DT_9582", Arch::Ascend950, 32, 64, 1650, 128, 96},
    {"Ascend950DT_9582x", Arch::Ascend950, 32, 64, 1650, 128, 96},
    {"Ascend950DT_9583", Arch::Ascend950, 32, 64, 1650, 112, 126},
    {"Ascend950DT_9584", Arch::Ascend950, 32, 64, 1650, 112, 84},
    {"Ascend950DT_9585", Arch::Ascend950, 32, 64, 1650, 128, 96},
    {"Ascend950DT_9586", Arch::Ascend950, 32, 64, 1650, 128, 64},
    {"Ascend950DT_9587", Arch::Ascend950, 32, 64, 1650, 112, 84},
    {"Ascend950DT_9588", Arch::Ascend950, 32, 64, 1650, 112, 56},
    {"Ascend950DT_9591", Arch::Ascend950, 36, 72, 1800, 128, 144},
    {"Ascend950DT_9592", Arch::Ascend950, 36, 72, 1800, 128, 96},
    {"Ascend950DT_9595", Arch::Ascend950, 36, 72, 1800, 128, 96},
    {"Ascend950DT_9596", Arch::Ascend950, 36, 72, 1800, 128, 64},
    {"Ascend950DT_95A1", Arch::Ascend950, 36, 72, 1800, 128, 144},
    {"Ascend950DT_95A2", Arch::Ascend950, 36, 72, 1800, 128, 96},
});

static_assert(std::all_of(kParts.begin(), kParts.end(),
                          [](const Part& part) {
                            return part.vector_cores <= kMostVectorCores && part.vector_cores == 2 * part.cube_cores;
                          }),
              "a Chip has two vector cores to each cube core");

}  // namespace

std::span<const Part> all_parts() { return kParts; }

const Part& part_of(const Chip& chip) { return *std::ranges::find(kParts, chip.vendor.full_soc_version, &Part::name); }

}  // namespace ascsim
