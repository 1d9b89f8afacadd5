#include "operators/cases/stored_call.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "base/input_error.h"
#include "run/cases/case_reader.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

TEST(StoredCall, TakesFormatsFromTheDefinitionAndSizesFromTheCase) {
  const test::ScratchFolder folder;
  const Case stored = read_case(folder.write("case.json", R"({"format": 1, "operator": "pool",
    "inputs": {"x": {"dtype": "float32", "shape": [1, 2, 2, 1], "fill": 1}},
    "outputs": {"y": {"dtype": "float32", "shape": [3], "fill": 1}, "n": {"dtype": "int32", "shape": [1], "fill": 1}}})"));
  const OperatorDefinition definition{.inputs = {{.name = "x", .formats = {"NHWC"}}},
                                      .outputs = {{.name = "y", .formats = {"NCHW", "ND"}}, {.name = "n"}}};
  SystemCase call = call_of(stored, definition, folder.path());
  EXPECT_EQ(call.inputs[0].tensors.at(0).format, "NHWC");
  EXPECT_EQ(call.guessed_outputs[0].tensors.at(0).format, "ND");

  call.outputs = {{{{.dtype = "float32", .shape = {8}}}}, {{{.dtype = "int32"}}}};
  EXPECT_THAT(keep_stored_sizes(stored, definition, call),
              testing::ElementsAre(testing::HasSubstr("`y` as float32[8], and the case as float32[3]")));
  EXPECT_EQ(call.outputs[0].tensors[0].shape, Shape{3});
  EXPECT_EQ(call.outputs[1].tensors[0].shape, Shape{});
}

TEST(StoredCall, TakesStatedLayouts) {
  const test::ScratchFolder folder;
  const auto case_with = [&](const std::string& name) {
    return read_case(folder.write("case.json", R"({"format": 1, "operator": "pool",
      "inputs": {"x": {"dtype": "float16", "shape": [1, 1, 2, 2, 16], "fill": 1}}, "layouts": {")" +
                                                   name + R"(":
      {"format": "NC1HWC0", "original_format": "NCHW", "original_shape": [1, 3, 2, 2]}}})"));
  };
  const StatedTensor x = call_of(case_with("x"), {.inputs = {{.name = "x"}}}, folder.path()).inputs[0].tensors.at(0);
  EXPECT_EQ(x.format + " " + x.original_format, "NC1HWC0 NCHW");
  EXPECT_EQ(x.original_shape, (Shape{1, 3, 2, 2}));
  EXPECT_THROW(case_with("w"), InputError);
}

}  // namespace
}  // namespace ascsim::tool
