#pragma once

#include <span>

#include "ascsim/operator.h"

namespace ascsim::kernels {

// The ports that an operator case can name.
std::span<const op::Operator> operators();

// Each is defined in the host.cpp of its folder.
op::Operator deep_norm();
op::Operator max_pool_grad_with_argmax_v3();

}  // namespace ascsim::kernels
