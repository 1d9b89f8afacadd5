// Adds the calls of ascsim/abi/operand_watch.h to scalar device code, and fills its variables where they are declared.
#pragma once

#include "compile/language/device_code.h"
#include "compile/language/ir.h"

namespace ascsim::tool {

void add_watch_calls(ir::Module& module, const DeviceCode& code);

}  // namespace ascsim::tool
