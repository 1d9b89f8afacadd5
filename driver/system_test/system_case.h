// One call of a vendor-style operator: a row of a system-test table, or what flags or exploration made.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "driver/data/tensor.h"
#include "driver/system_test/literal.h"

namespace ascsim::driver {

struct StatedTensor {
  std::string dtype{};  // as NumPy spells it: "float16"
  Shape shape{};
  Shape original_shape{};
  std::string format = "ND";
  std::string original_format = "ND";
  std::filesystem::path file{};  // its raw bytes, once they are made; an output has them only if it starts with data
};

// An input or output of the operator. It has no tensor if it is absent, and several only if it is a list.
struct StatedArgument {
  std::vector<StatedTensor> tensors{};
  bool is_list = false;
};

struct SystemCase {
  std::string name{};
  std::string origin{};  // starts its messages: "cases.csv:3"
  // In the order of the operator's definition. No outputs means that shape inference is to give them.
  std::vector<StatedArgument> inputs{};
  std::vector<StatedArgument> outputs{};
  Literal::Dict attributes{};
};

}  // namespace ascsim::driver
