// Fixes what the device compiler takes and clang does not, where only clang's errors can tell the place.
#pragma once

#include <string>
#include <vector>

#include "source/source.h"

namespace ascsim::tool {

// Edits the rewritten units that got these diagnostics, and keeps their lines. False if it knows nothing to do.
bool repair(std::vector<std::string>& units, const std::string& diagnostics);

// Clang 22 cannot choose between the specialisations `Is<Copy<T>>` and `Is<Op<T>>` if `Op` is declared as
// `template <class, int...> class`; other compilers take the first. Without its pack `Op` matches the same templates
// there, and the choice is clear. False if no parameter is like that.
bool drop_unused_packs(rewrite::Source& source);

// Whether a name of ours was taken away for the source's sake. Errors after that may be no fault of the source.
bool has_given_way(const std::vector<std::string>& units);

}  // namespace ascsim::tool
