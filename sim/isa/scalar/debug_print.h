// The text of DumpTensor and its kin.
#pragma once

#include <cstddef>
#include <string>

#include "ascsim/abi/debug_print.h"
#include "sim/core/api_call.h"

namespace ascsim {

// Ends the run for a type that cannot be dumped.
const char* dumped_name_of(const ApiCall& call, abi::ElementType type);
std::string spell_element(abi::ElementType type, const std::byte* at);
void print_dump(const ApiCall& call, const abi::TensorDump& dump);

}  // namespace ascsim
