// What every format says of a witness. It may hold users' text, unescaped.
#pragma once

#include <string>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// "with this race the wrong way round, 3 elements of `y` change".
std::string headline_of(const WitnessReport& witness);

// The elements, the program's exit status and the command that replays it: one line each.
std::vector<std::string> details_of(const WitnessReport& witness);

}  // namespace ascsim::tool
