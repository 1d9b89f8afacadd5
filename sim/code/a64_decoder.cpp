// Decodes the classes of A64 that a compiler makes of scalar code. The weights were fitted to x86-64 code, so an
// instruction counts as those that x86-64 has for the same job. It is built on every host, so that every host tests it.
#include <cstdint>
#include <cstring>
#include <optional>

#include "sim/code/host_instruction.h"
#include "sim/code/loaded_binary.h"

namespace ascsim::a64 {
namespace {

constexpr uintptr_t kWordBytes = 4;
// The stack pointer or zero, by the instruction.
constexpr uint32_t kSpOrZero = 31;

class CodeWord {
 public:
  explicit CodeWord(uintptr_t address) : address_(address) {
    std::memcpy(&bits_, reinterpret_cast<const void*>(address), sizeof bits_);
  }

  uint32_t field(int high, int low) const { return bits_ >> low & ((2U << (high - low)) - 1); }
  int64_t signed_field(int high, int low) const {
    return static_cast<int32_t>(bits_ << (31 - high)) >> (31 - high + low);
  }
  bool bit(int index) const { return field(index, index) != 0; }
  bool matches(uint32_t mask, uint32_t value) const { return (bits_ & mask) == value; }

  // The registers, by the names that the architecture gives their fields.
  uint32_t rd() const { return field(4, 0); }
  uint32_t rn() const { return field(9, 5); }
  uint32_t ra() const { return field(14, 10); }
  uint32_t rm() const { return field(20, 16); }
  bool is_wide() const { return bit(31); }

  bool is_adrp() const { return matches(0x9F000000, 0x90000000); }
  bool is_move_of_constant() const { return field(28, 23) == 0b100101; }
  bool is_division() const { return matches(0x7FE0F800, 0x1AC00800); }
  bool is_call() const { return field(31, 26) == 0b100101; }

  uintptr_t address() const { return address_; }
  uintptr_t relative_address(int high, int low) const { return address_ + signed_field(high, low) * kWordBytes; }
  uintptr_t page_of_adrp() const {
    return (address_ & ~uintptr_t{0xFFF}) + (signed_field(23, 5) * 4 + field(30, 29)) * 4096;
  }

  // Whether an instruction of that kind, shortly before this one, has written the register.
  bool follows(bool (CodeWord::*is_kind)() const, uint32_t written) const {
    constexpr uintptr_t kMostWordsBack = 6;
    for (uintptr_t back = 1; back <= kMostWordsBack; ++back) {
      const CodeWord earlier(address_ - back * kWordBytes);
      if (earlier.is_call()) return false;
      if (earlier.rd() == written) return (earlier.*is_kind)();
    }
    return false;
  }

 private:
  uintptr_t address_;
  uint32_t bits_ = 0;
};

enum class Bank : uint8_t { Integer, Float };

class Decoder {
 public:
  explicit Decoder(uintptr_t address) : word_(address) { decoded_.next = address + kWordBytes; }

  HostInstruction decode() {
    if (word_.field(28, 26) == 0b100) {
      with_immediate();
    } else if (word_.field(28, 26) == 0b101) {
      branch_or_system();
    } else if (word_.bit(27) && !word_.bit(25)) {
      load_or_store();
    } else if (word_.field(27, 25) == 0b101) {
      with_registers();
    } else if (word_.field(27, 25) == 0b111) {
      word_.bit(28) && !word_.bit(30) ? scalar_float() : vector();
    } else {
      decoded_.flow = CodeFlow::End;
    }
    return decoded_;
  }

 private:
  // A call's result is in register 0 of its bank.
  ResultFate& fate_in(Bank bank) { return bank == Bank::Integer ? decoded_.integer_result : decoded_.float_result; }
  void reads(uint32_t number, Bank bank = Bank::Integer) {
    if (number == 0) fate_in(bank) = ResultFate::Read;
  }
  void writes(uint32_t number, Bank bank = Bank::Integer) {
    if (number == 0 && fate_in(bank) != ResultFate::Read) fate_in(bank) = ResultFate::Overwritten;
  }
  void counts(WarpWork work) { ++decoded_.work.of(work); }

