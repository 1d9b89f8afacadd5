// What an operator's own examples and tests suggest about calls of it. They are skimmed and not compiled, so a hint may
// be wrong or partial, and only the tiling can tell.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "operators/tables/literal.h"
#include "tensor/tensor.h"

namespace ascsim::tool {

// From one test, one example or one aclnn case.
struct CallHint {
  struct Tensor {
    std::string name{};  // empty if it has none
    Shape shape{};
    Literal::List range{};
  };

  std::vector<Tensor> tensors{};  // in the order of the text
  Literal::Dict values{};         // by name; the first of each

  const Tensor* tensor_named(std::string_view port) const;
  const Literal* value_named(std::string_view name) const;
};

// What `x_shape`, `inputXShape` and `xRef` have in common.
std::string plain_name(std::string_view name);

std::vector<CallHint> hints_in_code(std::string_view text);
// Of a JSON list of cases whose arguments each have a `name`. Nothing for any other text.
std::vector<CallHint> hints_in_json(std::string_view text);
// From its `examples` and `tests`.
std::vector<CallHint> hints_in_folder(const std::filesystem::path& folder);

}  // namespace ascsim::tool
