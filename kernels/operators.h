#pragma once

#include <span>

#include "ascsim/operator.h"

namespace ascsim::kernels {

// The ports that an operator case can name.
std::span<const op::Operator> operators();

// Each is defined in the host.cpp of its folder.
op::Operator adaptive_avg_pool3d();
op::Operator adaptive_max_pool3d();
op::Operator ctc_loss_v2();
op::Operator ctc_loss_v2_grad();
op::Operator deep_norm();
op::Operator deformable_offsets();
op::Operator deformable_offsets_grad();
op::Operator flash_attention();
op::Operator matmul();
op::Operator max_pool_grad_with_argmax_v3();
op::Operator nll_loss();
op::Operator nll_loss_grad();
op::Operator sparse_softmax_cross_entropy_with_logits();

}  // namespace ascsim::kernels
