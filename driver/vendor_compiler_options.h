// The options of the vendor's compiler that `ascsim cc` takes, so that a build may call it in that one's place.
#pragma once

#include <string>
#include <vector>

#include "driver/commands.h"
#include "driver/option_set.h"

namespace ascsim::tool {

void add_vendor_compiler_options(OptionSet& options, CompileCommand& to);

// The parser knows no long option with one dash, such as `-std=c++17`.
void respell_vendor_compiler_options(std::vector<std::string>& words);

}  // namespace ascsim::tool
