#include "kernels/common/host.h"

#include <algorithm>
#include <array>

#include "kernels/deep_norm/tiling.h"
#include "kernels/operators.h"

namespace port {
namespace {

constexpr int64_t kLongestPiece = 4096;
// One vector instruction has at most this many repeats.
constexpr int64_t kMostRowsPerStep = 255;

struct Regime {
  std::string_view name;
  DeepNormRegime key;
  int64_t longest_row;
};

Regime choose_regime(const Call& call, DType dtype, int64_t columns) {
  const std::array<Regime, 4> regimes{{{"short", kShort, 500},
                                       {"medium", kMedium, kLongestPiece},
                                       {"long", kLong, dtype == DType::Float ? 8192 : 15360},
                                       {"streamed", kStreamed, INT64_MAX}}};
  const Regime& regime = *std::find_if(regimes.begin(), regimes.end(), [&](const Regime& candidate) {
    return call.strategy() ? candidate.name == *call.strategy() : columns <= candidate.longest_row;
  });
  require(columns <= regime.longest_row, "`{}` takes rows of at most {} elements, not {}", regime.name,
          regime.longest_row, columns);
  return regime;
}

// Mirrors the buffers that the kernel's constructor takes.
int64_t rows_that_fit(int64_t ub_bytes, int64_t piece, int64_t element_bytes) {
  constexpr int64_t kFloat = sizeof(float);
  constexpr int64_t kStatisticsPerRow = 4 * kFloat + kBlockBytes;
  const int64_t fixed = 2 * piece * kFloat + 8 * kStatisticsPerRow;
  return (ub_bytes - fixed) / (piece * (4 * element_bytes + 2 * kFloat) + kStatisticsPerRow);
}

Plan plan_launch(const Call& call) {
  const Input& x = floating_input(call, "x");
  require(x.shape.size() >= 2 && x.shape.size() <= 8, "`x` must have 2 to 8 axes, but its shape is {}",
          to_string(x.shape));
  require(x.elements() > 0, "`x` must not be empty, but its shape is {}", to_string(x.shape));
  const size_t row_axes = std::clamp<size_t>(call.input("gamma").shape.size(), 1, x.shape.size() - 1);
  const Shape row_shape(x.shape.end() - row_axes, x.shape.end());
  matching_input(call, "gx", x.dtype, x.shape);
  matching_input(call, "gamma", x.dtype, row_shape);
  matching_input(call, "beta", x.dtype, row_shape);

  DeepNormTiling tiling{};
  tiling.columns = elements_of(row_shape);
  tiling.rows = x.elements() / tiling.columns;
  tiling.rows_per_core = ceil_div(tiling.rows, call.platform().cores);
  tiling.alpha = static_cast<float>(call.number("alpha", 0.3));
  tiling.epsilon = static_cast<float>(call.number("epsilon", 1e-6));
  tiling.inverse_columns = static_cast<float>(1.0 / static_cast<double>(tiling.columns));
  const Regime regime = choose_regime(call, x.dtype, tiling.columns);
  const int64_t pieces = ceil_div(tiling.columns, kLongestPiece);
  tiling.piece = padded(ceil_div(tiling.columns, pieces), bytes_of(x.dtype));
  tiling.rows_per_step = regime.key == kLong || regime.key == kStreamed
                             ? 1
                             : std::min({rows_that_fit(call.platform().ub_bytes, tiling.piece, bytes_of(x.dtype)),
                                         tiling.rows_per_core, kMostRowsPerStep});

  Shape statistics_shape = x.shape;
  std::fill(statistics_shape.end() - row_axes, statistics_shape.end(), 1);
  Plan plan;
  plan.source = "deep_norm/kernel.cpp";
  plan.entry = "deep_norm";
  plan.defines = {define_type("DTYPE_X", x.dtype)};
  plan.blocks = ceil_div(tiling.rows, tiling.rows_per_core);
  plan.tiling_key = regime.key + (x.dtype == DType::Bfloat16 ? 0 : x.dtype == DType::Half ? 1 : 2);
  plan.set_tiling(tiling);
  plan.outputs = {
      {"mean", DType::Float, statistics_shape}, {"rstd", DType::Float, statistics_shape}, {"y", x.dtype, x.shape}};
  plan.arguments = {"x", "gx", "beta", "gamma", "mean", "rstd", "y", kTiling};
  plan.strategy = regime.name;
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::deep_norm() {
  return {"deep_norm", "910b", {"910b", "950"}, {"short", "medium", "long", "streamed"}, &port::plan_launch};
}
