// All that is particular to each function of lanes, but for its scratch and types (ascsim/high_level/
// scratch_sizes.h, function_types.h).
#pragma once

#include "sim/isa/high_level/composite.h"

namespace ascsim::high_level {

// Holds every signed and unsigned lane.
using Whole = __int128;

struct LaneFunction {
  // Where dst may not be a source on 910b, which keeps a temporary there while it still needs the source.
  enum class Apart : uint8_t { Never, ForFloats, Always };

  abi::Function id;
  const char* name;
  double (*of_reals)(double, double, double);
  Passes passes;            // for floats on 910b, counted in the vendor's source
  Passes precise_passes{};  // on 950 with an algorithm other than the default, where that differs much
  Barriers barriers = Barriers::After;
  Apart apart = Apart::Never;
  Whole (*of_integers)(Whole, Whole, Whole) = nullptr;
  bool is_test = false;  // dst holds truth values
};

const LaneFunction& describe(abi::Function id);

}  // namespace ascsim::high_level
