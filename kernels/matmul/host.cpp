#include "kernels/common/cube_host.h"
#include "kernels/matmul/tiling.h"
#include "kernels/operators.h"

namespace port {
namespace {

constexpr int64_t kLongestRow = 65535;  // that a copy into L1 can step over

Plan plan_launch(const Call& call) {
  const Input& a = cube_input(call, "a", 2);
  const bool transpose_b = call.boolean("transpose_b", false);
  const int64_t m = a.shape[0];
  const int64_t k = a.shape[1];
  const int64_t n = cube_input(call, "b", 2).shape[transpose_b ? 0 : 1];
  matching_input(call, "b", a.dtype, transpose_b ? Shape{n, k} : Shape{k, n});
  require(larger(n, k) <= kLongestRow, "n and k must be at most {}, not {} and {}", kLongestRow, n, k);

  Plan plan;
  plan.source = "matmul/kernel.cpp";
  plan.entry = "tiled_matmul";
  plan.defines = {define_type("DTYPE_A", a.dtype)};
  plan.outputs = {{"c", a.dtype, {m, n}}};
  plan.arguments = {"a", "b", "c", kTiling};
  plan.strategy = call.strategy().value_or("unit_flag");
  plan.blocks =
      smaller(cube_cores(call), ceil_div(m, MatmulTiling::kTileRows) * ceil_div(n, MatmulTiling::kTileColumns));
  plan.set_tiling(MatmulTiling{m, n, k, transpose_b, plan.strategy == "unit_flag"});
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::matmul() {
  return {"matmul", "910b", {"910b", "950"}, {"unit_flag", "flags"}, &port::plan_launch};
}
