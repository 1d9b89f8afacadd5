#include <gmock/gmock.h>

#include "operators/tables/case_table.h"
#include "operators/tables/fitting.h"
#include "operators/tables/stated_tensors.h"
#include "tests/operators/system_cases.h"
#include "tests/support/npy_bytes.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

using test::refusal_of;
using testing::HasSubstr;

constexpr const char* kFullTable =
    "testcase_name,op_name,input_shapes,input_dtypes,input_formats,output_shapes,output_dtypes,attributes,"
    "input_data_ranges,precision_tolerances,absolute_precision,is_enabled,soc_series,output_inplace_indexes,"
    "output_shape_unknown_indexes,cores,seed,deterministic\n"
    R"csv("a,""b",op,"(((2,3),(4,)),None,())","('fp16',None,'int64')","('NCHW',)","[[5],[6,7]]","('bf16',)",)csv"
    R"csv("{'k': (1, 2), 's': 'it\'s'}","((-inf,1,nan),None,(0,9))","((0.5,0.25),)",1e-3,FALSE,"('Ascend950',)",)csv"
    R"csv("(None,1)","(0,)",3,7,yes)csv"
    "\n";

CaseTable table_of(const std::string& text) {
  const test::ScratchFolder folder;
  return read_case_table(folder.write("cases.csv", text));
}

SystemCase only_case_of(const std::string& text) {
  const CaseTable table = table_of(text);
  if (!table.bad_rows.empty()) throw InputError(table.bad_rows[0].message);
  return table.cases.at(0);
}

std::string summary_of(const std::vector<StatedArgument>& arguments) {
  std::string text;
  for (const StatedArgument& argument : arguments) {
    text += argument.is_list ? "list(" : "(";
    for (const StatedTensor& tensor : argument.tensors) text += type_text(tensor);
    text += ")";
  }
  return text;
}

void expect_full_row(const SystemCase& call) {
  EXPECT_EQ(call.name + call.operator_name, "a,\"bop");
  ASSERT_EQ(summary_of(call.inputs), "list(float16[2, 3]float16[4])()(int64[])");
  ASSERT_EQ(summary_of(call.outputs), "(bfloat16[5])(bfloat16[6, 7])");
  EXPECT_EQ(literal_text({call.attributes}), R"({'k': (1, 2), 's': 'it\'s'})");
  const StatedTensor& member = call.inputs[0].tensors[1];
  EXPECT_EQ(literal_text({member.range}) + member.format + member.original_format, "[-inf, 1, nan]NCHWNCHW");
  EXPECT_EQ(literal_text({call.inputs[2].tensors[0].range}), "[0, 9]");
  const StatedTensor& first = call.outputs[0].tensors[0];
  const StatedTensor& second = call.outputs[1].tensors[0];
  EXPECT_TRUE((second.tolerance == StatedTolerance{.rtol = 0.5, .atol = 1e-3, .share = 0.25}));
  EXPECT_TRUE(first.has_unknown_shape && !first.in_place_of);
  EXPECT_TRUE((!second.has_unknown_shape && second.in_place_of == InputPlace{0, 1}));
  EXPECT_TRUE(!call.is_enabled && call.cores == 3 && call.seed == 7U && call.is_deterministic);
  EXPECT_TRUE(is_meant_for(call, *find_chip("950")) && !is_meant_for(call, *find_chip("910b")));
}

TEST(Literals, ReadAsPythonDoes) {
  EXPECT_EQ(
      literal_text(parse_literal(" ((3), (4,), [1e-3, -0.0, 0x10], float('-inf'), TRUE, 'a' \"b\", {1: None},) ")),
      "(3, (4,), [0.001, -0.0, 16], -inf, True, 'ab', {'1': None})");
  EXPECT_EQ(literal_text(parse_literal("-9223372036854775808")), "-9223372036854775808");
  EXPECT_EQ(refusal_of([] { parse_literal("(1, 2"); }), "expected `,` or `)` at the end");
  EXPECT_THAT(refusal_of([] { parse_literal(std::string(100, '[')); }), HasSubstr("nest"));
}

