// Compares an operator's output with its expected values: first the shape, then the elements.
#pragma once

#include <optional>
#include <string>

#include "operators/tables/system_case.h"
#include "report/report.h"

namespace ascsim::tool {

// What a launch left in an output.
struct WrittenOutput {
  std::string name{};
  StatedTensor stated{};  // whose `expected` has a file
  TensorView view{};
  // That the kernel wrote, for an output of unknown shape. Without it, the first elements of such an output count.
  std::optional<Shape> shape{};
};

// The report's passes() is the verdict. Throws InputError.
OutputReport check_output(const WrittenOutput& output);

}  // namespace ascsim::tool
