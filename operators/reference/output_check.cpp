#include "operators/reference/output_check.h"

#include <fmt/format.h>

#include "tensor/compare.h"

namespace ascsim::tool {

OutputReport check_output(const WrittenOutput& output) {
  const ExpectedValues& expected = output.stated.expected;
  const TensorType wanted = lanes_of(named_dtype(expected.dtype), expected.shape);
  const int64_t count = elements_of(wanted.shape);
  const Shape shape = output.shape.value_or(output.stated.shape);
  TensorView lanes{lanes_of(named_dtype(output.stated.dtype), shape), output.view.data, output.view.unwritten};
  if (output.stated.has_unknown_shape && !output.shape) lanes.type.shape = wanted.shape;

  OutputReport report = blank_report(output.name, wanted, expected.tolerance);
  if (elements_of(lanes.type.shape) != count || count > elements_in(std::ssize(lanes.data), lanes.type.dtype)) {
    report.fault =
        fmt::format("its shape is [{}], and [{}] is expected", fmt::join(shape, ", "), fmt::join(expected.shape, ", "));
  } else {
    report = compare(output.name, lanes, spec_of_file(expected.file, wanted.dtype, Shape{count}), expected.tolerance);
  }
  report.dtype = output.stated.dtype;
  return report;
}

}  // namespace ascsim::tool
