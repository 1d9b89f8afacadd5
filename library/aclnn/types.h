// Between the types of opdev and our own.
#pragma once

#include <cstdint>
#include <span>

#include "ascsim/opdev/types.h"
#include "tensor/tensor.h"

namespace ascsim::aclnn {

// Throws UnsupportedSource.
const tool::NamedDType& dtype_of(op::DataType type);
// The bits that a cast gives. Floats round to nearest even; integers drop the fraction, and wrap.
uint64_t converted(tool::Number value, tool::DType to);

tool::Shape extents_of(const op::Shape& shape);
op::Shape shape_of(std::span<const int64_t> extents);

}  // namespace ascsim::aclnn
