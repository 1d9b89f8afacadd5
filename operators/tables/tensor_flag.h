// What follows `NAME=` in an `--input` or `--output` flag.
#pragma once

#include <string>

#include "operators/tables/system_case.h"

namespace ascsim::tool {

struct TensorFlag {
  StatedTensor tensor{};  // with an empty dtype or format where the flag leaves it to the definition
  Literal values{};       // of `:values:`
};

// Both throw InputError.
TensorFlag parse_input_flag(const std::string& text);
StatedTensor parse_output_flag(const std::string& text);

std::string flag_of(const StatedTensor& tensor);

}  // namespace ascsim::tool