  void with_immediate() {
    writes(word_.rd());
    const uint32_t group = word_.field(25, 23);
    if (group <= 0b001 || word_.is_move_of_constant()) return;
    reads(word_.rn());
    if (group == 0b111) reads(word_.rm());
    // BFM keeps some bits of its destination.
    if (group == 0b110 && word_.field(30, 29) == 0b01) reads(word_.rd());
    const bool only_moves = (group == 0b010 && makes_address()) || (group == 0b100 && masks_to_narrow_type()) ||
                            (group == 0b110 && extends());
    if (!only_moves) counts(WarpWork::Integer);
  }

  // An offset is part of an access, but a counter that steps in its place is arithmetic.
  bool makes_address() const {
    if (!word_.is_wide() || word_.bit(29)) return false;
    return word_.rd() != word_.rn() || word_.rn() == kSpOrZero || word_.follows(&CodeWord::is_adrp, word_.rn());
  }

  bool keeps_low_bytes() const {
    const uint32_t top = word_.field(15, 10);
    return word_.field(21, 16) == 0 && (top == 7 || top == 15 || top == 31);
  }
  bool masks_to_narrow_type() const {
    const bool is_and = word_.field(30, 29) == 0b00 && word_.bit(22) == word_.is_wide();
    return word_.rn() == kSpOrZero || (is_and && keeps_low_bytes());
  }
  bool extends() const { return !word_.bit(29) && keeps_low_bytes(); }

  void branch_or_system() {
    if (word_.field(30, 26) == 0b00101) {
      decoded_.flow = word_.is_call() ? CodeFlow::Call : CodeFlow::Jump;
      if (!word_.is_call()) decoded_.target = word_.relative_address(25, 0);
    } else if (word_.field(30, 26) == 0b01101) {
      // CBZ and TBZ are a comparison and a branch.
      reads(word_.rd());
      counts(WarpWork::Integer);
      branches_to(word_.relative_address(word_.bit(25) ? 18 : 23, 5));
    } else if (word_.field(31, 24) == 0b01010100) {
      branches_to(word_.relative_address(23, 5));
    } else if (word_.field(31, 25) == 0b1101011) {
      const uint32_t kind = word_.field(22, 21);
      decoded_.flow = kind == 0 ? CodeFlow::Jump : kind == 1 ? CodeFlow::Call : CodeFlow::Return;
    } else if (word_.field(31, 22) != 0b1101010100) {
      decoded_.flow = CodeFlow::End;
    } else if (word_.bit(21)) {
      writes(word_.rd());  // MRS
    }
  }

  void branches_to(uintptr_t target) {
    decoded_.flow = CodeFlow::Branch;
    decoded_.target = target;
    counts(WarpWork::Simple);
  }

  void load_or_store() {
    const Bank bank = word_.bit(26) ? Bank::Float : Bank::Integer;
    const uint32_t group = word_.field(29, 28);
    if (group == 0b01) return writes(word_.rd(), bank);  // of a constant beside the code
    reads(word_.rn());
    bool loads = word_.bit(22);
    bool steps_base = false;
    if (group == 0b10) {
      loads ? writes(word_.ra(), bank) : reads(word_.ra(), bank);
      steps_base = word_.bit(23);
    } else if (group == 0b11) {
      loads = loads || (bank == Bank::Integer && word_.bit(23));
      const bool has_offset_only = word_.bit(24);
      if (!has_offset_only && word_.bit(21)) reads(word_.rm());
      steps_base = !has_offset_only && !word_.bit(21) && word_.bit(10);
    }
    loads ? writes(word_.rd(), bank) : reads(word_.rd(), bank);
    if (steps_base && word_.rn() != kSpOrZero) counts(WarpWork::Integer);
  }

  void with_registers() {
    const uint32_t group = word_.field(28, 21);
    const bool is_conditional_comparison = group == 0b11010010;
    const bool has_one_source = group == 0b11010110 && word_.bit(30);
    reads(word_.rn());
    if (!has_one_source && !(is_conditional_comparison && word_.bit(11))) reads(word_.rm());
    if (!is_conditional_comparison) writes(word_.rd());

    if (word_.field(28, 24) == 0b11011) return multiply();
    const bool is_move = word_.matches(0x7FE0FFE0, 0x2A0003E0);
    const bool divides = word_.is_division();
    if (!is_move) counts(!divides ? WarpWork::Integer : word_.is_wide() ? WarpWork::WideDivide : WarpWork::Divide);
  }

