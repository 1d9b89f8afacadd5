// Checks the index on a pointer that can only be the start of a local array. clang checks that on the array itself.
#pragma once

#include "compile/language/device_code.h"
#include "compile/language/ir.h"
#include "compile/language/qualified_source.h"

namespace ascsim::tool {

void check_array_pointers(ir::Module& module, const QualifiedSource& source, const DeviceCode& code);

}  // namespace ascsim::tool
