#pragma once

#include <string>

#include "report/report.h"
#include "tensor/tensor_spec.h"
#include "tensor/tolerance.h"

namespace ascsim::tool {

// The report's passes() is the verdict. NaN matches NaN, infinities must be equal, and an unwritten element matches
// nothing. The tensors have as many elements; `expected` may be flat, or of another dtype. Throws InputError.
OutputReport compare(const std::string& name, const TensorView& actual, const TensorSpec& expected,
                     const Tolerance& tolerance);
inline OutputReport compare(const std::string& name, const Tensor& actual, const Tensor& expected,
                            const Tolerance& tolerance) {
  return compare(name, TensorView{actual.type, actual.data}, TensorSpec{expected.type, expected.data}, tolerance);
}

// What a report says before any element is compared.
OutputReport blank_report(const std::string& name, const TensorType& type, const Tolerance& tolerance);

}  // namespace ascsim::tool
