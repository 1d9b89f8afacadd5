// Finds the loops that poll GM by copying it, and announces their copy. A run alone cannot tell such a loop from a
// single read, if its first read sees the flag.
#pragma once

#include "compile/language/device_code.h"
#include "compile/language/ir.h"

namespace ascsim::tool {

void mark_polling_loops(ir::Module& module, const DeviceCode& code);

}  // namespace ascsim::tool
