// The rules of the device's language that show in the IR. docs/language.md gives the basis of each.
#pragma once

#include <vector>

#include "compile/language/device_code.h"
#include "compile/language/ir.h"
#include "compile/language/qualified_source.h"
#include "compile/language/refusal.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

struct DeviceUnit {
  const ir::Module& module;
  const QualifiedSource& source;
  const DeviceCode& code;
  const Chip& chip;
};

// Double, half and unsigned scalars.
void check_arithmetic(const DeviceUnit& unit, std::vector<Refusal>& refusals);
// What belongs to the host: its functions, its variables and C++'s runtime.
void check_references(const DeviceUnit& unit, std::vector<Refusal>& refusals);
// Recursion, and the size of the stack.
void check_stack(const DeviceUnit& unit, std::vector<Refusal>& refusals);

}  // namespace ascsim::tool
