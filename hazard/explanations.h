#pragma once

#include <span>
#include <string_view>

#include "sim/events/fault.h"

namespace ascsim::hazard {

// What `ascsim explain CODE` prints.
struct Explanation {
  Code code;
  std::string_view summary;  // one line, in lower case, with no full stop
  std::string_view meaning;  // sentences, wrapped, ending in a line end
  std::string_view faulty;   // the source of a kernel that triggers the code
  std::string_view fixed;    // the same kernel, clean
};

// One for each code that ascsim can report, in the order of the codes.
std::span<const Explanation> explanations();
// Null for a code that is reserved but not reported.
const Explanation* explanation_of(Code code);

}  // namespace ascsim::hazard
