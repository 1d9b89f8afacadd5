#include "sim/chip/chip.h"

#include <algorithm>
#include <array>

#include "ascsim/features.h"
#include "sim/chip/timing_profile.h"

namespace ascsim {
namespace {

constexpr PerPipe<bool> kPipesOfVectorCores = set_of({Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3});

constexpr std::array kCoresOf910b{
    CoreKind{.name = "vector",
             .pipes = kPipesOfVectorCores,
             .ordered_pipes = set_of({Pipe::S}),
             .memories = memories_of({{Space::UB, {192 << 10}}, {Space::Register, {kResultRegisterFileBytes}}})},
    CoreKind{.name = "cube",
             .is_cube = true,
             .pipes = set_of({Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3, Pipe::FIX}),
             .ordered_pipes = set_of({Pipe::S}),
             .memories = memories_of({{Space::L1, {512 << 10}},
                                      {Space::L0A, {64 << 10}},
                                      {Space::L0B, {64 << 10}},
                                      {Space::L0C, {128 << 10}},
                                      {Space::BT, {1 << 10}},
                                      {Space::FB, {7 << 10}},
                                      {Space::SparseIndex, {16 << 10}}})},
};
constexpr std::array kCoresOf950{
    CoreKind{
        .name = "vector",
        .pipes = kPipesOfVectorCores,
        .ordered_pipes = set_of({Pipe::S, Pipe::V}),
        .memories = memories_of({{Space::UB, {248 << 10, 8 << 10}}, {Space::Register, {kResultRegisterFileBytes}}})},
    CoreKind{.name = "cube",
             .is_cube = true,
             .pipes = set_of({Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::FIX}),
             .ordered_pipes = set_of({Pipe::S}),
             .memories = memories_of({{Space::L1, {512 << 10}},
                                      {Space::L0A, {64 << 10}},
                                      {Space::L0B, {64 << 10}},
                                      {Space::L0C, {256 << 10}},
                                      {Space::BT, {4 << 10}},
                                      {Space::FB, {16 << 10}},
                                      {Space::ScaleA, {4 << 10}},
                                      {Space::ScaleB, {4 << 10}},
                                      {Space::SSBuffer, {3 << 10}}})},
};

constexpr std::array<std::string_view, 2> kFoldersOf910b{"arch22", "arch32"};
constexpr std::array<std::string_view, 1> kFoldersOf950{"arch35"};

constexpr auto kChips = std::to_array<Chip>({
    {.name = "910b",
     .arch = Arch::A2,
     .npu_arch = 2201,
     .cce_aicore = 220,
     .vector_cores = 48,
     .core_kinds = kCoresOf910b,
     .features = {.vector_registers = false,
                  .vector_calls_use_registers = false,
                  .high_level_uses_registers = false,
                  .extended_vector_api = false,
                  .zero_count_is_unspecified = false,
                  .approximations_flush_subnormals = false,
                  .axpy_is_fused = false,
                  .extended_scalar_arithmetic = false,
                  .generic_pointers = false,
                  .full_control_register = false,
                  .extreme_register = true,
                  .simt = false,
                  .scalar_atomics = false,
                  .copy_modes = false,
                  .wide_copy_strides = false,
                  .pads_without_counts = false,
                  .extended_cube_api = false,
                  .left_matrix_is_nz = false,
                  .cube_reaches_ub = false,
                  .hf32_fraction_bits = 11,
                  .mutexes = false,
                  .cross_core_waits_name_pipes = false,
                  .scalar_barrier_is_error = false,
                  .hardware_sync_address = true,
                  .cube_message_bytes = 64},
     .vendor = {kFoldersOf910b, /*has_sources_apart=*/false, "Ascend910B", "Ascend910B1"},
     .timing = &kTiming910b},
    {.name = "950",
     .arch = Arch::Ascend950,
     .npu_arch = 3510,
     .cce_aicore = 310,
     .vector_cores = 64,
     .core_kinds = kCoresOf950,
     .features = {.vector_registers = true,
                  .vector_calls_use_registers = true,
                  .high_level_uses_registers = true,
                  .extended_vector_api = true,
                  .zero_count_is_unspecified = true,
                  .approximations_flush_subnormals = true,
                  .axpy_is_fused = true,
                  .extended_scalar_arithmetic = true,
                  .generic_pointers = true,
                  .full_control_register = true,
                  .extreme_register = false,
                  .simt = true,
                  .scalar_atomics = true,
                  .copy_modes = true,
                  .wide_copy_strides = true,
                  .pads_without_counts = true,
                  .extended_cube_api = true,
                  .left_matrix_is_nz = true,
                  .cube_reaches_ub = true,
                  .hf32_fraction_bits = 10,
                  .mutexes = true,
                  .cross_core_waits_name_pipes = true,
                  .scalar_barrier_is_error = true,
                  .hardware_sync_address = false,
                  .cube_message_bytes = 0},
     .vendor = {kFoldersOf950, /*has_sources_apart=*/true, "Ascend950", "Ascend950PR_9589"},
     .timing = &kTiming950},
});

// Kernels have a table of their own, since they are compiled without the simulator.
constexpr bool is_in_headers(const Chip& chip) {
  const int arch = chip.npu_arch;
  const Features& has = chip.features;
  return ASCSIM_COLUMN(arch) == arch && ASCSIM_UB_KIB(arch) << 10 == chip.ub_bytes() &&
         ASCSIM_HAS_VECTOR_REGISTERS(arch) == has.vector_registers && ASCSIM_HAS_SIMT(arch) == has.simt &&
         ASCSIM_HAS_EXTENDED_VECTOR_API(arch) == has.extended_vector_api &&
         ASCSIM_HAS_EXTENDED_CUBE_API(arch) == has.extended_cube_api && ASCSIM_HAS_COPY_MODES(arch) == has.copy_modes &&
         ASCSIM_HAS_WIDE_COPY_STRIDES(arch) == has.wide_copy_strides;
}
static_assert(std::all_of(kChips.begin(), kChips.end(), is_in_headers), "ascsim/features.h must agree");

}  // namespace

std::span<const Chip> all_chips() { return kChips; }

const Chip& chip_of(Arch arch) { return kChips.at(static_cast<size_t>(arch)); }

}  // namespace ascsim
