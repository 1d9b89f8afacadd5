#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "base/input_file.h"
#include "operators/tables/drawing.h"
#include "operators/tables/reference.h"
#include "operators/tables/stated_types.h"
#include "operators/tables/tolerance.h"
#include "tests/operators/system_cases.h"
#include "tests/support/npy_bytes.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

using test::raw_bytes;
using testing::HasSubstr;

std::vector<double> drawn(const std::string& dtype, const std::string& range, int64_t count, uint64_t seed = 1) {
  const Bytes data = drawn_values({.dtype = dtype, .shape = {count}, .range = leaves_of(parse_literal(range))}, seed);
  const StatedType& type = stated_type(dtype);
  std::vector<double> values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = static_cast<double>(type.decode(type.load_bits(data, i)));
  return values;
}

std::set<double> distinct(const std::vector<double>& values) { return {values.begin(), values.end()}; }

TEST(Drawing, CoversTheRangeOfEachKindOfType) {
  EXPECT_EQ(distinct(drawn("int32", "(None, None)", 200)), distinct({-2, -1, 0, 1, 2}));
  EXPECT_EQ(distinct(drawn("uint8", "(-5, 2)", 200)), distinct({0, 1, 2}));
  EXPECT_EQ(distinct(drawn("int4", "(-99, -6)", 201)), distinct({-8, -7, -6}));
  EXPECT_EQ(distinct(drawn("bool", "(None, None)", 200)), distinct({0, 1}));
  EXPECT_EQ(distinct(drawn("float4_e2m1", "(1, 6)", 200)), distinct({1, 1.5, 2, 3, 4, 6}));
  EXPECT_EQ(distinct(drawn("float8_e5m2", "(2, 4)", 200)), distinct({2, 2.5, 3, 3.5, 4}));
  EXPECT_EQ(distinct(drawn("float8_e8m0", "(1, 4)", 200)), distinct({1, 2, 4}));
  EXPECT_EQ(distinct(drawn("bfloat16", "(128, 130)", 200)), distinct({128, 129, 130}));
}

TEST(Drawing, IsSeededAndMixesInTheValuesThatMustOccur) {
  EXPECT_EQ(drawn("float32", "(0, 1)", 9), drawn("float32", "(0, 1)", 9));
  EXPECT_NE(drawn("float32", "(0, 1)", 9), drawn("float32", "(0, 1)", 9, 2));
  const std::vector<double> values = drawn("float32", "(-1, 1, inf, 7)", 160);
  for (const double special : {-1.0, 1.0, HUGE_VAL, 7.0})
    EXPECT_EQ(std::count(values.begin(), values.end(), special), 10);
  const std::vector<double> wide = drawn("float16", "(-inf, inf)", 200);
  EXPECT_GT(std::count_if(wide.begin(), wide.end(), [](double value) { return std::fabs(value) < 1; }), 40);
}

TEST(Drawing, PacksConstants) {
  EXPECT_EQ(constant_values({.dtype = "int4", .shape = {3}}, parse_literal("[1, -2, 3]")),
            (Bytes{std::byte{0xE1}, std::byte{3}}));
  EXPECT_EQ(test::refusal_of([] { constant_values({.dtype = "int8", .shape = {1}}, {int64_t{200}}); }),
            "int8 cannot hold 200");
  EXPECT_EQ(test::refusal_of([] { constant_values({.dtype = "int8", .shape = {3}}, parse_literal("[1, 2]")); }),
            "2 values do not fill int8[3]");
}

class Tolerances : public testing::Test {
 protected:
  OutputReport judged(StatedTensor output, const std::string& actual, const std::string& dtype,
                      const std::string& expected, const std::string& declared = "None") {
    const auto count = static_cast<int64_t>(expected.size() * 8 / stated_type(dtype).bits);
    if (output.shape.empty()) output.shape = {count};
    output.expected = {folder_.write("e", expected), dtype, {count}, rule_for(output, parse_literal(declared), {})};
    return compare_output("y", output, {.data = std::as_bytes(std::span(actual))});
  }

  // Of a thousand elements of 100.
  OutputReport with_wrong(const StatedTolerance& tolerance, size_t count, float value,
                          const std::string& declared = "None") {
    std::vector<float> actual(1000, 100);
    std::fill_n(actual.begin(), count, value);
    return judged({.dtype = "float32", .tolerance = tolerance}, raw_bytes(actual), "float64",
                  raw_bytes(std::vector<double>(1000, 100)), declared);
  }

