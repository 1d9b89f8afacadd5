// The edges of NotifyNextBlock and WaitPreBlock: the blocks that share a workspace go one after another.
#pragma once

#include <cstdint>

#include "sim/core/api_call.h"

namespace ascsim {

void pass_on_in_chain(const ApiCall& call, uintptr_t workspace);
void wait_in_chain(const ApiCall& call, uintptr_t workspace);

}  // namespace ascsim
