#pragma once

#include <vector>

#include "compile/diagnostics.h"

namespace ascsim::tool {

// Throws UnsupportedSource if an error is about a header, a name or a qualifier of the vendor's that ascsim has nothing
// for.
void require_modelled_parts(const std::vector<Diagnostic>& errors);

}  // namespace ascsim::tool