TEST(CaseTables, ReadEveryColumnAndWriteItBack) {
  const SystemCase call = only_case_of(kFullTable);
  expect_full_row(call);
  const test::ScratchFolder folder;
  write_case_table(folder.path() / "saved.csv", {&call, 1});
  expect_full_row(only_case_of(folder.read("saved.csv")));
}

TEST(CaseTables, ReadWhatSpreadsheetsSave) {
  std::string utf16 = "\xFF\xFE";
  for (const char16_t unit : std::u16string(u"Input Shapes\tinput_dtypes\ttestcase_name\toutput_dtypes\t"
                                            u"absolute_precision\r\n(2, 3)\tfp32\t\u5c3e\u90e8\tfp32\t0.5\r\n")) {
    utf16 += {static_cast<char>(unit & 0xFF), static_cast<char>(unit >> 8)};
  }
  const std::string header = "testcase_name;input_dtypes;input_shapes;output_dtypes;absolute_precision\r\n";
  for (const std::string& text :
       {utf16, "\xEF\xBB\xBF" + header + ";;;\r\n\u5c3e\u90e8;fp32;((2,3),);fp32;0,5;;\r\n\r\n",
        "sep=;\nMy cases\n" + header + "\xCE\xB2\xB2\xBF;('fp32',);\"[[2,\n3]]\";fp32;5,00E-01"}) {
    const SystemCase call = only_case_of(text);
    EXPECT_EQ(call.name + summary_of(call.inputs), "\u5c3e\u90e8(float32[2, 3])");
    EXPECT_TRUE(call.outputs.empty() && call.guessed_outputs.at(0).tensors.at(0).tolerance.atol == 0.5);
  }
}

TEST(CaseTables, LoseOnlyTheBadRows) {
  const CaseTable table = table_of(
      "testcase_name,input_shapes,input_dtypes\n"
      "a,(4),flaot\nb,\"(4,fp32\nc,(2,3),fp32\n,\"(4,)\",fp32\ne,(-1),fp32\nf,\"((1,),(1,),(1,))\",\"('i8','i8')\"\n");
  ASSERT_EQ(table.cases.size(), 1);
  EXPECT_EQ(table.cases[0].name, "line_5");
  const std::vector<std::string> causes{
      ":2: column `input_dtypes`: `flaot` is no dtype", ":3: column `input_shapes`: its double quotes",
      ":4: the row has 4 cells for 3 columns", ":6: column `input_shapes`: expected a whole number from 0, not -1",
      ":7: column `input_dtypes` has no dtype"};
  ASSERT_EQ(table.bad_rows.size(), causes.size());
  for (size_t i = 0; i < causes.size(); ++i) EXPECT_THAT(table.bad_rows[i].message, HasSubstr("cases.csv" + causes[i]));
  EXPECT_THAT(refusal_of([] { table_of("name,shape\n"); }), HasSubstr("no column `input_shapes`"));
  EXPECT_THAT(refusal_of([] { only_case_of("input_shapes,input_dtypes,ascsim_version\n1,i8,2"); }), HasSubstr("newer"));
}

TEST(CaseTables, RefuseDamageWithAnInputError) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same damage each time
  const test::ScratchFolder folder;
  for (int i = 0; i < 300; ++i) {
    const std::filesystem::path file = folder.write("cases.csv", test::mutated(kFullTable, random));
    EXPECT_NO_THROW(refusal_of([&] { read_case_table(file); }));
  }
}

TEST(CaseTables, AreFoundForOneChip) {
  const test::ScratchFolder folder;
  const std::vector<std::filesystem::path> wanted{folder.write("tests/st/arch35/ttk_kernel_a.csv", kFullTable),
                                                  folder.write("tests/st/mine.csv", kFullTable),
                                                  folder.write("tests/st/ttk_a.csv", kFullTable)};
  folder.write("tests/st/arch22/ttk_kernel_a.csv", kFullTable);
  folder.write("tests/st/calls.csv", "testcase_name,api_name\n");
  EXPECT_EQ(find_case_tables(folder.path(), *find_chip("950")), wanted);
}

