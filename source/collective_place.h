// Where a sync can go that every core, or every thread, must reach. This reads the text alone, and so errs on the side
// of finding no place.
#pragma once

#include "source/outline.h"

namespace ascsim::tool {

// Whether all who enter a function come to `statement` equally often, as far as its text shows.
bool is_reached_by_all(const Statement& statement);

// The first statement of `later`'s block, after line `after_line`, by which some may leave it; or else `later`.
const Statement& before_early_exits(const Statement& later, int after_line);

}  // namespace ascsim::tool