  void multiply() {
    reads(word_.ra());
    // MSUB makes a remainder, which is part of the division.
    if (word_.bit(15) && word_.follows(&CodeWord::is_division, word_.rn())) return;
    const bool gives_high_half = word_.bit(22);
    const bool has_wide_factors = word_.is_wide() && !word_.bit(21);
    // A product with a small constant only scales an index.
    const bool scales = !gives_high_half && word_.follows(&CodeWord::is_move_of_constant, word_.rm());
    counts(has_wide_factors && !scales ? WarpWork::WideMultiply : WarpWork::Integer);
    if (word_.ra() != kSpOrZero) counts(WarpWork::Integer);
  }

  void scalar_float() {
    if (!word_.bit(24) && (!word_.bit(21) || word_.field(15, 10) == 0)) return convert();
    const bool has_three_sources = word_.bit(24);
    if (!has_three_sources && word_.field(12, 10) == 0b100) return writes(word_.rd(), Bank::Float);  // a constant
    const bool has_one_source = !has_three_sources && word_.field(14, 10) == 0b10000;
    const bool is_comparison = !has_three_sources && (word_.field(13, 10) == 0b1000 || word_.field(11, 10) == 0b01);
    const bool compares_with_zero = is_comparison && !word_.bit(10) && word_.bit(3);
    reads(word_.rn(), Bank::Float);
    if (!has_one_source && !compares_with_zero) reads(word_.rm(), Bank::Float);
    if (has_three_sources) reads(word_.ra(), Bank::Float);
    if (!is_comparison) writes(word_.rd(), Bank::Float);

    if (word_.matches(0xFF3FFC00, 0x1E204000)) return;  // FMOV
    const bool is_root_or_quotient = word_.matches(0xFF3FFC00, 0x1E21C000) || word_.matches(0xFF20FC00, 0x1E201800);
    counts(is_root_or_quotient ? WarpWork::Special : WarpWork::Simple);
  }

  // Between the banks.
  void convert() {
    const uint32_t operation = word_.field(18, 16);
    const bool gives_float = operation == 0b010 || operation == 0b011 || operation == 0b111;
    reads(word_.rn(), gives_float ? Bank::Integer : Bank::Float);
    writes(word_.rd(), gives_float ? Bank::Float : Bank::Integer);
    if (operation < 0b110) counts(gives_float ? WarpWork::Simple : WarpWork::Integer);
  }

  void vector() {
    if (word_.matches(0x9FF80400, 0x0F000400)) return writes(word_.rd(), Bank::Float);  // a constant
    if (word_.matches(0x8FE08400, 0x0E000400)) {
      // DUP, INS, SMOV and UMOV.
      const uint32_t operation = word_.bit(29) ? 0 : word_.field(14, 11);
      reads(word_.rn(), operation == 0b0001 || operation == 0b0011 ? Bank::Integer : Bank::Float);
      return writes(word_.rd(), operation > 0b0011 ? Bank::Integer : Bank::Float);
    }
    reads(word_.rn(), Bank::Float);
    if (word_.bit(21) && word_.field(11, 10) != 0b10) reads(word_.rm(), Bank::Float);
    writes(word_.rd(), Bank::Float);
    const bool is_move = word_.matches(0xBFE0FC00, 0x0EA01C00) && word_.rn() == word_.rm();
    if (!is_move) counts(WarpWork::Simple);
  }

  CodeWord word_;
  HostInstruction decoded_;
};

// A linker's stub opens with `adrp x16, page` and `ldr x17, [x16, offset]`, perhaps after a landing pad.
std::optional<uintptr_t> slot_of_stub(uintptr_t function) {
  constexpr uint32_t kLandingPad = 0xD503245F;
  const CodeWord page(CodeWord(function).matches(UINT32_MAX, kLandingPad) ? function + kWordBytes : function);
  if (!page.is_adrp()) return std::nullopt;
  const CodeWord load(page.address() + kWordBytes);
  if (!load.matches(0xFFC003FF, 0xF9400211)) return std::nullopt;
  return page.page_of_adrp() + load.field(21, 10) * sizeof(uintptr_t);
}

}  // namespace

HostInstruction decode(uintptr_t address) { return Decoder(address).decode(); }

uintptr_t function_called_at(uintptr_t call) {
  const CodeWord word(call);
  if (!word.is_call()) return 0;
  const uintptr_t function = word.relative_address(25, 0);
  const std::optional<uintptr_t> slot = slot_of_stub(function);
  return slot ? LoadedBinary(call).function_in_slot(*slot) : function;
}

}  // namespace ascsim::a64
