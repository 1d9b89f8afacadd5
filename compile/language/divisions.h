// A compiler may move a division to where its result is read, and shipped code relies on that: it divides by zero on
// paths that never read the quotient.
#pragma once

#include "compile/language/device_code.h"
#include "compile/language/ir.h"

namespace ascsim::tool {

// Where a quotient initialises a variable that some path does not read, moves the check of the divisor to the reads.
// Where a constructor divides by a literal 0, makes the quotient undefined, as the device's compiler would. This must
// be the module's last edit.
void defer_division_checks(ir::Module& module, const DeviceCode& code);

}  // namespace ascsim::tool
