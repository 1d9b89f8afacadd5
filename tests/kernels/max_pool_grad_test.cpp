#include <algorithm>
#include <set>
#include <tuple>

#include "tests/kernels/port_fixture.h"

namespace ascsim::test {
namespace {

struct PooledAxis {
  int64_t length, ksize, stride, pad, dilation;

  int64_t pooled() const { return (length + 2 * pad - dilation * (ksize - 1) - 1) / stride + 1; }

  // Any cell of the window that lies in the image may have held the maximum.
  int64_t pick(PortCase& port, int64_t window) const {
    for (;;) {
      const int64_t at = window * stride - pad + dilation * port.integer(0, ksize - 1);
      if (at >= 0 && at < length) return at;
    }
  }
};

void describe_pooling(PortCase& port, const std::string& dtype, int64_t planes, int64_t height, int64_t width) {
  const PooledAxis rows{height, port.integer(2, 3), port.integer(1, 2), 1, 1 + height % 2};
  const PooledAxis columns{width, width / 2, std::max<int64_t>(1, width / 9), port.integer(0, 2), 1};
  const bool wide_indices = dtype == "float16";
  port["attributes"] = {{"ksize", {rows.ksize, columns.ksize}},
                        {"strides", {rows.stride, columns.stride}},
                        {"pads", {rows.pad, columns.pad}},
                        {"dilation", {rows.dilation, columns.dilation}},
                        {"dtype", wide_indices ? 9 : 3}};
  const Shape shape{1, planes, height, width};
  const Shape pooled{1, planes, rows.pooled(), columns.pooled()};
  port.input("x", dtype, shape, Values(elements_of(shape)));
  const Values grad = port.random_input("grad", dtype, pooled);
  Values argmax(grad.size()), y(elements_of(shape));
  for (int64_t i = 0; i < std::ssize(grad); ++i) {
    const int64_t at = rows.pick(port, i / pooled[3] % pooled[2]) * width + columns.pick(port, i % pooled[3]);
    argmax[i] = static_cast<double>(at);
    y[i / (pooled[2] * pooled[3]) * height * width + at] += grad[i];
  }
  port.input("argmax", wide_indices ? "int64" : "int32", pooled, argmax);
  port.expect("y", dtype, shape, y, 1e-5);
}

class MaxPoolGrad : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(MaxPoolGrad, AddsEachGradientAtItsIndex) {
  const auto& [dtype, strategy] = GetParam();
  PortCase port("max_pool_grad_with_argmax_v3");
  if (strategy == "planes")
    describe_pooling(port, dtype, port.integer(100, 150), port.integer(20, 30), port.integer(20, 30));
  if (strategy == "rows") describe_pooling(port, dtype, 2, port.integer(200, 300), port.integer(100, 200));
  if (strategy == "row_part") describe_pooling(port, dtype, 1, port.integer(5, 6), port.integer(16000, 20000));
  port["strategy"] = strategy;
  port["cores"] = 2;  // so that each reuses its buffers
  EXPECT_TRUE(port.passes());
}

INSTANTIATE_TEST_SUITE_P(, MaxPoolGrad,
                         ::testing::Combine(::testing::ValuesIn(kFloatingDtypes),
                                            ::testing::Values("planes", "rows", "row_part")),
                         [](const auto& test) { return std::get<0>(test.param) + "_" + std::get<1>(test.param); });

std::set<std::string> flags_asked_for(const std::string& dtype, const std::vector<std::string>& defines) {
  PortCase port("max_pool_grad_with_argmax_v3");
  describe_pooling(port, dtype, 24, 100, 100);
  port["defines"] = defines;
  port["cores"] = 4;
  std::set<std::string> flags;
  const CommandResult result = port.run();
  for (const auto& finding : result.report.at("findings"))
    flags.insert(finding.at("fix").at("sync").get<std::string>());
  return flags;
}

TEST(FaultyMaxPoolGrad, IsAskedForExactlyTheFlagsLeftOut) {
  using Flags = std::set<std::string>;
  EXPECT_EQ(flags_asked_for("float16", {"OMIT_V_S", "OMIT_S_V"}), (Flags{"S_V", "V_S"}));
  EXPECT_EQ(flags_asked_for("float16", {"OMIT_V_S"}), Flags{"V_S"});
  EXPECT_EQ(flags_asked_for("float16", {"OMIT_S_V"}), Flags{"S_V"});
}

TEST(FaultyMaxPoolGrad, NeedsOnlyTheFirstFlagInFloat32) {
  EXPECT_EQ(flags_asked_for("float32", {"OMIT_V_S", "OMIT_S_V"}), std::set<std::string>{"V_S"});
}

}  // namespace
}  // namespace ascsim::test
