#include "compile/rewrite/rewrite.h"

#include <gmock/gmock.h>

#include <random>

#include "base/input_error.h"
#include "compile/compiler.h"

namespace ascsim::tool::rewrite {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Rewritten rewritten(std::string_view text) {
  Source source(text);
  return apply_passes(source, "e");
}

std::string launch(const std::string& kernel, const std::string& configuration) {
  return " ::ascsim::rewritten::Launcher(\"" + kernel + "\", [&](auto&... ascsim_values) { " + kernel +
         "(ascsim_values...); }).configure(" + configuration + ")";
}

const std::vector<std::string> kLookalikes = {
    R"x(s = "k<<<1>>>(\"x\")";)x",
    "s = R\"x(k<<<1>>>()\" \n# 1 \"a\"\n __ascsim_global__)x\";",
    "c = '\"'; d = '\\''; n = 1'000; t = \"<<<\";",
    "friend S& operator<<<T>(S&, A<B<C<T>>>);",
    "friend S& operator<< <T>(S&, T);",
    "f<A<B<int>>>(x);",
    "\n#pragma message k<<<1>>>(\n",
    "x = a << b < c;",
};

TEST(Rewrite, LeavesLookalikesAlone) {
  for (const std::string& text : kLookalikes) EXPECT_EQ(rewritten(text).text, text);
}

TEST(Rewrite, FindsEachLaunchAmongRandomNeighboursAndKeepsItsLines) {
  const std::vector<std::string> kernels = {"k",          "::k",      "a::b::k",       "k<half>",
                                            "k<A<B<T>>>", "k<(1>2)>", "k<1 << 4, N>",  "S<T>::template k<1>",
                                            "(*pointer)", "table[i]", "object->member"};
  const std::vector<std::string> configurations = {"8, 0", "n,\n nullptr,\n s", "n >> 1, f(a, b), s",
                                                   "g<A<B<int>>>(2), 0, s", "a < b ? 1 : 2, 0, Size<8>"};
  const std::vector<std::string> leads = {"", "return ", "if (x) ", "else ", "case 1: ", "{} "};
  std::mt19937 random(1);
  const auto any = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
  for (int round = 0; round < 500; ++round) {
    std::string text;
    std::string expected;
    for (int statement = 0; statement < 4; ++statement) {
      const std::string before = any(kLookalikes) + any(leads);
      const std::string kernel = any(kernels);
      const std::string configuration = any(configurations);
      text.append(before).append(kernel).append("<<<").append(configuration).append(">>>(x,\n y);");
      expected.append(before).append(launch(kernel, configuration)).append("(x,\n y);");
    }
    ASSERT_EQ(rewritten(text).text, expected) << text;
  }
}

TEST(Rewrite, AnyTokensAreRefusedOrKeepTheirLineCount) {
  const std::vector<std::string> tokens = {"<<<",
                                           ">>>(",
                                           "<",
                                           ">",
                                           "(",
                                           ")",
                                           "[",
                                           "]",
                                           "{",
                                           "}",
                                           ";",
                                           ",",
                                           "::",
                                           "=",
                                           "\n",
                                           " k ",
                                           " void ",
                                           "\"",
                                           " template ",
                                           " struct ",
                                           " extern ",
                                           " __ascsim_global__ ",
                                           " __ascsim_ubuf__ ",
                                           "R\"(",
                                           ")\"",
                                           "\n# 7 \"f\"\n"};
  std::mt19937 random(2);
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text = "{";
    for (unsigned count = random() % 24; count > 0; --count) text += tokens[random() % tokens.size()];
    try {
      const std::string result = rewritten(text).text;
      ASSERT_EQ(std::count(result.begin(), result.end(), '\n'), std::count(text.begin(), text.end(), '\n')) << text;
      ++accepted;
    } catch (const InputError&) {
    } catch (const UnsupportedSource&) {
    }
  }
  EXPECT_GT(accepted, 2500);
}

TEST(Rewrite, MovesALaunchBoundIntoTheBodyAndKeepsItsLines) {
  EXPECT_EQ(rewritten("__ascsim_launch_bounds__(N*2) void f() {}").text,
            " void f() { ::ascsim::declare_launch_bound(N*2);}");
  EXPECT_EQ(rewritten("__ascsim_launch_bounds__(sizeof R\"(\n)\") void f();").text, " \n void f();");
}

TEST(Rewrite, NamesThePlaceOfABrokenLaunch) {
  EXPECT_THAT([] { rewritten("# 40 \"a \\344\\270\\255.asc\" 1\n\nk<<<1, 0>>(x);"); },
              ThrowsMessage<InputError>(HasSubstr("a 中.asc:41: `<<<` has no `>>>`")));
  EXPECT_THAT([] { rewritten("; <<<1, 0>>>(x);"); }, ThrowsMessage<InputError>(HasSubstr("name of a kernel")));
}

TEST(Rewrite, ReadsSignatures) {
  const auto kernels = rewritten(R"(
      __ascsim_global__ void declared(int x);
      namespace a::b { namespace { extern "C" {
      __ascsim_global__ __ascsim_launch_bounds__(64) void k(unsigned char* __restrict x, const P<1, 2> p, unsigned int,
                                                     n::T, float s = f(1, 2), int v[4]) {}
      } } }
      template <class T, int N = (1 > 2)> __ascsim_global__ void t(T* y) {}
      __ascsim_global__ void none(void) {})")
                           .kernels;
  ASSERT_EQ(kernels.size(), 3);
  EXPECT_THAT(kernels[0],
              FieldsAre("a::b::k",
                        ElementsAre(FieldsAre("x", "unsigned char* __restrict"), FieldsAre("p", "const P<1, 2>"),
                                    FieldsAre("", "unsigned int"), FieldsAre("", "n::T"), FieldsAre("s", "float"),
                                    FieldsAre("v", "int[4]")),
                        "e1", ElementsAre(), ""));
  EXPECT_THAT(kernels[1], FieldsAre("t", ElementsAre(FieldsAre("y", "T*")), "", testing::_, testing::_));
  EXPECT_THAT(kernels[2], FieldsAre("none", ElementsAre(), "e3", ElementsAre(), ""));
}

TEST(Rewrite, GivesStorageOnlyToUbArrays) {
  for (const char* other :
       {"void f(__ascsim_ubuf__ float a[4]) {}", "void f() { __ascsim_ubuf__ float* p[2]; }",
        "void f() { typedef __ascsim_ubuf__ float A[2]; }", "struct S { __ascsim_ubuf__ float a[2]; };",
        "void f() { P<__ascsim_ubuf__ float> a[2]; }", "void f() { x = ((__ascsim_ubuf__ T*)p)[2]; }"}) {
    EXPECT_THAT(rewritten(other).text, ::testing::Not(HasSubstr("ascsim"))) << other;
  }
  EXPECT_THAT(rewritten("template <class T> void f() { static __ascsim_ubuf__ T a[2][3]; }").text,
              HasSubstr("auto& a = ::ascsim::rewritten::static_ub_array<"));
  EXPECT_THROW(rewritten("void f() { __ascsim_ubuf__ int a[2] = {1, 2}; }"), InputError);
  EXPECT_THROW(rewritten("__ascsim_ubuf__ int a[2]; struct S { int a; };"), UnsupportedSource);
}

}  // namespace
}  // namespace ascsim::tool::rewrite
