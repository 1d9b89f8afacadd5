// A launch with a tiling key that its kernel lacks. A device refuses it; here it runs, and skips what was to be
// checked.
#pragma once

#include <optional>
#include <string>

namespace ascsim::tool {

// Call it before each launch.
void forget_key_tests();

// A sentence for RunReport::unchecked, if the launch since then tested its key and had no code for it.
std::optional<std::string> missing_key(const std::string& kernel);

}  // namespace ascsim::tool
