#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <tuple>

#include "tests/kernels/port_fixture.h"

namespace ascsim::test {
namespace {

void describe_attention(PortCase& port, const std::string& dtype, int64_t heads, int64_t queries, int64_t keys,
                        int64_t depth) {
  const Values query = port.random_input("query", dtype, {1, heads, queries, depth}, -3, 3);
  const Values key = port.random_input("key", dtype, {1, heads, keys, depth}, -3, 3);
  const Values value = port.random_input("value", dtype, {1, heads, keys, depth});
  Values attention(query.size());
  for (int64_t row = 0; row < heads * queries; ++row) {
    double sum = 0;
    for (int64_t at = row / queries * keys; at < (row / queries + 1) * keys; ++at) {
      double score = 0;
      for (int64_t i = 0; i < depth; ++i) score += query[row * depth + i] * key[at * depth + i];
      const double weight = std::exp(score / std::sqrt(depth));
      sum += weight;
      for (int64_t i = 0; i < depth; ++i) attention[row * depth + i] += weight * value[at * depth + i];
    }
    for (int64_t i = 0; i < depth; ++i) attention[row * depth + i] /= sum;
  }
  // The kernel rounds each weight to the dtype.
  port.expect("attention", dtype, {1, heads, queries, depth}, attention, dtype == "float16" ? 5e-4 : 4e-3);
}

class FlashAttention : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(FlashAttention, MatchesASoftmaxOverWholeRows) {
  const auto& [chip, dtype] = GetParam();
  // One query, which leaves a vector core idle; tails on both axes; and more tasks than blocks.
  for (const auto& [heads, queries, keys, depth] : {std::tuple{1, 1, 1, 16}, {1, 131, 201, 80}, {5, 9, 128, 128}}) {
    PortCase port("flash_attention");
    port["chip"] = chip;
    port["cores"] = 4;
    describe_attention(port, dtype, heads, queries, keys, depth);
    EXPECT_TRUE(port.passes()) << queries << " queries, " << keys << " keys";
  }
}

INSTANTIATE_TEST_SUITE_P(, FlashAttention,
                         ::testing::Combine(::testing::Values("910b", "950"), ::testing::Values("float16", "bfloat16")),
                         [](const auto& test) { return std::get<1>(test.param) + "_" + std::get<0>(test.param); });

TEST(FlashAttentionHost, RefusesADepthThatIsNotWholeFractals) {
  PortCase port("flash_attention");
  for (const char* name : {"query", "key", "value"}) port.random_input(name, "float16", {1, 1, 2, 24});
  const CommandResult result = port.run();
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, ::testing::HasSubstr("a multiple of 16 up to 128, not 24"));
}

}  // namespace
}  // namespace ascsim::test
