#include "run/session/built_chip.h"

#include <algorithm>
#include <cstdint>

#include "compile/checkout/dtype_macros.h"
#include "compile/checkout/reserved_ub.h"

namespace ascsim::tool {

BuiltChip::BuiltChip(const Chip& chip, const CompileOptions& built)
    : kinds_(chip.core_kinds.begin(), chip.core_kinds.end()), chip_(chip) {
  chip_.core_kinds = kinds_;
  MemorySize& ub = kinds_.front().memories[Space::UB];
  ub = chip_of(chip.arch).vector_core().memories[Space::UB];
  for (const ReservedUb& part : kReservedUb) {
    if (!defined_value(built.defines, part.macro)) continue;
    const int64_t freed = std::min(part.bytes, ub.reserved);
    ub = {ub.usable + freed, ub.reserved - freed};
  }
}

}  // namespace ascsim::tool
