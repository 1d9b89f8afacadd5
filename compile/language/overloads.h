// A host function and a device function may share a signature, which C++ takes for a redefinition.
#pragma once

#include <optional>
#include <string>

#include "compile/language/ir.h"
#include "compile/language/qualified_source.h"

namespace ascsim::tool {

// Takes the lines of two functions that clash, and gives the unit with their name changed in all device code. Nothing
// unless just one of the two is the device's.
std::optional<std::string> rename_on_device(const QualifiedSource& unit, const ir::Place& first,
                                            const ir::Place& second);

}  // namespace ascsim::tool
