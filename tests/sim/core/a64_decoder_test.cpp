// The words are those that LLVM's assembler gives for the text beside them.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "sim/code/host_instruction.h"

namespace ascsim {
namespace {

constexpr uint32_t kA64Nop = 0xD503201F;

// Ends with `words`, the last of which is the one decoded.
class A64Code {
 public:
  A64Code(std::initializer_list<uint32_t> words) { words_.insert(words_.end(), words); }

  uintptr_t address() const { return reinterpret_cast<uintptr_t>(&words_.back()); }
  HostInstruction decoded() const { return a64::decode(address()); }

 private:
  std::vector<uint32_t> words_ = std::vector<uint32_t>(8, kA64Nop);
};

WorkCounts counts_of(const std::vector<WarpWork>& kinds) {
  WorkCounts counts{};
  for (const WarpWork kind : kinds) ++counts.of(kind);
  return counts;
}

TEST(A64Decoder, KnowsTheWorkOfEachClassAndWhatItDoesToAResult) {
  using enum WarpWork;
  using enum ResultFate;
  struct Row {
    uint32_t word;
    const char* text;
    std::vector<WarpWork> work;
    ResultFate x0 = Unknown;
    ResultFate v0 = Unknown;
  };
  const std::vector<Row> rows = {
      {0x0B020001, "add w1, w0, w2", {Integer}, Read},
      {0x91002021, "add x1, x1, #8", {Integer}},
      {0x91002041, "add x1, x2, #8", {}},
      {0xD10083FF, "sub sp, sp, #32", {}},
      {0xAA1303E0, "mov x0, x19", {}, Overwritten},
      {0x2A0003F3, "mov w19, w0", {}, Read},
      {0x528000E0, "mov w0, #7", {}, Overwritten},
      {0x93407C08, "sxtw x8, w0", {}, Read},
      {0x12001D28, "and w8, w9, #0xff", {}},
      {0x121C0D28, "and w8, w9, #0xf0", {Integer}},
      {0xD37EF528, "lsl x8, x9, #2", {Integer}},
      {0x71000C1F, "cmp w0, #3", {Integer}, Read},
      {0x1A82B020, "csel w0, w1, w2, lt", {Integer}, Overwritten},
      {0x7A401824, "ccmp w1, #0, #4, ne", {Integer}},
      {0x1B037C41, "mul w1, w2, w3", {Integer}},
      {0x9B037C41, "mul x1, x2, x3", {WideMultiply}},
      {0x9B030041, "madd x1, x2, x3, x0", {WideMultiply, Integer}, Read},
      {0x9B237C41, "smull x1, w2, w3", {Integer}},
      {0x9BC37C41, "umulh x1, x2, x3", {WideMultiply}},
      {0x1AC10C00, "sdiv w0, w0, w1", {Divide}, Read},
      {0x9AC30841, "udiv x1, x2, x3", {WideDivide}},
      {0x5AC01041, "clz w1, w2", {Integer}},
      {0x1E222820, "fadd s0, s1, s2", {Simple}, Unknown, Overwritten},
      {0x1F030041, "fmadd s1, s2, s3, s0", {Simple}, Unknown, Read},
      {0x1E201841, "fdiv s1, s2, s0", {Special}, Unknown, Read},
      {0x1E61C041, "fsqrt d1, d2", {Special}},
      {0x1E204008, "fmov s8, s0", {}, Unknown, Read},
      {0x1E270000, "fmov s0, w0", {}, Read, Overwritten},
      {0x1E2E1000, "fmov s0, #1.0", {}, Unknown, Overwritten},
      {0x1E202028, "fcmp s1, #0.0", {Simple}},
      {0x1E380000, "fcvtzs w0, s0", {Integer}, Overwritten, Read},
      {0x1E220020, "scvtf s0, w1", {Simple}, Unknown, Overwritten},
      {0x2F00E400, "movi d0, #0", {}, Unknown, Overwritten},
      {0x4EA01C08, "mov v8.16b, v0.16b", {}, Unknown, Read},
      {0xB9400260, "ldr w0, [x19]", {}, Overwritten},
      {0xB9800660, "ldrsw x0, [x19, #4]", {}, Overwritten},
      {0xBC607820, "ldr s0, [x1, x0, lsl #2]", {}, Read, Overwritten},
      {0xB9000260, "str w0, [x19]", {}, Read},
      {0x3D800260, "str q0, [x19]", {}, Unknown, Read},
      {0xB8404441, "ldr w1, [x2], #4", {Integer}},
      {0xA9BF03E1, "stp x1, x0, [sp, #-16]!", {}, Read},
      {0xA8C17BFD, "ldp x29, x30, [sp], #16", {}},
      {kA64Nop, "nop", {}},
      {0x54FFFFC1, "b.ne .-8", {Simple}},
      {0x34000200, "cbz w0, .+64", {Integer, Simple}, Read},
  };
  for (const Row& row : rows) {
    const HostInstruction decoded = A64Code{row.word}.decoded();
    EXPECT_EQ(decoded.work, counts_of(row.work)) << row.text;
    EXPECT_EQ(decoded.integer_result, row.x0) << row.text;
    EXPECT_EQ(decoded.float_result, row.v0) << row.text;
  }
}

TEST(A64Decoder, TakesWhatIsMadeInTwoStepsAsOne) {
  EXPECT_EQ((A64Code{0x9AC30841, 0x9B038824}.decoded().work), counts_of({})) << "udiv x1, x2, x3; msub x4, x1, x3, x2";
  EXPECT_EQ((A64Code{0x90000000, 0x91004000}.decoded().work), counts_of({})) << "adrp x0, .; add x0, x0, #16";
  EXPECT_EQ((A64Code{0x52800189, 0x9B097C41}.decoded().work), counts_of({WarpWork::Integer}))
      << "mov w9, #12; mul x1, x2, x9";
}

TEST(A64Decoder, FollowsTheFlow) {
  using enum CodeFlow;
  struct Row {
    uint32_t word;
    const char* text;
    CodeFlow flow;
    int64_t distance = 0;
  };
  for (const Row& row :
       {Row{0x54FFFFC1, "b.ne .-8", Branch, -8}, Row{0x34000200, "cbz w0, .+64", Branch, 64},
        Row{0xB7478001, "tbnz x1, #40, .-4096", Branch, -4096}, Row{0x14040000, "b .+0x100000", Jump, 0x100000},
        Row{0xD61F0100, "br x8", Jump}, Row{0x94000002, "bl .+8", Call}, Row{0xD63F0100, "blr x8", Call},
        Row{0xD65F03C0, "ret", Return}, Row{0xD4200020, "brk #1", End}, Row{0, "udf #0", End}}) {
    const A64Code code{row.word};
    EXPECT_EQ(code.decoded().flow, row.flow) << row.text;
    EXPECT_EQ(code.decoded().target, row.distance == 0 ? 0 : code.address() + row.distance) << row.text;
  }
}

TEST(A64Decoder, LooksThroughALinkersStub) {
  struct alignas(4096) Page {
    // bl .+8; nop; adrp x16, .; ldr x17, [x16, #24]; br x17
    std::array<uint32_t, 6> code{0x94000002, kA64Nop, 0x90000010, 0xF9400E11, 0xD61F0220};
    uintptr_t slot = 0x1234;
  };
  static Page page;
  const auto call = reinterpret_cast<uintptr_t>(&page);
  EXPECT_EQ(a64::function_called_at(call), 0x1234);
  page.code[2] = kA64Nop;
  EXPECT_EQ(a64::function_called_at(call), call + 8);
}

}  // namespace
}  // namespace ascsim
