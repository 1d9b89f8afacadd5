#include <gmock/gmock.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <set>

#include "base/input_file.h"
#include "compile/cache.h"
#include "operators/reference/input_values.h"
#include "operators/reference/output_check.h"
#include "operators/reference/reference_maker.h"
#include "operators/tables/stated_tensors.h"
#include "tests/operators/system_cases.h"
#include "tests/support/npy_bytes.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

using test::raw_bytes;
using testing::HasSubstr;

TEST(Drawing, TakesTheRangeAndItsSpecialsFromTheRow) {
  const Tensor lanes =
      drawn_values({.dtype = "int32", .shape = {200}, .range = leaves_of(parse_literal("(None, None, 9)"))}, 1);
  std::set<Number> distinct;
  for (int64_t i = 0; i < 200; ++i) distinct.insert(lanes[i]);
  EXPECT_THAT(distinct, testing::ElementsAre(-2, -1, 0, 1, 2, 9));
}

TEST(Drawing, PacksConstants) {
  EXPECT_EQ(constant_values({.dtype = "int4", .shape = {3}}, parse_literal("[1, -2, 3]")).data,
            (Bytes{std::byte{0xE1}, std::byte{3}}));
  EXPECT_EQ(test::refusal_of([] { constant_values({.dtype = "int8", .shape = {1}}, {int64_t{200}}); }),
            "int8 cannot hold 200");
  EXPECT_EQ(test::refusal_of([] { constant_values({.dtype = "int8", .shape = {3}}, parse_literal("[1, 2]")); }),
            "2 values do not fill int8[3]");
}

TEST(OutputCheck, ComparesShapesUnlessOnlyTheKernelKnowsThem) {
  test::ScratchFolder folder;
  StatedTensor output{.dtype = "int8", .shape = {3}, .expected = {folder.write("e.bin", "ab"), "int8", {2}}};
  const TensorView written{.data = std::as_bytes(std::span("abc", 3))};
  EXPECT_EQ(check_output({"y", output, written}).fault, "its shape is [3], and [2] is expected");
  output.has_unknown_shape = true;
  EXPECT_TRUE(check_output({"y", output, written}).passes());
}

class Scripts : public testing::Test {
 protected:
  ~Scripts() override { unsetenv("ASCSIM_PYTHON"); }

  void write(const std::string& name, const std::string& text) { folder_.write("op/tests/assets/" + name, text); }

  ReferenceMaker maker(double seconds = 60) const {
    return {test::row_scale(), {folder_.path() / "op", find_chip("950"), 1, seconds}};
  }

  // Gives why no output has expected values.
  std::string prepare(auto&& references, SystemCase& call) const {
    const std::filesystem::path work = folder_.path() / "work";
    return references.make_expected(call, work, {references.make_inputs(call, work), true}).cause;
  }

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
import numpy as np, ttk.utilities.dtypes
__spec__ = {'RowScale': 'Spec'}
class Spec:
    def golden(x, scale, bias, *, gain):
        print('noise')
        return [x * scale * gain]
    tolerance = {'float32': {'standard': 'IsClose', 'rtol': np.float32(0.25)}}
)");
  write("aclnn.py", "__spec__ = {'aclnnRowScale': 'golden'}\nraise SystemExit");
  SystemCase call = test::row_scale_case();
  EXPECT_EQ(prepare(maker(), call), "");
  EXPECT_EQ(type_text(call.inputs[0].tensors[0]), "float32[1, 3]");
  EXPECT_EQ(bytes_in(call.inputs[0].tensors[0].file), raw_bytes<float>({2, 3, 4}));
  const ExpectedValues& expected = call.outputs[0].tensors[0].expected;
  EXPECT_EQ(bytes_in(expected.file), raw_bytes<float>({4, 6, 8}));
  EXPECT_TRUE(expected.tolerance.standard == Standard::Close && expected.tolerance.rtol == 0.25);
  EXPECT_FALSE(folder().has("op/tests/assets/__pycache__"));
}

