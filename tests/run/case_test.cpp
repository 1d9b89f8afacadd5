#include <gmock/gmock.h>

#include "run/cases/argument_flags.h"
#include "run/cases/case_reader.h"
#include "run/session/input_kind.h"
#include "run/session/prepare.h"
#include "tests/support/npy_bytes.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

using test::npy_bytes;
using test::raw_bytes;
using test::refusal_of;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Argument::Kind;

std::string bytes_of(const TensorSpec& spec) { return raw_bytes(load(spec).data); }

class CaseTest : public testing::Test {
 protected:
  CaseTest() {
    folder_.write("x.npy", npy_bytes("<f4", "(2, 3)", raw_bytes<float>({1, 2, 3, 4, 5, 6})));
    folder_.write("bits.npy", npy_bytes("<u2", "()", raw_bytes<uint16_t>({0x3F80})));
    folder_.write("x.bin", raw_bytes<float>({1, 2, 3}));
  }

  Case read(const std::string& text) const { return read_case(folder_.write("case.json", text)); }
  Case with_keys(const std::string& keys) const { return read(R"({"format": 1, "source": "k.cpp", )" + keys + "}"); }
  Argument argument(const std::string& json) const { return with_keys(R"("arguments": [)" + json + "]").arguments[0]; }

  std::string refusal_of_text(const std::string& text) const {
    return refusal_of([&] { read(text); });
  }
  std::string refusal_of_keys(const std::string& keys) const {
    return refusal_of([&] { with_keys(keys); });
  }
  std::string refusal_of_argument(const std::string& json) const {
    return refusal_of([&] { argument(json); });
  }

  test::ScratchFolder folder_;
};

constexpr const char* kFullCase = R"({"format": 1, "source": ["k.cpp"], "entry": "k", "chip": "Ascend910B1",
  "blocks": 4, "cores": 2, "tiling_key": 18446744073709551615, "defines": ["A=1"], "includes": ["inc"],
  "auto_sync": true, "notes": {"free": ["form"]},
  "arguments": [{"name": "x", "file": "x.npy"}, {"name": "y", "dtype": "half", "shape": [2]}, {"absent": true},
                {"dtype": "int32", "value": -3}, {"workspace": 64},
                {"tiling": [{"name": "n", "dtype": "u32", "value": 7}]}],
  "outputs": {"y": {"values": [1, "inf"], "rtol": 0.5}},
  "findings": [{"code": "pipe-race", "hazard": "RAW", "severity": "error", "fix": "V_S", "lines": [3, 9]}]})";

TEST_F(CaseTest, ReadsTheKernelForm) {
  const Case given = read(kFullCase);
  EXPECT_THAT(given.sources, ElementsAre(folder_.path() / "k.cpp"));
  EXPECT_THAT(given.includes, ElementsAre(folder_.path() / "inc"));
  EXPECT_EQ(given.chip->name, "910b");
  EXPECT_EQ(given.blocks, 4);
  EXPECT_EQ(given.cores, 2);
  EXPECT_EQ(given.tiling_key, UINT64_MAX);
  EXPECT_EQ(given.auto_sync, true);
  std::vector<Kind> kinds;
  kinds.reserve(given.arguments.size());
  for (const Argument& argument : given.arguments) kinds.push_back(argument.kind);
  EXPECT_THAT(kinds, ElementsAre(Kind::Tensor, Kind::Tensor, Kind::Absent, Kind::Value, Kind::Workspace, Kind::Tiling));
  EXPECT_FALSE(given.arguments[1].data.has_data());
  EXPECT_EQ(bytes_of(given.arguments[3].data), raw_bytes<int32_t>({-3}));
  EXPECT_EQ(bytes_of(given.outputs.at(0).data), raw_bytes<uint16_t>({0x3C00, 0x7C00}));
  EXPECT_EQ(given.outputs[0].tolerance.rtol, 0.5);
  EXPECT_THAT(given.findings->at(0).lines, ElementsAre(3, 9));
}

TEST_F(CaseTest, TakesByteOrderMarkCrlfAndGbkComments) {
  const Case given = read(
      "\xEF\xBB\xBF// \xD6\xD0\xCE\xC4\x95\x5C\r\n{\"format\": 1, /* \xB2\xE2 */\r\n"
      "\"source\": \"k.cpp\", \"blocks\": 3, \"notes\": \"\xD6\xD0\x95\x5C\"}\r\n");
  EXPECT_EQ(given.blocks, 3);
}

TEST_F(CaseTest, ExtensionsCountInAnyLetterCase) {
  folder_.write("X.NPY", folder_.read("x.npy"));
  const auto file = folder_.write("A.JSON", R"({"format": 1, "source": "k.cpp", "arguments": [{"file": "X.NPY"}]})");
  EXPECT_EQ(NamedInput(file).read().arguments.at(0).data.type.text(), "float32[2, 3]");
  EXPECT_EQ(NamedInput(folder_.write("K.CPP", "")).read().sources.size(), 1);
}

