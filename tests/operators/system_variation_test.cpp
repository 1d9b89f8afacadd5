#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>

#include "operators/explore/variation.h"
#include "operators/tables/fitting.h"
#include "operators/tables/stated_tensors.h"
#include "tests/operators/system_cases.h"

namespace ascsim::tool {
namespace {

constexpr VariationLimits kLimits{1 << 18, 64};

const Shape& input_shape(const SystemCase& call, size_t input) { return call.inputs[input].tensors[0].shape; }

int64_t item_of(const SystemCase& call, const char* attribute, size_t index) {
  return std::get<int64_t>(leaves_of(*find_entry(call.attributes, attribute)).at(index).value);
}

// Walks from neighbour to neighbour, as exploration does, and then shrinks.
void visit_neighbours(const CaseFlags& flags, const OperatorDefinition& definition,
                      const std::function<void(const SystemCase&)>& check) {
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same walk each time
  const SystemCase start = case_of_flags(flags, definition);
  SystemCase call = start;
  const auto settle_and_check = [&] {
    settle_outputs(call, definition);
    SCOPED_TRACE(flags_text(call, definition));
    check(call);
  };
  for (int i = 0; i < 150 && !testing::Test::HasFailure(); ++i) {
    call = vary(i % 3 == 0 ? start : call, definition, kLimits, random);
    EXPECT_LE(input_elements(call), kLimits.input_elements);
    settle_and_check();
  }
  int64_t bolder = 0;
  for (const SystemCase& smaller : smaller_cases(start, definition)) {
    EXPECT_TRUE(bolder <= input_elements(smaller) && input_elements(smaller) < input_elements(start));
    bolder = input_elements(call = smaller);
    settle_and_check();
  }
  EXPECT_GT(bolder, 0);
}

TEST(Variation, KeepsEqualExtentsEqualAndReachesEachKindOfCase) {
  OperatorDefinition definition = test::row_scale();
  definition.attributes = {{"normalized_shape", "ListInt"}};
  std::set<std::string> seen;
  visit_neighbours({{"x=[5,9,48]", "scale=[48]"}, {"normalized_shape=48"}, {"y=[5,9,48]"}}, definition,
                   [&](const SystemCase& call) {
                     const Shape& x = input_shape(call, 0);
                     EXPECT_EQ(call.outputs[0].tensors[0].shape, x);
                     EXPECT_EQ(call.outputs[0].tensors[0].dtype, call.inputs[1].tensors[0].dtype);
                     EXPECT_EQ(input_shape(call, 1).back(), x.back());
                     EXPECT_EQ(leaves_of(*find_entry(call.attributes, "normalized_shape")).back().number(), x.back());
                     seen.insert(x.back() > 8192 ? "long row" : x.back() % 32 == 1 ? "tail" : "row");
                     seen.insert({call.inputs[0].tensors[0].dtype, "rank " + std::to_string(x.size()),
                                  call.cores == 1 ? "one core" : "", elements_of(x) < 32 ? "tiny" : ""});
                   });
  for (const char* kind : {"long row", "tail", "tiny", "float16", "float32", "rank 2", "rank 4", "one core"}) {
    EXPECT_TRUE(seen.contains(kind)) << kind;
  }
}

TEST(Variation, KeepsPooledExtentsInStep) {
  const OperatorDefinition definition{"MaxPoolGrad",
                                      {test::port("x", {"float32"}), test::port("grad", {"float32"})},
                                      {test::port("y", {"float32"})},
                                      {{"ksize", "ListInt"},
                                       {"strides", "ListInt"},
                                       {"pads", "ListInt"},
                                       {"ceil_mode", "Bool"},
                                       {"data_format", "String"}}};
  bool has_vast_window = false;
  visit_neighbours({{"x=[2,13,14,3]:NHWC", "grad=[2,7,8,3]:NHWC"},
                    {"ksize=2,2", "strides=2,2", "pads=1,1", "ceil_mode=false", "data_format=NHWC"},
                    {"y=[2,13,14,3]:NHWC"}},
                   definition, [&](const SystemCase& call) {
                     const bool is_nchw = call.inputs[0].tensors[0].format == "NCHW";
                     const bool is_ceil = find_entry(call.attributes, "ceil_mode")->number() == 1;
                     Shape pooled = input_shape(call, 0);
                     EXPECT_EQ(call.outputs[0].tensors[0].shape, pooled);
                     for (size_t i = 0; i < 2; ++i) {
                       int64_t& extent = pooled[i + (is_nchw ? 2 : 1)];
                       const int64_t size = item_of(call, "ksize", i);
                       const int64_t stride = item_of(call, "strides", i);
                       const int64_t pad = item_of(call, "pads", i);
                       // Counts the windows one by one. In ceil mode the last may hang over the end.
                       const int64_t end = extent + pad + (is_ceil ? stride - 1 : 0);
                       int64_t windows = 0;
                       for (int64_t at = -pad; at < extent && at + size <= end; at += stride) ++windows;
                       extent = windows;
                     }
                     EXPECT_EQ(input_shape(call, 1), pooled);
                     has_vast_window |= is_nchw && item_of(call, "ksize", 0) * item_of(call, "ksize", 1) > 16000;
                   });
  EXPECT_TRUE(has_vast_window);
}

TEST(Variation, KeepsIndicesValid) {
  const OperatorDefinition definition{
      "Embedding", {test::port("table", {"float32"}), test::port("ids", {"int32"})}, {test::port("y", {"float32"})}};
  Number highest = 0;
  visit_neighbours({{"table=[100,16]", "ids=[30]:0..99"}, {}, {"y=[30,16]"}}, definition, [&](const SystemCase& call) {
    const Bounds bounds = bounds_of(call.inputs[1].tensors[0]);
    EXPECT_TRUE(bounds.low == 0 && bounds.high >= 0 && bounds.high < input_shape(call, 0)[0]);
    highest = std::max(highest, bounds.high);
  });
  EXPECT_GT(highest, 99);
}

TEST(Variation, KeepsListsAsLongAsEachOther) {
  const OperatorDefinition definition{
      "ForeachScale",
      {test::port("x", {"float32"}, test::Presence::List), test::port("scalars", {"float32"})},
      {test::port("y", {"float32"}, test::Presence::List)}};
  std::set<size_t> lengths;
  visit_neighbours({{"x=[40]", "x=[9,7]", "scalars=[2]"}, {}, {"y=[40]", "y=[9,7]"}}, definition,
                   [&](const SystemCase& call) {
                     const std::vector<StatedTensor>& members = call.inputs[0].tensors;
                     ASSERT_EQ(call.outputs[0].tensors.size(), members.size());
                     EXPECT_EQ(call.outputs[0].tensors.back().shape, members.back().shape);
                     EXPECT_EQ(input_shape(call, 1), Shape{std::ssize(members)});
                     lengths.insert(members.size());
                   });
  EXPECT_GT(lengths.size(), 3);
}

}  // namespace
}  // namespace ascsim::tool