TEST_F(Scripts, AreAnsweredFromTheCacheUntilWhatTheyReadChanges) {
  namespace fs = std::filesystem;
  setenv("ASCSIM_CACHE_DIR", ASCSIM_TEST_CACHE, 1);
  const Cache cache;
  const auto write_long_ago = [&](const std::string& name, const std::string& text) {
    const fs::path file = folder().write(name, text);
    for (const fs::path& path : {file, file.parent_path()})
      fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(1));
  };
  write_long_ago("op/offset.txt", "1");
  write_long_ago("op/tests/assets/golden.py", R"(
import numpy, os
op = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
def shape(x, scale, bias, **kwargs):
    return x + numpy.random.rand(*x.shape), scale, bias
def golden(x, scale, bias, **kwargs):
    os.makedirs(op + '/../ran', exist_ok=True)
    return x * scale + float(open(op + '/offset.txt').read())
__input__ = {'kernel': {'row_scale': 'shape'}}
__golden__ = {'kernel': {'row_scale': 'golden'}}
)");
  const auto values = [&](uint64_t seed, const Cache* kept) {
    SystemCase call = test::row_scale_case();
    const ReferenceOptions options{folder().path() / "op", find_chip("950"), seed, 60, std::nullopt, kept};
    fs::remove_all(folder().path() / "work");
    fs::remove(folder().path() / "ran");
    EXPECT_EQ(prepare(ReferenceMaker(test::row_scale(), options), call), "");
    return bytes_in(call.inputs[0].tensors[0].file) + bytes_in(call.outputs[0].tensors[0].expected.file);
  };
  std::set<std::string> distinct;
  for (const auto& [seed, offset] : {std::pair{1, ""}, {2, ""}, {2, "5"}}) {
    if (*offset != '\0') write_long_ago("op/offset.txt", offset);
    const std::string direct = values(seed, nullptr);
    EXPECT_EQ(values(seed, &cache), direct);
    EXPECT_TRUE(folder().has("ran"));
    EXPECT_EQ(values(seed, &cache), direct);
    EXPECT_FALSE(folder().has("ran"));
    distinct.insert(direct);
  }
  EXPECT_EQ(distinct.size(), 3);
}

TEST_F(Scripts, GetAttributesAsTheRowSpellsThem) {
  write("golden.py", R"py(
__spec__ = {'RowScale': 'Spec'}
class Spec:
    def golden(x, *others, mode, input_ori_shapes, **kwargs):
        assert repr(mode) == r"((1,), [2.0, -inf, nan], {'b': None, 'a': True}, '\\é')", mode
        assert input_ori_shapes == ((2, 3), (3,), None)
        return x
    tolerance = {'float32': {'standard': 'mixed', 'max_abs_error_limit': float('inf'), 'rtol': 1}}
)py");
  SystemCase call = test::row_scale_case();
  set_entry(call.attributes, "mode", parse_literal(R"(((1,), [2.0, -inf, nan], {'b': None, 'a': True}, '\\é'))"));
  EXPECT_EQ(prepare(maker(), call), "");
  const Tolerance& tolerance = call.outputs[0].tensors[0].expected.tolerance;
  EXPECT_TRUE(tolerance.error_limit == HUGE_VAL && tolerance.rtol == 1);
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
    return prepare(by, call);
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
  EXPECT_EQ(prepare(maker(), call), "");
  setenv("PATH", path.c_str(), 1);
  setenv("ASCSIM_PYTHON", bare.c_str(), 1);
  EXPECT_THAT(prepare(maker(), call), HasSubstr("has no module `numpy`"));
}

TEST_F(Scripts, AreNotNeededToDrawInputsOrForGivenFiles) {
  setenv("ASCSIM_PYTHON", "no-such-python", 1);
  SystemCase call = test::row_scale_case();
  EXPECT_EQ(prepare(maker(), call), "tests/assets has no golden script for RowScale");
  EXPECT_EQ(bytes_in(call.inputs[1].tensors[0].file), raw_bytes<float>({2, 2, 2}));
  write("golden.py", "__golden__ = {}");
  EXPECT_THAT(prepare(maker(), call), HasSubstr("cannot run no-such-python"));
  const std::string values = raw_bytes<double>({1, 2, 3, 4, 5, 6});
  call = test::row_scale_case(
      {"y=float32[2,3]:" + folder().write("y.npy", test::npy_bytes("<f8", "(2, 3)", values)).string()});
  EXPECT_EQ(prepare(maker(), call), "");
  EXPECT_EQ(bytes_in(call.outputs[0].tensors[0].expected.file), values);
}

}  // namespace
}  // namespace ascsim::tool
