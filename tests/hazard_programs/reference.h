#pragma once

#include <compare>
#include <set>
#include <utility>

#include "tests/hazard_programs/program.h"

namespace ascsim::random_programs {

struct OpId {
  int block = 0;
  int index = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
  friend auto operator<=>(OpId, OpId) = default;
};

// Every pair of accesses that clash and are not connected in the program's happens-before graph; the lower id first.
// With `loads_linger`, a scalar load is as asynchronous as a store, which is what --strict assumes.
std::set<std::pair<OpId, OpId>> racing_pairs(const Program& program, bool loads_linger);

}  // namespace ascsim::random_programs
