#include "kernels/common/host.h"

#include <algorithm>
#include <bit>

#include "kernels/operators.h"
#include "kernels/sparse_softmax_cross_entropy_with_logits/tiling.h"

namespace port {
namespace {

constexpr int64_t kThreadCacheBytes = 32768;  // of UB, which a SIMT call needs

struct Widths {
  int64_t double_buffered;
  int64_t full_load;
  int64_t piece;
};
// The widths at which the vendor's operator changes its strategy.
constexpr Widths kFloatWidths{1024, 1144, 1600};
constexpr Widths kNarrowWidths{624, 704, 1152};

// Mirrors the buffers that the kernel's constructor takes.
int64_t rows_that_fit(const Platform& platform, const SoftmaxTiling& tiling, DType dtype) {
  constexpr int64_t kFloat = sizeof(float);
  const int64_t element = (tiling.input_buffers + 1) * bytes_of(dtype) + (dtype == DType::Float ? 0 : kFloat);
  const int64_t statistics = (tiling.sum_slots + 2) * kFloat + bytes_of(DType::Int64);
  const int64_t padding = 4 * kRegisterBytes + 8 * statistics;
  return (platform.ub_bytes - kThreadCacheBytes - padding) / (tiling.piece * element + statistics);
}

void require_valid_labels(const Input& labels, int64_t classes) {
  for (int64_t i = 0; i < labels.elements(); ++i) {
    const int64_t label = labels.integer_at(i);
    require(label >= 0 && label < classes, "element {} of `labels` is {}, outside 0 to {}", i, label, classes - 1);
  }
}

void cut_into_tiles(const Call& call, DType dtype, SoftmaxTiling& tiling, Plan& plan) {
  const Widths& widths = dtype == DType::Float ? kFloatWidths : kNarrowWidths;
  plan.strategy = call.strategy().value_or(tiling.columns <= widths.full_load ? "full_load" : "split_r");
  const bool splits = plan.strategy == "split_r";
  plan.tiling_key = splits ? kSoftmaxSplitR : kSoftmaxFullLoad;
  tiling.piece = padded(splits ? smaller(widths.piece, tiling.columns) : tiling.columns, bytes_of(dtype));
  tiling.input_buffers = splits || tiling.columns <= widths.double_buffered ? 2 : 1;
  tiling.sum_slots = splits ? std::bit_width<uint64_t>(ceil_div(tiling.columns, tiling.piece)) + 1 : 1;

  const int64_t fitting = rows_that_fit(call.platform(), tiling, dtype);
  require(fitting > 0, "`{}` cannot fit a row of {} elements in UB", plan.strategy, tiling.columns);
  tiling.rows_per_core = larger(1, ceil_div(tiling.rows, call.platform().cores));
  tiling.tile_rows =
      std::min({fitting, tiling.rows_per_core, splits ? kBlockBytes / bytes_of(dtype) : kSoftmaxThreads});
  plan.blocks = ceil_div(tiling.rows, tiling.rows_per_core);
}

Plan plan_launch(const Call& call) {
  const Input& features = floating_input(call, "features");
  require(features.shape.size() >= 2, "`features` must have 2 or more axes, but its shape is {}",
          to_string(features.shape));
  require(features.shape.back() > 0, "`features` must have a class, but its shape is {}", to_string(features.shape));
  const Shape batch(features.shape.begin(), features.shape.end() - 1);
  const Input& labels = matching_input(call, "labels", index_input(call, "labels").dtype, batch);
  require_valid_labels(labels, features.shape.back());

  Plan plan;
  plan.source = "sparse_softmax_cross_entropy_with_logits/kernel.cpp";
  plan.entry = "sparse_softmax_cross_entropy_with_logits";
  plan.defines = {define_type("DTYPE_X", features.dtype), define_type("DTYPE_LABELS", labels.dtype)};
  plan.outputs = {{"loss", features.dtype, batch}, {"backprop", features.dtype, features.shape}};
  plan.arguments = {"features", "labels", "loss", "backprop", kTiling};

  SoftmaxTiling tiling{};
  tiling.rows = labels.elements();
  tiling.columns = features.shape.back();
  cut_into_tiles(call, features.dtype, tiling, plan);
  plan.set_tiling(tiling);
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::sparse_softmax_cross_entropy_with_logits() {
  return {"sparse_softmax_cross_entropy_with_logits", "950", {"950"}, {"full_load", "split_r"}, &port::plan_launch};
}
