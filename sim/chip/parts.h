// The parts that each family is sold as.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/chip/chip.h"

namespace ascsim {

struct Part {
  std::string_view name;  // a C string
  Arch arch;
  uint16_t cube_cores;
  uint16_t vector_cores;
  uint16_t clock_mhz;
  uint16_t l2_mib;
  uint16_t memory_gib;  // 0 where the vendor does not state it

  constexpr uint64_t l2_bytes() const { return uint64_t{l2_mib} << 20; }
  constexpr uint64_t memory_bytes() const { return uint64_t{memory_gib} << 30; }
};

std::span<const Part> all_parts();
// For a family, the part whose numbers it has.
const Part& part_of(const Chip& chip);

}  // namespace ascsim
