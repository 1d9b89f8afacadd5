// Lets one unit of a program be loaded alone, for the sake of its kernels.
#pragma once

#include <string>
#include <string_view>

namespace ascsim::tool {

// Makes weak what the module declares and this process does not define, and empties the static initialisers that could
// reach any of that.
std::string tolerate_missing_symbols(std::string_view module);

}  // namespace ascsim::tool