 private:
  test::ScratchFolder folder_;
};

TEST_F(Tolerances, OfARowAllowAShareOfMismatches) {
  const StatedTolerance stated{.rtol = 0.01, .atol = 0.5, .share = 0.003};
  EXPECT_EQ(with_wrong(stated, 1000, 101.49F).mismatches, 0);
  EXPECT_TRUE(with_wrong(stated, 3, 101.51F).passes());
  const OutputReport report = with_wrong(stated, 4, NAN);
  EXPECT_FALSE(report.passes());
  EXPECT_EQ(report.standard + report.worst.at(0).actual + report.worst.at(0).expected, "closenan100");
}

TEST_F(Tolerances, OfTheScriptOrTheDefaultServeOtherwise) {
  EXPECT_TRUE(with_wrong({}, 1000, 100.009F).passes());
  EXPECT_EQ(with_wrong({}, 1, 100.02F).fault, "an error is over the limit of 0.01");
  EXPECT_THAT(with_wrong({}, 1, INFINITY).fault, HasSubstr("infinity"));
  const std::string relative = "{'standard': 'stat_rel_err', 'threshold': 0.01}";
  EXPECT_TRUE(with_wrong({}, 190, 105, relative).passes());
  EXPECT_THAT(with_wrong({}, 210, 105, relative).fault, HasSubstr("mean relative error is 0.0105"));
  EXPECT_FALSE(with_wrong({}, 1, 111, relative).passes());
}

TEST_F(Tolerances, DependOnTheDtype) {
  EXPECT_EQ(
      judged({.dtype = "int8", .tolerance = {.rtol = 1}}, "abc", "int32", raw_bytes<int32_t>({97, 99, 355})).mismatches,
      2);
  EXPECT_EQ(judged({.dtype = "int8"}, "abc", "int8", "bba", "{'standard': 'quant'}").mismatches, 1);
  EXPECT_EQ(judged({.dtype = "float8_e4m3fn"}, "abc", "float8_e4m3fn", "bba").mismatches, 1);
  EXPECT_EQ(judged({.dtype = "int4"}, "\xE1", "int8", "\x01\xFE").mismatches, 0);
  // 0x7C00 is infinity, and 0x3555 the float16 nearest to a third.
  EXPECT_TRUE(judged({.dtype = "float16", .tolerance = {0, 0, 0}}, raw_bytes<uint16_t>({0x7C00, 0x3555}), "float32",
                     raw_bytes<float>({1e6, 1.0F / 3}))
                  .passes());
}

TEST_F(Tolerances, CompareShapesUnlessOnlyTheKernelKnowsThem) {
  EXPECT_EQ(judged({.dtype = "int8", .shape = {3}}, "abc", "int8", "ab").fault,
            "its shape is [3], and [2] is expected");
  EXPECT_TRUE(judged({.dtype = "int8", .shape = {3}, .has_unknown_shape = true}, "abc", "int8", "ab").passes());
}

class Scripts : public testing::Test {
 protected:
  ~Scripts() override { unsetenv("ASCSIM_PYTHON"); }

  void write(const std::string& name, const std::string& text) { folder_.write("op/tests/assets/" + name, text); }

  ReferenceMaker maker(double seconds = 60) const {
    return {test::row_scale(), {folder_.path() / "op", find_chip("950"), 1, seconds}};
  }

  std::filesystem::path work() const { return folder_.path() / "work"; }
  const test::ScratchFolder& folder() const { return folder_; }
  static std::string bytes_in(const std::filesystem::path& file) { return read_input(file, 1024); }

 private:
  test::ScratchFolder folder_;
};

