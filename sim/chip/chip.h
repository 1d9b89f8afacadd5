#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/chip/required.h"
#include "sim/events/cores.h"

namespace ascsim {

enum class Arch : uint8_t { A2, Ascend950 };

struct TimingProfile;

// How chips differ in what a kernel may do, and in what comes of it. Ask for one of these, never for the chip.
struct Features {
  Required<bool> vector_registers;
  // The calls on tensors are register functions inside. They keep nothing in UB or in the mask register between their
  // steps, and so need neither barriers nor scratch there.
  Required<bool> vector_calls_use_registers;
  // The same for the high-level API. Its scratch sizes follow.
  Required<bool> high_level_uses_registers;
  // More calls, forms and element types: the second column of the tables of types.
  Required<bool> extended_vector_api;
  Required<bool> zero_count_is_unspecified;  // else such a call does nothing
  Required<bool> approximations_flush_subnormals;
  Required<bool> axpy_is_fused;
  // Scalar code may compute in `half`, and cast between floats and unsigned integers.
  Required<bool> extended_scalar_arithmetic;
  Required<bool> generic_pointers;  // a plain pointer can point into any memory
  // SetCtrlSpr has all its fields, and integers have a saturation bit of their own. Else there is SetSaturationFlag.
  Required<bool> full_control_register;
  Required<bool> extreme_register;  // keeps the last maximum or minimum, with its index

  Required<bool> simt;
  Required<bool> scalar_atomics;

  Required<bool> copy_modes;           // compact, loop and multi-dimensional copies
  Required<bool> wide_copy_strides;    // 40 bits and a sign in GM, and 16 bits in UB; else 32 bits in both
  Required<bool> pads_without_counts;  // DataCopyPad uses its padding value even with none asked for on either side

  // The 950's forms and types of cube calls, without int4, sparse products and the paths between GM and L0 or from L1
  // to GM. The units of some parameters follow it too.
  Required<bool> extended_cube_api;
  Required<bool> left_matrix_is_nz;  // in L0A; else it is Zz
  Required<bool> cube_reaches_ub;    // from L0C and L1, and back into L1
  Required<int> hf32_fraction_bits;

  Required<bool> mutexes;                      // which queues then use, in place of flags
  Required<bool> cross_core_waits_name_pipes;  // else S waits
  Required<bool> scalar_barrier_is_error;      // `PipeBarrier<PIPE_S>`; else it is ignored
  Required<bool> hardware_sync_address;        // which the host asks for, and passes to a mixed kernel
  Required<int64_t> cube_message_bytes;        // kept at the end of UB, for talking to a cube core
};

// What the vendor's operator libraries and scripts call a chip.
struct VendorNames {
  std::span<const std::string_view> arch_folders;  // the first is the one for kernels
  // Its code lies apart, in its arch folder and in files that end in `_apt`. Else the common files are its own.
  Required<bool> has_sources_apart;
  std::string_view short_soc_version;
  std::string_view full_soc_version;  // of a family, the part whose numbers it has
};

// What a kernel can tell about a chip. Nothing here is a cycle count: those are in its TimingProfile.
struct Chip {
  std::string_view name;  // "910b" or "950"
  Arch arch;
  int npu_arch;    // __NPU_ARCH__
  int cce_aicore;  // __CCE_AICORE__
  uint16_t vector_cores;
  std::span<const CoreKind> core_kinds;  // the vector core, then the cube core
  Features features;
  VendorNames vendor;
  const TimingProfile* timing;
  std::string_view part{};  // the vendor's name for it, unless this is the family itself

  constexpr std::string_view own_name() const { return part.empty() ? name : part; }
  constexpr const CoreKind& vector_core() const { return core_kinds.front(); }
  constexpr const CoreKind& cube_core() const { return core_kinds.back(); }
  constexpr uint16_t cube_cores() const { return vector_cores / 2; }
  // Usable by a kernel, on the kind of core that has it.
  constexpr int64_t memory_bytes(Space space) const {
    return (is_ub(space) || space == Space::Register ? vector_core() : cube_core()).memories[as_owned(space)].usable;
  }
  // Usable by a kernel.
  constexpr int64_t ub_bytes() const { return vector_core().memories[Space::UB].usable; }
};

// The families, oldest first. Compare chips by `arch`, since a part is a Chip of its own.
std::span<const Chip> all_chips();
const Chip& chip_of(Arch arch);
// The family, by any of the vendor's spellings in any letter case, even of a part that is not known. Else null.
const Chip* find_chip(std::string_view name);
// A family, or a part such as Ascend910B4 with its own cores, clock and L2. Null for a part that does not exist.
const Chip* find_part(std::string_view name);

inline constexpr uint16_t kMostVectorCores = 72;
inline constexpr uint16_t kMostCoresOfChip = kMostVectorCores + kMostVectorCores / 2;

}  // namespace ascsim
