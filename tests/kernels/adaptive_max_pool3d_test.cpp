#include <tuple>

#include "tests/kernels/pool_reference.h"
#include "tests/kernels/simt_ports.h"

namespace ascsim::test {
namespace {

// One build for each dtype covers both index types.
std::string index_dtype_for(const std::string& dtype) { return dtype == "bfloat16" ? "int64" : "int32"; }

void pool(PortCase& port, const std::string& dtype, const Shape& in, const Shape& out, const Values& values) {
  const int64_t volume = elements_of(in);
  const int64_t channels = std::ssize(values) / volume;
  const Values x = port.input("x", dtype, {1, channels, in[0], in[1], in[2]}, values);
  const auto windows = pool_windows(in, out);
  Values y;
  Values indices;
  for (int64_t c = 0; c < channels; ++c) {
    const double* plane = &x[c * volume];
    for (const std::vector<int64_t>& window : windows) {
      int64_t best = window.front();
      for (const int64_t index : window) {
        if (plane[index] > plane[best] || std::isnan(plane[index])) best = index;
      }
      y.push_back(plane[best]);
      indices.push_back(best);
    }
  }
  const Shape pooled{1, channels, out[0], out[1], out[2]};
  port["attributes"] = {{"output_size", out}, {"indices_dtype", index_dtype_for(dtype) == "int64" ? 9 : 3}};
  port.expect("y", dtype, pooled, y, 0);
  port.expect("indices", index_dtype_for(dtype), pooled, indices, 0);
}

class MaxPoolBigKernel : public ::testing::TestWithParam<std::tuple<std::string, PoolPath>> {};

TEST_P(MaxPoolBigKernel, FindsTheFirstMaximumOrTheLastNan) {
  const auto& [dtype, path] = GetParam();
  PortCase port("adaptive_max_pool3d");
  const Shape in = path.draw(port);
  const int64_t volume = elements_of(in);
  // The channels: negative throughout, with ties if rounded; a late winner; NaNs against infinity; all -inf.
  Values x = port.uniform(3 * volume, -9, -1);
  x.resize(4 * volume, -INFINITY);
  x[2 * volume - port.integer(1, 9)] = 5;
  for (const double special : {NAN, INFINITY, NAN, NAN, INFINITY})
    x[2 * volume + port.integer(0, volume - 1)] = special;
  pool(port, dtype, in, path.output, x);
  port["cores"] = 3;
  EXPECT_TRUE(port.passes());
}

INSTANTIATE_TEST_SUITE_P(, MaxPoolBigKernel,
                         ::testing::Combine(::testing::ValuesIn(kFloatingDtypes), ::testing::ValuesIn(kPoolPaths)),
                         [](const auto& test) { return std::get<0>(test.param) + "_" + std::get<1>(test.param).name; });

TEST(MaxPool, RefusesAnUnknownIndexType) {
  PortCase port("adaptive_max_pool3d");
  port["attributes"] = {{"output_size", {1, 1, 1}}, {"indices_dtype", 4}};
  port.random_input("x", "float32", {1, 1, 2, 2, 2});
  expect_refusal(port, "3 (int32) or 9 (int64), not 4");
}

}  // namespace
}  // namespace ascsim::test
