#pragma once

#include <string>

namespace ascsim::tool {

// `clang -E` counts a raw string as one line however many it spans, so the code after one gets wrong line numbers.
// This respells each on one line, with the same value.
std::string with_raw_strings_on_one_line(std::string preprocessed);

}  // namespace ascsim::tool
