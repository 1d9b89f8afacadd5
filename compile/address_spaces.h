// Finds pointers that change their address space. In the real build they have none, so clang reads the unit once more,
// with `__gm__` and `__ubuf__` as address spaces. It does so only if device code has a pointer that could be at fault.
#pragma once

#include <string>
#include <vector>

#include "compile/language/qualified_source.h"
#include "compile/language/refusal.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

// Writes `scratch_file`.
void check_address_spaces(const QualifiedSource& unit, const Chip& chip, const std::string& scratch_file,
                          std::vector<Refusal>& refusals);

}  // namespace ascsim::tool
