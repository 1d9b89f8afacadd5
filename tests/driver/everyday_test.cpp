// What users meet besides the kernel: other encodings, a full disk, their own prints, and a debugger.
#include <boost/algorithm/string/replace.hpp>

#include "tests/driver/kernels.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kMuls = "Muls(tile, tile, factor, 64);";

using EverydayTest = ScaleTest;

std::string with_after_muls(const std::string& text) { return replaced(kScale, kMuls, std::string(kMuls) + text); }

TEST_F(EverydayTest, AnyEncodingAndPathReadsTheSameInEveryOutput) {
  const auto with_crlf = [](const std::string& text) { return boost::replace_all_copy(text, "\n", "\r\n"); };
  const std::string line = std::to_string(line_of(kScale, kMuls));
  const std::string quoted = std::string(kMuls) + " // 乘法";
  add_case("算子 1/case", scale_case(kRace));
  for (const std::string& source :
       {"\xef\xbb\xbf" + with_crlf(with_after_muls(" // 乘法")), with_crlf(with_after_muls(" // \xb3\xcb\xb7\xa8"))}) {
    write("算子 1/scale.cpp", source);
    const CommandResult result =
        run({"算子 1/case", "--vcd", "波 形.vcd", "--html", "页 面.html", "--profile", "表 格"});
    ASSERT_EQ(result.exit_code, 1) << result;
    EXPECT_THAT(result.out, AllOf(HasSubstr("算子 1/scale.cpp:" + line), HasSubstr(quoted + "\n")));
    EXPECT_THAT(read("表 格/code_exe.csv"), AllOf(HasSubstr("算子 1/scale.cpp:" + line), HasSubstr(quoted + '"')));
    EXPECT_THAT(read("页 面.html"), HasSubstr("乘法"));
    EXPECT_THAT(read("波 形.vcd"), HasSubstr("s" + line + "\\040of\\040scale.cpp"));
    EXPECT_THAT(read("波 形.gtkw"), HasSubstr("波 形.vcd"));
  }
}

TEST_F(EverydayTest, AGbkCommentThatWouldSwallowCodeIsRefused) {
  // In GBK, 0x9c and a backslash are one character.
  write("trap.cpp", "// \x9c\\\r\n\r\n// 中\\\nint commented_out;\nint a;  // \x9c\\\r\nint b;\r\n");
  const CommandResult result = ascsim({"cc", "trap.cpp", "-o", "trap.ask", "--no-sources"});
  EXPECT_EQ(result.exit_code, 2) << result;
  EXPECT_THAT(result.err, HasSubstr("trap.cpp:5: this comment ends in a GBK character"));
}

TEST_F(EverydayTest, PrintsAndDumpsKeepOutOfAReportOnStandardOutput) {
  write("scale.cpp", with_after_muls(R"(AscendC::printf("block %d\n", GetBlockIdx()); DumpTensor(tile, 7, 2);)"));
  add_case("case", scale_case(kNone));
  const auto prints = AllOf(HasSubstr("block 0\n"), HasSubstr("block 1\n"), HasSubstr("desc=7"),
                            HasSubstr("[0.000000, 2.000000]"), HasSubstr("[128.000000, 130.000000]"));
  const CommandResult plain = ascsim({"run", "case"});
  EXPECT_EQ(plain.exit_code, 0) << plain;
  EXPECT_THAT(plain.out, prints);
  const CommandResult piped = ascsim({"run", "case", "--json", "-"});
  EXPECT_TRUE(nlohmann::json::accept(piped.out)) << piped;
  EXPECT_THAT(piped.err, prints);
}

TEST_F(EverydayTest, AFullDiskIsNamedAsTheCause) {
  const CommandResult printing = shell(R"("$ascsim" explain >/dev/full)");
  EXPECT_EQ(printing.exit_code, 2);
  EXPECT_THAT(printing.err, HasSubstr("cannot write to standard output"));

  // The real compiler, with its output sent to a full device.
  write("clang", "#!/bin/sh\nexec clang++ \"$@\" -o - >/dev/full\n");
  const CommandResult compiling = shell(R"(chmod +x clang; ASCSIM_CLANG=./clang "$ascsim" cc scale.cpp -o scale.ask)");
  EXPECT_EQ(compiling.exit_code, 2);
  EXPECT_THAT(compiling.err, AllOf(HasSubstr("No space left on device"), Not(HasSubstr("does not compile"))));
  EXPECT_FALSE(has("scale.ask"));
}

// The recipes of docs/fix-a-race.md.
TEST_F(EverydayTest, GdbStopsInAChosenBlockAndShowsItsData) {
  if (shell("gdb -nx -batch -ex run /bin/true").exit_code != 0) GTEST_SKIP() << "gdb cannot trace a process here";
  add_case("case", scale_case(kNone));
  const std::string place = "scale.cpp:" + std::to_string(line_of(kScale, "DataCopy(out"));
  write("commands", "set breakpoint pending on\nbreak " + place + R"( if (long)'ascsim::abi::running_core' == 1
    run
    print *(float*)tile.address_.bufferAddr.start.address@2
    print *(float*)in.address_@2
    backtrace 1
    delete
    continue)");
  const CommandResult result = shell(R"(gdb -nx -batch -x commands --args "$ascsim" run case)");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("$1 = {128, 130}"), HasSubstr("$2 = {64, 65}"), HasSubstr("#0  scale ("),
                                HasSubstr(place), HasSubstr("PASSED")));
}

}  // namespace
}  // namespace ascsim::test