OperatorDefinition with_constant_axis() {
  return {.inputs = {test::port("x", {"float16", "float32"}), test::port("axis", {"int64", "int32"}),
                     test::port("gain", {"int8", "uint8"})},
          .attributes = {{.name = "nan", .type = "Float"}}};
}

TEST(Fitting, AConstantInputNeedsNoDtype) {
  for (const char* table :
       {"input_shapes;input_dtypes;attributes\n[[8],[],[1]];('float32','uint8');{'axis': 0}",
        "input_shapes;input_dtypes;attributes\n[[8],[1],[1]];('float32','float32','uint8');{'axis': 0}",
        "stc_inputs;stc_input_dtypes;other_runtime_params;const_input_indexes\n"
        "[[8],[1]];('float32','uint8');{'axis': 0};(1,)"}) {
    SystemCase call = only_case_of(table);
    fit_to_definition(call, with_constant_axis());
    std::vector<std::string> dtypes;
    dtypes.reserve(call.inputs.size());
    for (const StatedArgument& input : call.inputs) dtypes.push_back(input.tensors.at(0).dtype);
    EXPECT_THAT(dtypes, testing::ElementsAre("float32", "int32", "uint8")) << table;
  }
  SystemCase call = only_case_of("input_shapes;input_dtypes;attributes\n[[8],[1],[1]];('float32','int32');{'nan': 0}");
  EXPECT_THROW(fit_to_definition(call, with_constant_axis()), InputError);
}

TEST(Fitting, TakesTheLooserSpellingsOfShippedTables) {
  SystemCase call = only_case_of(
      "input_shapes;input_dtypes;input_ori_shapes;input_data_ranges;manual_input_binaries;attributes\n"
      "[[8],[1],[1]];('float32','int32','uint8');[[-1],[1],[1]];-3,5;{};{'nan_in__': 1.5}");
  fit_to_definition(call, with_constant_axis());
  const StatedTensor& x = call.inputs[0].tensors[0];
  EXPECT_EQ(x.original_shape, Shape{8});
  EXPECT_EQ(literal_text(tuple_of(x.range)), "(-3, 5)");
  EXPECT_EQ(x.given_file, "");
  EXPECT_EQ(literal_text({call.attributes}), "{'nan_in__': 1.5, 'nan': 1.5}");
}

TEST(Fitting, GathersFlatListsAndConstantInputs) {
  const OperatorDefinition definition{
      .inputs = {test::port("a", {"int8"}, test::Presence::List), test::port("b", {"int8"}, test::Presence::List),
                 test::port("axes", {"int64"})},
      .outputs = {test::port("y", {"int8"}), test::port("a", {"int8"}, test::Presence::List)}};
  SystemCase call = only_case_of(
      "input_shapes;input_dtypes;output_shapes;output_dtypes;attributes;output_inplace_indexes\n"
      "[[1],[2],[3],[4],None];i8;[[4],[1],[2]];i8;{'axis': [0, 1]};(3,)");
  fit_to_definition(call, definition);
  EXPECT_EQ(summary_of(call.inputs), "list(int8[1]int8[2])list(int8[3]int8[4])(int64[2])");
  ASSERT_EQ(summary_of(call.outputs), "(int8[4])list(int8[1]int8[2])");
  EXPECT_TRUE((call.outputs[0].tensors[0].in_place_of == InputPlace{1, 1}));
  EXPECT_TRUE((call.outputs[1].tensors[1].in_place_of == InputPlace{0, 1}));
  EXPECT_EQ(input_elements(call), 12);
  call.inputs.resize(1);
  EXPECT_THAT(refusal_of([&] { fit_to_definition(call, test::row_scale()); }), HasSubstr("`x` takes one tensor"));
}

