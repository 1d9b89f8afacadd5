#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/events/pipe.h"

namespace ascsim {

enum class Arch : uint8_t { A2, Ascend950 };

struct TimingProfile;

// What a kernel can tell about a chip. Nothing here is a cycle count: those are in its TimingProfile.
struct Chip {
  std::string_view name;  // "910b" or "950"
  Arch arch;
  int npu_arch;    // __NPU_ARCH__
  int cce_aicore;  // __CCE_AICORE__
  uint16_t vector_cores;
  int64_t ub_bytes;           // usable by a kernel
  int64_t reserved_ub_bytes;  // above those, which the device compiler keeps for itself
  PerPipe<bool> ordered_pipes;
  const TimingProfile* timing;
  std::string_view part{};  // a name that find_part() takes, unless this is the family itself

  bool is_950() const { return arch == Arch::Ascend950; }
};

// The families. Compare chips by `arch`, since a part is a Chip of its own.
std::span<const Chip> all_chips();
const Chip& chip_of(Arch arch);
// Accepts the vendor's spellings too, in any letter case. Null for an unknown name.
const Chip* find_chip(std::string_view name);
// The same, but a part such as Ascend910B4 has its own number of cores.
const Chip* find_part(std::string_view name);

inline constexpr uint16_t kMostVectorCores = 72;

}  // namespace ascsim
