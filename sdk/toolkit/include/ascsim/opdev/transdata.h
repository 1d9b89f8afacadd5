// Stands in for aclnn_kernels/transdata.h where a checkout has none. That header alone states this default.
#pragma once

#include "ascsim/opdev/opdev.h"

namespace l0op {

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor = nullptr);

}  // namespace l0op
