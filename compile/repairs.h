// Mends what the device compiler takes and clang does not, where only clang's errors can tell the place.
#pragma once

#include <string>
#include <vector>

namespace ascsim::tool {

// Edits the rewritten units that got these diagnostics, and keeps their lines. False if it knows nothing to do.
bool repair(std::vector<std::string>& units, const std::string& diagnostics);

// Whether a name of ours was taken away for the source's sake. Errors after that may be no fault of the source.
bool has_given_way(const std::vector<std::string>& units);

}  // namespace ascsim::tool