TEST(Fitting, KeepsWhatAnOperatorWithoutOutputsUpdates) {
  SystemCase call =
      only_case_of("input_shapes;input_dtypes;output_shapes;output_dtypes;output_inplace_indexes\n4;i8;4;i8;0");
  fit_to_definition(call, {.inputs = {test::port("x", {"int8"})}});
  EXPECT_EQ(summary_of(call.outputs) + "|" + summary_of(call.updated_inputs), "|(int8[4])");
}

TEST(Fitting, SettlesInferredOutputs) {
  SystemCase call = test::row_scale_case({});
  SystemCase uninferred = call;
  EXPECT_THAT(refusal_of([&] { settle_outputs(uninferred, test::row_scale()); }), HasSubstr("--output y=DTYPE[SHAPE]"));
  call.guessed_outputs[0].tensors[0] = {.dtype = "float32", .shape = {9}, .tolerance = {.rtol = 0.5}};
  call.outputs = {{{{.dtype = "float32", .shape = {2, 3}}}}};
  settle_outputs(call, test::row_scale());
  EXPECT_EQ(summary_of(call.outputs), "(float32[2, 3])");
  EXPECT_EQ(call.outputs[0].tensors[0].tolerance.rtol, 0.5);
}

TEST(CaseFlags, GiveACaseAndAreWrittenBack) {
  const test::ScratchFolder folder;
  const std::string file = folder.write("s.npy", test::npy_bytes("<f2", "(3,)", "abcdef"));
  const SystemCase call = case_of_flags({{"scale=" + file, "x=[2x3]:nchw:-1.5..2,nan", "bias=absent"},
                                         {"gain=2", "sizes=1,2", "mode=max"},
                                         {"y=half[2,3]:rtol=0.5"}},
                                        test::row_scale());
  EXPECT_EQ(call.operator_name + summary_of(call.inputs), "row_scale(float16[2, 3])(float16[3])()");
  EXPECT_EQ(flags_text(call, test::row_scale()),
            "--input 'x=float16[2,3]:NCHW:-1.5..2,nan' --input 'scale=float16[3]:" + file +
                "' --attr gain=2.0 --attr 'sizes=[1, 2]' --attr mode=max --output 'y=float16[2,3]:rtol=0.5'");
}

TEST(CaseFlags, StateWhatATensorWasBeforeItWasRearranged) {
  const std::string stored = "x=float16[2,1,16,16]:FRACTAL_NZ:ND[9,30]";
  const SystemCase call = case_of_flags({{stored, "scale=[30]"}}, test::row_scale());
  const StatedTensor& x = call.inputs[0].tensors.at(0);
  EXPECT_EQ(x.format + " " + x.original_format, "FRACTAL_NZ ND");
  EXPECT_EQ(x.original_shape, (Shape{9, 30}));
  EXPECT_THAT(flags_text(call, test::row_scale()), HasSubstr(stored + "' --input 'scale=float16[30]'"));
}

TEST(CaseFlags, NameWhatIsWrong) {
  const auto refusal = [](const CaseFlags& flags) {
    return refusal_of([&] { case_of_flags(flags, test::row_scale()); });
  };
  EXPECT_EQ(refusal({{"z=[1]"}}), "--input z=[1]: the operator has no input `z`; it has x, scale, bias");
  EXPECT_EQ(refusal({{"x=[1]"}}), "the required input `scale` is missing");
  EXPECT_THAT(refusal({{"x=int8[1]"}}), HasSubstr("`x` takes float16, float32, not int8"));
  EXPECT_THAT(refusal({{"x=fp16[1]", "scale=fp32[1]"}}), HasSubstr("(float16, float16), (float32, float32)"));
  EXPECT_THAT(refusal({{"x=[1]", "x=[2]"}}), HasSubstr("given twice"));
  EXPECT_THAT(refusal({{"x=[1]:2..1"}}), HasSubstr("is empty"));
  EXPECT_THAT(refusal({{}, {"sizes=1.5"}}), HasSubstr("asks for Int, not 1.5"));
}

}  // namespace
}  // namespace ascsim::tool
