#include "operators/explore/call_hints.h"

#include <gmock/gmock.h>

namespace ascsim::tool {
namespace {

using testing::ElementsAre;
using testing::Field;

auto has_shape(const Shape& shape) { return Field(&CallHint::Tensor::shape, shape); }

std::string value_text(const CallHint& hint, const char* name) {
  const Literal* value = hint.value_named(name);
  return value != nullptr ? literal_text(*value) : "none";
}

TEST(CallHints, ComeFromEachTestOfAHostSuite) {
  const std::vector<CallHint> hints = hints_in_code(R"(
TEST_F(Tiling, ByName) {
  gert::StorageShape input_x_shape = {{24, 7}, {24, 7}};
  std::vector<int64_t> gammaShape{7};
  std::vector<int64_t> pads = {0, -1};
  bool ceil_mode = true;
  faker.NodeAttrs({{"epsilon", Value::From<float>(0.5f)}, {"mode", Value::From<std::string>("max")}});
}
TEST_F(Tiling, InOrder) {
  run("Op", {{{{2, 3}, {2, 3}}, DT_FLOAT}, {{{5}, {5}}, DT_INT32}}, {Attr("axes", From<std::vector<int64_t>>({-1}))});
})");
  ASSERT_EQ(hints.size(), 2);
  EXPECT_THAT(hints[0].tensor_named("x"), testing::Pointee(has_shape({24, 7})));
  EXPECT_THAT(hints[0].tensor_named("gamma"), testing::Pointee(has_shape({7})));
  EXPECT_EQ(value_text(hints[0], "pads"), "(0, -1)");
  EXPECT_EQ(value_text(hints[0], "ceil_mode"), "True");
  EXPECT_EQ(value_text(hints[0], "epsilon"), "0.5");
  EXPECT_EQ(value_text(hints[0], "mode"), "'max'");
  EXPECT_THAT(hints[1].tensors, ElementsAre(has_shape({2, 3}), has_shape({5})));
  EXPECT_EQ(value_text(hints[1], "axes"), "(-1,)");
}

TEST(CallHints, ComeFromAclnnCases) {
  const std::vector<CallHint> hints = hints_in_json(R"([{"inputs": [
    {"name": "self", "shape": [8, 2], "range_values": [1, 5]},
    {"name": "numSeqs", "shape": null, "range_values": 8},
    [{"name": "kernelSize", "range_values": 3}, {"name": "kernelSize", "range_values": 2}]]}, 7])");
  ASSERT_EQ(hints.size(), 1);
  ASSERT_THAT(hints[0].tensor_named("x"), testing::Pointee(has_shape({8, 2})));
  EXPECT_EQ(literal_text(tuple_of(hints[0].tensors[0].range)), "(1, 5)");
  EXPECT_EQ(value_text(hints[0], "num_seqs"), "8");
  EXPECT_EQ(value_text(hints[0], "kernel_size"), "(3, 2)");
  EXPECT_THAT(hints_in_json("{\"inputs\": "), testing::IsEmpty());
}

}  // namespace
}  // namespace ascsim::tool
