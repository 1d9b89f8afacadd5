#include "compile/rewrite/library_code.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "compile/clang.h"
#include "compile/preprocessor.h"
#include "compile/resources.h"
#include "compile/rewrite/rewrite.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool::rewrite {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string trimmed(const std::string& library, const std::string& user) {
  return without_unused_library_code(fmt::format("# 1 \"lib.h\" 3\n{}\n# 1 \"user.cpp\"\n{}", library, user), {});
}

TEST(LibraryCode, GoesUnlessRemainingCodeNamesIt) {
  const std::string library = R"(namespace n {
enum class Op { spare, wanted };
template <class T> struct Helper { static constexpr Op kOp = Op::spare; };
template <class T> auto wanted(T) -> Helper<T> { return {}; }
template <class T> struct OnlyForSpare {};
template <class T> void spare(OnlyForSpare<T>) {}
})";
  const std::string unit = trimmed(library, "inline void users_own() { wanted(1); }");
  for (const char* kept : {"struct Helper", "auto wanted", "users_own"}) EXPECT_THAT(unit, HasSubstr(kept));
  for (const char* dropped : {"void spare", "OnlyForSpare"}) EXPECT_THAT(unit, Not(HasSubstr(dropped)));
  EXPECT_EQ(std::count(unit.begin(), unit.end(), '\n'), 9);
}

TEST(LibraryCode, StaysIfItActsWithoutBeingNamed) {
  for (const std::string library : {
           "static Init once(1);",
           "inline const Init once(1);",
           "Init once;",
           "int exported() { return 1; }",
           "__attribute__((constructor)) inline void early() {}",
           "struct Registrar { static inline int done = enrol(); };",
           "template <class T> bool operator<(A<T>, A<T>) { return true; }",
           "template <class T> struct tuple_size;",
           "template <class T> auto begin(T& t) { return t.first(); }",
           "enum Colour { kRed };",
           "typedef struct Tag { int a; } Plain;",
           "struct Tag { int a; } variable;",
           "inline A::A() : first{1}, second{2} {}",
           "template <int N, bool = N < 2> void odd() {} template <class T> B<T> next() {}",
           "inline void unrolled() {\n#pragma unroll\nfor (;;) {} }",
       }) {
    EXPECT_THAT(trimmed(library, ""), HasSubstr(library));
  }
}

const std::vector<std::string> kStatements = {
    "Add(x, x, x, 64);",
    "x = x + x;",
    "Exp<float>(x, x, 64);",
    "Cast(h, x, RoundMode::CAST_RINT, 64);",
    "Sigmoid(x, x, 64);",
    "ReduceSum(x, x, x, 64);",
    "Duplicate(h, half(1.5f) * half(2), 64);",
    "DataCopyPad(x, g, DataCopyExtParams{1, 4, 0, 0, 0}, DataCopyPadExtParams<float>{});",
    "{ TPipe pipe; TQue<TPosition::VECIN, 1> q; pipe.InitBuffer(q, 1, 64); q.EnQue(q.AllocTensor<float>()); }",
    "{ Reg::RegTensor<float> r; auto all = Reg::CreateMask<float>(); Reg::Max(r, r, r, all); }",
    "x.SetValue(0, Simt::Floor(g.GetValue(0)) + sqrtf(x(1)));",
    "SetFlag<HardEvent::V_S>(EVENT_ID0);",
    "{ std::vector<int> v{3, 1, 2}; std::sort(v.begin(), v.end()); for (int i : v) x(i) = 1; }",
    "{ auto [a, b] = std::make_pair(1, 2.0f); x(a) = b; }",
    "{ auto [a, b, c] = std::tuple(1, 2, 3); x(a) = b + c; }",
    "{ std::vector<float> a(2), b(3); std::swap(a, b); x(0) = a == b; }",
    "for (int i : {1, 2}) x(i) = std::max(i, 0);",
};

// The reference is clang on the whole unit.
TEST(LibraryCode, RandomFunctionsCompileToTheSameIrWithoutIt) {
  const test::ScratchFolder folder;
  const CompileOptions options{.chip = find_chip("950")};
  const std::string headers = Preprocessor(options, folder.path(), {})
                                  .run(folder.write("k.cpp",
                                                    "#include <algorithm>\n#include <tuple>\n#include <vector>\n"
                                                    "#include \"kernel_operator.h\"\nusing namespace AscendC;\n"),
                                       std::nullopt)
                                  .value_or("");
  const auto ir_of = [&](const std::string& unit) {
    Arguments arguments = building_arguments();
    arguments.insert(arguments.end(), {"-g0", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                                       folder.write("unit.ii", unit), "-o", folder.path() / "unit.ll"});
    const ClangResult result = run_clang(arguments);
    EXPECT_TRUE(result.succeeded) << result.diagnostics;
    return folder.read("unit.ll");
  };
  std::vector<std::string> statements = kStatements;
  std::shuffle(statements.begin(), statements.end(), std::mt19937(1));
  constexpr size_t kUnits = 3;
  for (size_t first = 0; first < kUnits; ++first) {
    std::string body;
    for (size_t i = first; i < statements.size(); i += kUnits) body += statements[i] + '\n';
    std::string text = headers + "void f(LocalTensor<float> x, LocalTensor<half> h, GlobalTensor<float> g) {\n";
    text.append(body).append("}\n");
    Source source(text);
    const std::string whole = apply_passes(source, "entry").text;
    const std::string lean = without_unused_library_code(whole, header_folders());
    EXPECT_LT(lean.size(), whole.size() * 3 / 4);
    EXPECT_TRUE(ir_of(lean) == ir_of(whole)) << body;
  }
}

}  // namespace
}  // namespace ascsim::tool::rewrite
