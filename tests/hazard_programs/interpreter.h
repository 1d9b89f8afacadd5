#pragma once

#include "tests/hazard_programs/program.h"

namespace ascsim::random_programs {

// A kernel that makes the calls of its block of `program`, one step for each access. Before them it loads UB from its
// dump, and after them it writes UB and a digest of its scalar loads there, all between full barriers.
void interpret(const Program& program, int32_t* gm);

}  // namespace ascsim::random_programs
