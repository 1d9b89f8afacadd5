#pragma once

#include <vector>

#include "sim/reg/function.h"

namespace ascsim {
class Reverser;
}

namespace ascsim::reg {

// The steps from `first` on, with those of the late site put off for as long as registers and barriers allow (O43,
// O44). It shares nothing with the race checker.
std::vector<StepIndex> reversed_order(const Program& program, StepIndex first, Reverser& reverser);

}  // namespace ascsim::reg
