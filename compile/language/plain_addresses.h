// Keeps the view in a UB address (ascsim/abi/views.h) from showing. Pointers are compared without it, and an address
// that becomes a number loses it, unless that number is only offset and made a pointer again.
#pragma once

#include "compile/language/ir.h"
#include "compile/language/qualified_source.h"

namespace ascsim::tool {

void hide_views(ir::Module& module, const QualifiedSource& source);

}  // namespace ascsim::tool
