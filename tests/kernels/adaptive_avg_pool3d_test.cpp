#include <tuple>

#include "tests/kernels/pool_reference.h"
#include "tests/kernels/simt_ports.h"

namespace ascsim::test {
namespace {

// NCDHW is the case of one innermost channel.
Values means(const Values& x, const Shape& input, const Shape& output, int64_t channels) {
  const auto windows = pool_windows(input, output);
  Values y;
  for (size_t start = 0; start < x.size(); start += elements_of(input) * channels) {
    for (const std::vector<int64_t>& window : windows) {
      for (int64_t c = 0; c < channels; ++c) {
        double sum = 0;
        for (const int64_t index : window) sum += x[start + index * channels + c];
        y.push_back(sum / window.size());
      }
    }
  }
  return y;
}

void pool_channels_first(PortCase& port, const std::string& dtype, const Shape& in, const Shape& out) {
  port["attributes"] = {{"output_size", out}, {"data_format", "NCDHW"}};
  const Values x = port.random_input("x", dtype, {1, 2, in[0], in[1], in[2]}, -1, 3);
  port.expect("y", dtype, {1, 2, out[0], out[1], out[2]}, means(x, in, out, 1), 1e-6);
}

class AvgPoolBigKernel : public ::testing::TestWithParam<std::tuple<std::string, PoolPath>> {};

TEST_P(AvgPoolBigKernel, MatchesTheMeans) {
  const auto& [dtype, path] = GetParam();
  PortCase port("adaptive_avg_pool3d");
  pool_channels_first(port, dtype, path.draw(port), path.output);
  port["strategy"] = "big_kernel";
  port["cores"] = 2;
  EXPECT_TRUE(port.passes());
}

INSTANTIATE_TEST_SUITE_P(, AvgPoolBigKernel,
                         ::testing::Combine(::testing::ValuesIn(kFloatingDtypes), ::testing::ValuesIn(kPoolPaths)),
                         [](const auto& test) { return std::get<0>(test.param) + "_" + std::get<1>(test.param).name; });

class AvgPoolDtype : public EachDtype {};

TEST_P(AvgPoolDtype, ThreadsTakeChannelsFirst) {
  PortCase port("adaptive_avg_pool3d");
  pool_channels_first(port, GetParam(), {port.integer(2, 9), port.integer(5, 20), port.integer(5, 20)}, {11, 10, 13});
  port["cores"] = 2;  // so that threads take several outputs
  for (const char* strategy : {"simt", "simt_wide"}) {
    port["strategy"] = strategy;
    EXPECT_TRUE(port.passes());
  }
}

TEST_P(AvgPoolDtype, ThreadsTakeChannelsLast) {
  PortCase port("adaptive_avg_pool3d");
  const Shape in{port.integer(2, 9), port.integer(5, 20), port.integer(5, 20)};
  const Shape out{3, 7, 2};
  const int64_t channels = port.integer(2, 7);
  port["attributes"] = {{"output_size", out}};
  const Values x = port.random_input("x", GetParam(), {2, in[0], in[1], in[2], channels});
  port.expect("y", GetParam(), {2, out[0], out[1], out[2], channels}, means(x, in, out, channels), 1e-6);
  EXPECT_TRUE(port.passes());
}

TEST_P(AvgPoolDtype, KeepsInfinityAndNan) {
  for (const char* strategy : {"big_kernel", "simt"}) {
    PortCase port("adaptive_avg_pool3d");
    port["attributes"] = {{"output_size", {1, 1, 4}}, {"data_format", "NCDHW"}};
    port["strategy"] = strategy;
    port.input("x", GetParam(), {1, 1, 1, 1, 8}, {1, INFINITY, -INFINITY, 2, NAN, 3, 49152, 49152});
    port.expect("y", GetParam(), {1, 1, 1, 1, 4}, {INFINITY, -INFINITY, NAN, 49152}, 0);
    EXPECT_TRUE(port.passes());
  }
}

INSTANTIATE_FOR_EACH_DTYPE(AvgPoolDtype);

TEST(AvgPool, ThreadsIndexIn64BitsWhenAProductNeedsThem) {
  PortCase port("adaptive_avg_pool3d");
  const Shape in{1, 1, 200003};
  const Shape out{1, 1, 22000};  // their product is over 2^32
  port["attributes"] = {{"output_size", out}};
  port.expect("y", "float32", {1, 1, 1, out[2], 1},
              means(port.random_input("x", "float32", {1, 1, 1, in[2], 1}), in, out, 1), 1e-6);
  EXPECT_TRUE(port.passes());
}

// Eight outputs make eight blocks of the big kernel, and one block of threads.
TEST(AvgPool, TakesTheBigKernelFromAWindowOf128) {
  // Pooling 1,014 to 8 gives windows of 127 and 128.
  for (const auto& [width, blocks] : {std::pair{8 * 127, 1}, {8 * 128, 8}, {1014, 8}}) {
    PortCase port("adaptive_avg_pool3d");
    port["attributes"] = {{"output_size", {1, 1, 8}}, {"data_format", "NCDHW"}};
    port.random_input("x", "float32", {1, 1, 1, 1, width});
    EXPECT_EQ(port.run().report["launches"][0]["blocks"], blocks) << width;
  }
}

TEST(AvgPool, RefusesBadInputByName) {
  const auto refuses = [](const Shape& shape, const nlohmann::json& attributes, const char* cause) {
    PortCase port("adaptive_avg_pool3d");
    port["attributes"] = attributes;
    port["strategy"] = "big_kernel";
    port.random_input("x", "float32", shape);
    expect_refusal(port, cause);
  };
  const Shape x{1, 2, 3, 4, 5};
  const Shape size{1, 1, 1};
  refuses({2, 3, 4, 5}, {{"output_size", size}}, "must have 5 axes");
  refuses({1, 2, 0, 4, 5}, {{"output_size", size}}, "must not be 0");
  refuses(x, {{"output_size", {1, 1}}}, "must have 3 values");
  refuses(x, {{"output_size", {1, 0, 1}}}, "values from 1");
  refuses(x, {{"output_size", {1 << 30, 1 << 30, 1 << 30}}}, "over 2^40 elements");
  refuses(x, {{"output_size", size}, {"data_format", "NCHW"}}, "NCDHW or NDHWC");
  refuses(x, {{"output_size", size}, {"data_format", "NDHWC"}}, "only the `data_format` NCDHW");
}

}  // namespace
}  // namespace ascsim::test
