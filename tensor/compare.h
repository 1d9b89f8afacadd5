#pragma once

#include <string>

#include "report/report.h"
#include "tensor/tensor_spec.h"

namespace ascsim::tool {

struct Tolerance {
  double rtol = 0;
  double atol = 0;
};

// An element passes if |actual - expected| <= atol + rtol * |expected|. NaN matches NaN, and infinities must be equal.
// An unwritten element matches nothing. The tensors have one dtype and as many elements.
OutputReport compare(const std::string& name, const TensorView& actual, const TensorSpec& expected,
                     Tolerance tolerance);
inline OutputReport compare(const std::string& name, const Tensor& actual, const Tensor& expected,
                            Tolerance tolerance) {
  return compare(name, TensorView{actual.type, actual.data}, TensorSpec{expected.type, expected.data}, tolerance);
}

}  // namespace ascsim::tool