TEST_F(CaseTest, ErrorsNameTheFileAndTheLineOrKey) {
  EXPECT_THAT(refusal_of_text("{\"format\": 1,\n\n  oops}"), AllOf(HasSubstr("case.json"), HasSubstr("line 3")));
  EXPECT_THAT(refusal_of_keys(R"("block": 1)"), HasSubstr("case.json: unknown key `block`"));
  EXPECT_THAT(refusal_of_keys(R"("blocks": 0)"), HasSubstr("case.json: blocks: expected a whole number from 1"));
  EXPECT_THAT(refusal_of_keys(R"("blocks": 1, "blocks": 2)"), HasSubstr("`blocks` appears twice"));
  EXPECT_THAT(refusal_of_keys(R"("chip": "310p")"), HasSubstr("chip: unknown chip `310p`"));
  EXPECT_THAT(refusal_of_keys(R"("binary": "k.ask")"), HasSubstr("exactly one of"));
  EXPECT_THAT(refusal_of_keys(R"("outputs": {"z": {"fill": 0}})"), HasSubstr("outputs.z: no tensor"));
  EXPECT_THAT(refusal_of_keys(R"("findings": [{"code": "race"}])"), HasSubstr("findings[0].code: unknown code `race`"));
  EXPECT_THAT(refusal_of_argument(R"({"dtype": "fp17", "shape": [1]})"),
              HasSubstr("arguments[0].dtype: unknown dtype `fp17`"));
  EXPECT_THAT(refusal_of_argument(R"({"dtype": "f32", "value": -Infinity})"), HasSubstr(R"(as "nan" and "inf")"));
  EXPECT_THAT(refusal_of_text(R"({"format": 2})"), HasSubstr("reads format 1, not 2"));
  EXPECT_THAT(refusal_of_text(R"({"source": "k.cpp"})"), HasSubstr("`format` is missing"));
  EXPECT_THAT(refusal_of_text(std::string("\xFF\xFE{\0}\0", 6)), HasSubstr("UTF-16"));
}

TEST_F(CaseTest, AnExpectedOutputHasTheSizeOfItsArgument) {
  const std::string keys = R"("arguments": [{"name": "y", "dtype": "f32", "shape": [4]}], "outputs": {"y": )";
  EXPECT_THAT(refusal_of_keys(keys + R"({"shape": [2], "fill": 1}})"),
              HasSubstr("outputs.y: the case expects float32[2], but the argument is float32[4]"));
  EXPECT_THAT(refusal_of_keys(keys + R"({"dtype": "f64", "fill": 1}})"), HasSubstr("expects float64[4]"));
  const TensorSpec bits = with_keys(keys + R"({"dtype": "u32", "fill": 1065353216}})").outputs.at(0).data;
  EXPECT_EQ(load(bits)[3], 1);
}

TEST_F(CaseTest, LimitsAreRefusedBeforeAllocating) {
  EXPECT_THAT(refusal_of_text(std::string(100000, '[')), HasSubstr("limit of 64 levels"));
  EXPECT_THAT(refusal_of_argument(R"({"dtype": "f32", "shape": [65536, 65536], "fill": 0})"), HasSubstr("4 GiB"));
  const std::string big = R"({"dtype": "u8", "shape": [4294967296], "fill": 0})";
  const Case given = with_keys(R"("arguments": [)" + big + "," + big + "," + big + "]");
  EXPECT_THAT(refusal_of([&] { require_within_limits(given); }), HasSubstr("limit is 8 GiB"));
}

TEST_F(CaseTest, FilesMustFitWhatTheCaseSays) {
  EXPECT_EQ(argument(R"({"file": "x.npy"})").data.type.text(), "float32[2, 3]");
  EXPECT_EQ(argument(R"({"file": "x.npy", "shape": [6]})").data.type.text(), "float32[6]");
  EXPECT_EQ(argument(R"({"file": "bits.npy", "dtype": "bf16", "shape": [1]})").data.type.text(), "bfloat16[1]");
  EXPECT_EQ(argument(R"({"file": "x.bin", "dtype": "half"})").data.type.text(), "float16[6]");
  EXPECT_THAT(refusal_of_argument(R"({"file": "x.npy", "shape": [3, 2]})"),
              HasSubstr("x.npy holds float32[2, 3], but float32[3, 2] is needed"));
  EXPECT_THAT(refusal_of_argument(R"({"file": "x.npy", "dtype": "int32"})"), HasSubstr("but int32[2, 3] is needed"));
  EXPECT_THAT(refusal_of_argument(R"({"file": "x.bin", "dtype": "f32", "shape": [4]})"),
              HasSubstr("x.bin has 12 bytes, but float32[4] needs 16"));
  EXPECT_THAT(refusal_of_argument(R"({"file": "x.bin"})"), HasSubstr("needs a dtype"));
  EXPECT_THAT(refusal_of_argument(R"({"file": "y.npy"})"), HasSubstr("y.npy: No such file"));
}

