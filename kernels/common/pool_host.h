// The host tiling that both adaptive pools share.
#pragma once

#include "kernels/common/host.h"
#include "kernels/common/pool_tiling.h"

namespace port {

// `x` has five axes, of which D, H and W start at `depth_axis`.
inline Shape pooled_shape(const Call& call, const Input& x, size_t depth_axis) {
  require_rank(x, "x", 5);
  const Shape size = bounded_list(call.integers("output_size"), "output_size", 3, 1);
  Shape shape = x.shape;
  for (size_t i = 0; i < size.size(); ++i) {
    require(x.shape[depth_axis + i] > 0, "D, H and W of `x` must not be 0, but its shape is {}", to_string(x.shape));
    shape[depth_axis + i] = size[i];
  }
  double elements = 1;
  for (const int64_t extent : shape) elements *= static_cast<double>(larger(extent, 1));
  require(elements <= 0x1p40, "`output_size` gives the shape {}, which has over 2^40 elements", to_string(shape));
  return shape;
}

inline PoolTiling pool_tiling(const Shape& input, const Shape& output, size_t depth_axis) {
  const auto axis = [&](size_t i) { return PoolAxis{input[depth_axis + i], output[depth_axis + i]}; };
  return {axis(0), axis(1), axis(2), elements_of(output), 0};
}

// Two pieces share what a batch of results leaves of UB. A piece is sized as float32 for every dtype.
inline int64_t piece_elements(const Platform& platform, int64_t reserved_bytes) {
  return (platform.ub_bytes - reserved_bytes) / 2 / kRegisterBytes * kRegisterBytes / bytes_of(DType::Float);
}

}  // namespace port
