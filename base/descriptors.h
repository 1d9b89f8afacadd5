#pragma once

#include <set>

namespace ascsim::tool {

// Those of this process.
std::set<int> open_descriptors();

}  // namespace ascsim::tool