TEST_F(CaseTest, ValuesMustFitTheirDtype) {
  EXPECT_EQ(bytes_of(argument(R"({"dtype": "i16", "values": [[1, 2], [3, "0x10"]]})").data),
            raw_bytes<int16_t>({1, 2, 3, 16}));
  EXPECT_EQ(bytes_of(argument(R"({"dtype": "i8", "shape": [3], "ramp": [5, -5]})").data),
            raw_bytes<int8_t>({5, 0, -5}));
  EXPECT_THAT(refusal_of_argument(R"({"dtype": "u8", "values": [1, 256]})"), HasSubstr("values[1]: uint8 cannot hold"));
  EXPECT_THAT(refusal_of_argument(R"({"dtype": "u8", "values": [[1], [2, 3]]})"), HasSubstr("has 2 items"));
  EXPECT_THAT(refusal_of_argument(R"({"dtype": "u8", "shape": [257], "ramp": [0, 1]})"), HasSubstr("cannot hold 256"));
  EXPECT_THAT(refusal_of_argument(R"({"dtype": "u8", "shape": [1], "fill": 1, "values": [1]})"), HasSubstr("keep one"));
}

TEST_F(CaseTest, GeneratedDataFollowsItsSeedOrName) {
  const auto data = [&](const std::string& keys) {
    return bytes_of(argument(R"({"dtype": "f32", "shape": [8], "uniform": [-1, 1], )" + keys + "}").data);
  };
  EXPECT_EQ(data(R"("name": "a")"), data(R"("name": "a")"));
  EXPECT_NE(data(R"("name": "a")"), data(R"("name": "b")"));
  EXPECT_EQ(data(R"("name": "a", "seed": 5)"), data(R"("name": "b", "seed": 5)"));
  EXPECT_NE(data(R"("seed": 5)"), data(R"("seed": 6)"));
}

TEST_F(CaseTest, FieldsLieAsTheCompilerLaysThemOut) {
  struct Fields {
    uint8_t a;
    int64_t b;
    int16_t c[3];
    float d;
  };
  const std::string bytes = bytes_of(argument(R"({"tiling": [{"name": "a", "dtype": "u8", "value": 1},
    {"name": "b", "dtype": "i64", "value": -2}, {"name": "c", "dtype": "i16", "value": [3, 4, 5]},
    {"name": "d", "dtype": "f32", "value": 0.5}]})")
                                         .data);
  ASSERT_EQ(bytes.size(), sizeof(Fields));
  Fields fields{};
  std::memcpy(&fields, bytes.data(), sizeof fields);
  EXPECT_EQ(std::tuple(fields.a, fields.b, fields.c[2], fields.d), std::tuple(1, -2, 5, 0.5F));
  EXPECT_THAT(refusal_of_argument(R"({"tiling": [{"name": "a; int b", "dtype": "u8", "value": 1}]})"),
              HasSubstr("not a C++ identifier"));
}

