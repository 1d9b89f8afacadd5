// What depends on the version of clang, under the oldest that is supported and the newest in Debian.
#include <gmock/gmock.h>

#include <cstdlib>
#include <string>

#include "compile/clang.h"
#include "compile/diagnostics.h"
#include "operators/host/gcc_leniency.h"
#include "tests/support/command_line.h"

namespace ascsim::tool {
namespace {

using test::CommandResult;
using test::Workspace;
using ::testing::HasSubstr;

void with_clang(const std::string& version, void (*check)()) {
  const std::string command = "clang++-" + version;
  if (Workspace().shell("command -v " + command).exit_code != 0) GTEST_SKIP() << command << " is not installed";
  setenv("ASCSIM_CLANG", command.c_str(), 1);
  check();
  unsetenv("ASCSIM_CLANG");
}

#define TEST_EACH_CLANG(name)                       \
  void name();                                      \
  TEST(Clang, name##14) { with_clang("14", name); } \
  TEST(Clang, name##22) { with_clang("22", name); } \
  void name()

// A half has no 2049, so the first two lines show which type the conditional has.
constexpr std::string_view kNeedsRepairs = R"(#include <cstdio>
#include "kernel_operator.h"
using namespace AscendC;
namespace GroupBarrier { constexpr int kOwn = 7; }
constexpr int THREE = 30;
namespace AscendC { namespace MicroAPI { constexpr int kReopened = 1; } }
static_assert(AscendC::Reg::kReopened == MicroAPI::kReopened);
template <class T> float pick(bool first, T value) { return first ? value : 2049; }
template <class T> struct Op {
  static constexpr ErfConfig kConfig = {ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};
  static void run(LocalTensor<T> x) { Erf<T, false, kConfig>(x, x, 8); }
};
auto* erf_of_floats = Op<float>::run;
void (*by_address)(const LocalTensor<float>&, const LocalTensor<float>&, uint32_t) = Sinh<float, false>;
static_assert(std::is_same_v<__bf16, bfloat16_t>);
int main(int count, char**) {
  std::printf("%g %g %g ", pick(false, half(1)), pick(false, int8_t{1}), pick(true, half(1.5)));
  std::printf("%g ", count > 5 ? half(1) : count > 4 ? half(2) : 2049.0f);
  volatile half kept[2];
  kept[0] = half(3);
  kept[1] = kept[0];
  kept[1] += 1;
  const half sum = kept[0] + kept[1];
  std::printf("%g %u %d %d.", float(sum), FOUR + AscendC::TWO, THREE, GroupBarrier::kOwn);
})";

TEST_EACH_CLANG(RepairsKeepTheMeaningWith) {
  const Workspace folder;
  const CommandResult result = folder.run({folder.write("main.cpp", kNeedsRepairs), "--chip", "950"});
  EXPECT_THAT(result.out, HasSubstr("2048 2049 1.5 2049 7 6 30 7.")) << result;
}

TEST_EACH_CLANG(KernelsOfEveryKindGiveTheirValuesAndRacesWith) {
  const std::string source = ASCSIM_TEST_PROGRAMS "/every_kind.asc";
  const CommandResult result = Workspace().run({source});
  ASSERT_THAT(result.codes(), ::testing::ElementsAre("pipe-race", "vf-race", "simt-race")) << result;
  EXPECT_THAT(result.out, HasSubstr("2;3;4;"));
  for (const auto& finding : result.report["findings"]) {
    const std::string line = finding["second"]["stack"][0]["text"];
    EXPECT_THAT(line, ::testing::EndsWith("// " + finding["code"].get<std::string>()));
  }
}

TEST_EACH_CLANG(AKeyBecomesAConstantWith) {
  const Workspace in;
  in.write("k.cpp", R"(#include "kernel_operator.h"
__global__ void k() { if constexpr (TILING_KEY_IS(4)) AscendC::printf("four"); })");
  EXPECT_THAT(in.run({"k.cpp", "--tiling-key", "4"}).out, HasSubstr("four"));
}

TEST_EACH_CLANG(MessagesAreUnderstoodWith) {
  struct Sample {
    const char* source;
    Topic topic;
    const char* quoted;
  };
  const Workspace in;
  for (const Sample& sample : {
           Sample{"#include \"a/b.h\"", Topic::MissingHeader, "a/b.h"},
           Sample{"int a = b;", Topic::MissingName, "b"},
           Sample{"B a;", Topic::MissingName, "B"},
           Sample{"namespace AscendC {} int a = AscendC::b;", Topic::MissingName, "b"},
           Sample{"void f(int); void f(int, int); void g() { f(); }", Topic::NoMatchingCall, "f"},
           Sample{"int a = 1, a = 2;", Topic::Redefinition, "a"},
           Sample{"namespace n { int a; } using namespace n; int a, b = a;", Topic::AmbiguousName, "a"},
       }) {
    const std::string file = in.write("a:b.cpp", std::string("\n") + sample.source);
    const auto errors = read_diagnostics(run_clang({"-fsyntax-only", file}).diagnostics, Diagnostic::Level::Error);
    ASSERT_EQ(errors.size(), 1) << sample.source;
    EXPECT_TRUE(errors[0].message.is(sample.topic)) << errors[0].message.text;
    EXPECT_EQ(errors[0].message.quoted(), sample.quoted);
    EXPECT_EQ(errors[0].message.file, file);
    EXPECT_EQ(errors[0].message.line, 2);
  }
  const auto tells = [&](const char* source, const char* option, Topic topic) {
    const Arguments arguments = {"-shared", in.write("a.cpp", source), option, "-o", in.path() / "a.so"};
    return tells_of(run_clang(arguments).diagnostics, topic);
  };
  EXPECT_TRUE(tells("auto a = __DATE__;", "-Wdate-time", Topic::ReadsClock));
  EXPECT_FALSE(tells("auto a = __FILE__;", "-Wdate-time", Topic::ReadsClock));
  EXPECT_TRUE(tells("#include <gtest/gtest.h>", "-nostdinc", Topic::MissingGoogleTest));
  EXPECT_TRUE(tells("", "-lgmock_absent", Topic::MissingGoogleMock));
  EXPECT_TRUE(tells("#define TILING_KEY_VAR a.b\n#if TILING_KEY_VAR\n#endif", "-w", Topic::KeyIsNoConstant));
}

TEST_EACH_CLANG(HostCodeThatGccTakesCompilesWith) {
  const Workspace in;
  const std::string source = in.write("host.cpp", R"(namespace std { struct table { table() = default; int size; }; }
struct Registry { Registry() = default; const std::table none; } all;
template <class T> struct Copy {};
template <class T> struct Rank;
template <class T> struct Rank<Copy<T>> { static constexpr int value = 1; };
template <template <class, int...> class Op, class T> struct Rank<Op<T>> { static constexpr int value = 2; };
static_assert(Rank<Copy<int>>::value == 1);)");
  GccLeniency leniency(in.path());
  leniency.learn_from(run_clang({"-fsyntax-only", "-std=c++17", source}).diagnostics);
  Arguments arguments = leniency.arguments();
  arguments.insert(arguments.end(), {"-fsyntax-only", "-std=c++17", source});
  const ClangResult result = run_clang(arguments);
  EXPECT_TRUE(result.succeeded) << result.diagnostics;
}

TEST(Clang, AnOlderOneIsRefusedByName) {
  const Workspace in;
  const CommandResult result = in.run({in.write("k.cpp", "__global__ void k() {}"), "-D__clang_major__=13"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("needs clang 14 or later"));
}

TEST(Repairs, AnErrorOfTheSourceIsAllThatIsLeft) {
  const Workspace folder;
  const CommandResult result =
      folder.run({folder.write("main.cpp", "#include \"kernel_operator.h\"\nint main() { return TWO + FIFTY; }")});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("undeclared identifier 'FIFTY'"));
  EXPECT_THAT(result.err, ::testing::Not(HasSubstr("'TWO'")));
}

}  // namespace
}  // namespace ascsim::tool