TEST_F(Scripts, ShapeInputsAndGiveTheGolden) {
  write("input.py", R"(
import numpy
__input__ = {'kernel': {'row_scale': 'shape'}}
def shape(x, scale, bias, **kwargs):
    assert bias is None and kwargs['input_ranges'][1] == (2, 2) and kwargs['input_dtypes'][2] is None
    return x[:1].astype('float64') + 1, scale + numpy.random.default_rng().random() * 0, bias
)");
  write("golden.py", R"(
import ttk.utilities.dtypes
__spec__ = {'RowScale': 'Spec'}
class Spec:
    def golden(x, scale, bias, *, gain):
        print('noise')
        return [x * scale * gain]
    tolerance = {'float32': {'standard': 'IsClose', 'rtol': 0.25}}
)");
  write("aclnn.py", "__spec__ = {'aclnnRowScale': 'golden'}\nraise SystemExit");
  SystemCase call = test::row_scale_case();
  EXPECT_EQ(maker().prepare(call, work()).unchecked, "");
  EXPECT_EQ(type_text(call.inputs[0].tensors[0]), "float32[1, 3]");
  EXPECT_EQ(bytes_in(call.inputs[0].tensors[0].file), raw_bytes<float>({2, 3, 4}));
  const ExpectedValues& expected = call.outputs[0].tensors[0].expected;
  EXPECT_EQ(bytes_in(expected.file), raw_bytes<float>({4, 6, 8}));
  EXPECT_TRUE(expected.rule.standard == Standard::Close && expected.rule.rtol == 0.25);
  EXPECT_FALSE(folder().has("op/tests/assets/__pycache__"));
}

TEST_F(Scripts, ThatFailCostOnlyTheirOwnCase) {
  write("golden.py", R"(import os, time
__golden__ = {'kernel': {'row_scale': 'golden'}}
def golden(x, *others, testcase_name, **kwargs):
    exec(testcase_name)
    return x
)");
  ReferenceMaker references = maker();
  const auto unchecked = [&](ReferenceMaker& by, const char* code) {
    SystemCase call = test::row_scale_case();
    call.name = code;
    return by.prepare(call, work()).unchecked;
  };
  EXPECT_EQ(unchecked(references, "1 / 0"),
            "the golden script failed: golden.py:4: ZeroDivisionError: division by zero");
  EXPECT_THAT(unchecked(references, "import nowhere"), HasSubstr("has no module `nowhere`"));
  EXPECT_THAT(unchecked(references, "os.kill(os.getpid(), 9)"), HasSubstr("crashed (Killed)"));
  EXPECT_EQ(unchecked(references, "os.seen = True"), "");
  EXPECT_EQ(unchecked(references, "assert os.seen"), "");
  ReferenceMaker impatient = maker(0.2);
  EXPECT_THAT(unchecked(impatient, "time.sleep(1000)"), HasSubstr("did not end within 0.2 seconds"));
}

TEST_F(Scripts, RunInTheFirstPythonOnThePathThatHasNumPy) {
  write("golden.py", "__golden__ = {'kernel': {'row_scale': lambda x, *others: x}}");
  // With -S, Python finds no installed package.
  const std::string path = std::getenv("PATH");
  const auto bare = folder().write("bin/python3", "#!/bin/sh\nPATH='" + path + "' exec python3 -S \"$@\"\n");
  std::filesystem::permissions(bare, std::filesystem::perms::owner_all);
  SystemCase call = test::row_scale_case();
  unsetenv("ASCSIM_PYTHON");
  setenv("PATH", (bare.parent_path().string() + ":" + path).c_str(), 1);
  EXPECT_EQ(maker().prepare(call, work()).unchecked, "");
  setenv("PATH", path.c_str(), 1);
  setenv("ASCSIM_PYTHON", bare.c_str(), 1);
  EXPECT_THAT(maker().prepare(call, work()).unchecked, HasSubstr("has no module `numpy`"));
}

TEST_F(Scripts, AreNotNeededToDrawInputsOrForGivenFiles) {
  setenv("ASCSIM_PYTHON", "no-such-python", 1);
  SystemCase call = test::row_scale_case();
  EXPECT_EQ(maker().prepare(call, work()).unchecked, "tests/assets has no golden script for RowScale");
  EXPECT_EQ(bytes_in(call.inputs[1].tensors[0].file), raw_bytes<float>({2, 2, 2}));
  write("golden.py", "__golden__ = {}");
  EXPECT_THAT(maker().prepare(call, work()).unchecked, HasSubstr("cannot run no-such-python"));
  const std::string values = raw_bytes<double>({1, 2, 3, 4, 5, 6});
  call = test::row_scale_case(
      {"y=float32[2,3]:" + folder().write("y.npy", test::npy_bytes("<f8", "(2, 3)", values)).string()});
  EXPECT_EQ(maker().prepare(call, work()).unchecked, "");
  EXPECT_EQ(bytes_in(call.outputs[0].tensors[0].expected.file), values);
}

}  // namespace
}  // namespace ascsim::tool