TEST_F(CaseTest, DamageIsRefusedOrReadable) {
  std::mt19937 random(3);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    try {
      const std::string text = test::mutated(kFullCase, random);
      const Case given = read_case(JsonNode::parse(text, "case.json"), folder_.path() / "case.json");
      for (const ExpectedOutput& output : given.outputs)
        ASSERT_EQ(load(output.data).data.size(), output.data.type.bytes());
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::StartsWith("case.json: "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 1500);
}

TEST_F(CaseTest, FlagsMeanWhatTheirJsonMeans) {
  const std::string bin = folder_.path() / "x.bin";
  const std::vector<std::pair<std::string, std::string>> twins{
      {"x=" + (folder_.path() / "x.npy").string(), R"({"name": "x", "file": "x.npy"})"},
      {"f32[3,1]:" + bin, R"({"file": "x.bin", "dtype": "f32", "shape": [3, 1]})"},
      {"half:" + bin, R"({"file": "x.bin", "dtype": "half"})"},
      {"y=half[2,4]", R"({"name": "y", "dtype": "half", "shape": [2, 4]})"},
      {"i32[4]:uniform:-9,9,7", R"({"dtype": "i32", "shape": [4], "uniform": [-9, 9], "seed": 7})"},
      {"i32[4]:ramp", R"({"dtype": "i32", "values": [0, 1, 2, 3]})"},
      {"f32[2]:fill:-1.5", R"({"dtype": "f32", "values": [-1.5, -1.5]})"},
      {"n=uint64:18446744073709551615", R"({"name": "n", "dtype": "u64", "value": 18446744073709551615})"},
      {"absent", R"({"absent": true})"},
      {"workspace:4096", R"({"workspace": 4096})"},
      {"tiling:on=bool:true,dims=i64:2:3", R"({"tiling": [{"name": "on", "dtype": "bool", "value": true},
                                                          {"name": "dims", "dtype": "i64", "value": [2, 3]}]})"}};
  for (const auto& [flag, json] : twins) {
    Case given;
    add_argument_flag(flag, given);
    const Argument& from_flag = given.arguments.at(0);
    const Argument from_json = argument(json);
    EXPECT_EQ(std::tie(from_flag.kind, from_flag.name, from_flag.data.type),
              std::tie(from_json.kind, from_json.name, from_json.data.type))
        << flag;
    ASSERT_EQ(from_flag.data.has_data(), from_json.data.has_data()) << flag;
    if (!from_flag.data.has_data()) continue;
    EXPECT_EQ(bytes_of(from_flag.data), bytes_of(from_json.data)) << flag;
  }
  Case given;
  EXPECT_THAT(refusal_of([&] { add_argument_flag("x=7", given); }), HasSubstr("--arg x=7: expected FILE.npy"));
}

op::Plan plan_scale(const op::Call& call) {
  const op::Input& x = call.input("x");
  call.optional_input("bias");
  op::Plan plan;
  plan.source = "scale.cpp";
  plan.defines = {"PORT"};
  plan.blocks = call.platform().cores;
  plan.set_tiling(static_cast<float>(call.number("factor", 1) * x.at<float>(1)));
  plan.outputs = {{"y", x.dtype, x.shape}};
  plan.arguments = {"x", "bias", "y", op::kWorkspace, op::kTiling};
  return plan;
}

class OperatorTest : public CaseTest {
 protected:
  Case plan(const std::string& keys, const std::string& inputs = R"("x": {"file": "x.npy"})") const {
    const std::vector<op::Operator> operators{{"scale", "910b", {"910b"}, {"whole"}, plan_scale}};
    Case given = read(R"({"format": 1, "operator": "scale", "inputs": {)" + inputs + "}, " + keys + "}");
    plan_operator(given, operators, "kernels");
    return given;
  }

  std::string refusal_of_plan(const std::string& keys) const {
    return refusal_of([&] { plan(keys); });
  }
};

TEST_F(OperatorTest, BecomesTheKernelForm) {
  const Case given = plan(R"("cores": 3, "defines": ["MINE"], "attributes": {"factor": 4})");
  EXPECT_EQ(given.chip->name, "910b");
  EXPECT_EQ(given.blocks, 3);
  EXPECT_THAT(given.defines, ElementsAre("PORT", "MINE"));
  EXPECT_EQ(given.arguments.at(1).kind, Kind::Absent);
  EXPECT_EQ(given.arguments.at(2).data.type.text(), "float32[2, 3]");
  EXPECT_EQ(bytes_of(given.arguments.at(4).data), raw_bytes<float>({8}));
}

TEST_F(OperatorTest, RefusesByName) {
  EXPECT_THAT(refusal_of_plan(R"("attributes": {"factr": 4})"), HasSubstr("unknown attribute `factr`"));
  EXPECT_THAT(refusal_of_plan(R"("attributes": {"factor": "4"})"), HasSubstr("`factor` must be a number"));
  EXPECT_THAT(refusal_of_plan(R"("chip": "950")"), HasSubstr("runs on 910b, not on 950"));
  EXPECT_THAT(refusal_of_plan(R"("cores": 500)"), HasSubstr("cores, not 500"));
  EXPECT_THAT(refusal_of_plan(R"("strategy": "split")"), HasSubstr("unknown strategy `split`"));
  EXPECT_THAT(refusal_of_plan(R"("outputs": {"z": {"file": "x.npy"}})"), HasSubstr("unknown output `z`"));
  EXPECT_THAT(refusal_of_plan(R"("outputs": {"y": {"file": "x.bin", "dtype": "f32"}})"),
              HasSubstr("expects float32[3], but the operator gives float32[2, 3]"));
  EXPECT_THAT(refusal_of([&] { plan(R"("notes": 0)", ""); }), HasSubstr("input `x` is missing"));
  EXPECT_THAT(refusal_of([&] { plan(R"("notes": 0)", R"("x": {"file": "x.npy"}, "bais": {"file": "x.npy"})"); }),
              HasSubstr("unknown input `bais`"));
}

}  // namespace
}  // namespace ascsim::tool
