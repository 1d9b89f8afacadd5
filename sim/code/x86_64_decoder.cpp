#if defined(__x86_64__)

#include <Zydis/Zydis.h>

#include <array>
#include <cstring>
#include <optional>
#include <span>

#include "sim/code/host_instruction.h"
#include "sim/code/loaded_binary.h"

namespace ascsim::x86_64 {
namespace {

constexpr uintptr_t kMostBytesSearched = 1 << 16;

class X86Instruction {
 public:
  explicit X86Instruction(uintptr_t address) : address_(address) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, reinterpret_cast<const void*>(address),
                                             ZYDIS_MAX_INSTRUCTION_LENGTH, &decoded_, operands_.data()))) {
      decoded_ = {};
    }
  }

  ZydisMnemonic mnemonic() const { return decoded_.mnemonic; }
  ZydisInstructionCategory category() const { return decoded_.meta.category; }
  bool is_wide() const { return decoded_.operand_width == 64; }
  uintptr_t next() const { return address_ + decoded_.length; }
  std::span<const ZydisDecodedOperand> operands() const { return {operands_.data(), decoded_.operand_count}; }

  CodeFlow flow() const {
    if (mnemonic() == ZYDIS_MNEMONIC_INVALID || mnemonic() == ZYDIS_MNEMONIC_UD2 || mnemonic() == ZYDIS_MNEMONIC_INT3) {
      return CodeFlow::End;
    }
    switch (category()) {
      case ZYDIS_CATEGORY_COND_BR: return CodeFlow::Branch;
      case ZYDIS_CATEGORY_UNCOND_BR: return CodeFlow::Jump;
      case ZYDIS_CATEGORY_CALL: return CodeFlow::Call;
      case ZYDIS_CATEGORY_RET: return CodeFlow::Return;
      default: return CodeFlow::Onward;
    }
  }

  // The whole register that an operand is part of, if it is in one.
  ZydisRegister register_of(size_t operand) const {
    return operands_[operand].type == ZYDIS_OPERAND_TYPE_REGISTER ? whole(operands_[operand].reg.value)
                                                                  : ZYDIS_REGISTER_NONE;
  }

  static ZydisRegister whole(ZydisRegister part) {
    return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
  }

  uintptr_t named_address(size_t operand) const {
    ZyanU64 named = 0;
    return ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded_, &operands_[operand], address_, &named)) ? named : 0;
  }

  // The address that an operand names, or that it loads from the binary's table of addresses; otherwise 0.
  uintptr_t target(size_t index) const {
    const ZydisDecodedOperand& operand = operands_[index];
    const bool in_table = operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.base == ZYDIS_REGISTER_RIP;
    if (in_table ? operand.size != 64 : operand.type != ZYDIS_OPERAND_TYPE_IMMEDIATE) return 0;
    uintptr_t named = named_address(index);
    if (in_table && named != 0) std::memcpy(&named, reinterpret_cast<const void*>(named), sizeof named);
    return named;
  }

  // As in `xor eax, eax`, which does not look at what the register held.
  bool clears_register() const {
    const bool is_xor =
        mnemonic() == ZYDIS_MNEMONIC_XOR || mnemonic() == ZYDIS_MNEMONIC_XORPS || mnemonic() == ZYDIS_MNEMONIC_PXOR;
    return is_xor && register_of(0) == register_of(1);
  }

 private:
  uintptr_t address_;
  ZydisDecodedInstruction decoded_{};
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands_{};
};

uintptr_t behind_linker_stub(uintptr_t function) {
  if (function == 0) return 0;
  X86Instruction first(function);
  if (first.mnemonic() == ZYDIS_MNEMONIC_ENDBR64) first = X86Instruction(first.next());
  return first.mnemonic() == ZYDIS_MNEMONIC_JMP ? first.target(0) : function;
}

// The compiler may load a function's address well ahead of the call, even before the loop. Code cannot be decoded
// backwards, so this looks for the bytes of `mov register, [rip + offset]`.
uintptr_t function_in(ZydisRegister holder, uintptr_t call) {
  const int id = holder - ZYDIS_REGISTER_RAX;
  const std::array<uint8_t, 3> opening{static_cast<uint8_t>(id < 8 ? 0x48 : 0x4C), 0x8B,
                                       static_cast<uint8_t>(id % 8 << 3 | 5)};
  const LoadedBinary binary(call);
  for (uintptr_t at = call - opening.size(); at > binary.begin() && call - at < kMostBytesSearched; --at) {
    if (std::memcmp(reinterpret_cast<const void*>(at), opening.data(), opening.size()) != 0) continue;
    const X86Instruction load(at);
    if (binary.contains(load.named_address(1))) return load.target(1);
  }
  return 0;
}

bool only_moves(const X86Instruction& instruction) {
  switch (instruction.category()) {
    case ZYDIS_CATEGORY_DATAXFER:
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_POP:
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_UNCOND_BR: return true;
    default: break;
  }
  if (instruction.mnemonic() == ZYDIS_MNEMONIC_LEA) {
    const ZydisDecodedOperandMem& address = instruction.operands()[1].mem;
    return instruction.is_wide() && address.index == ZYDIS_REGISTER_NONE;  // an offset is part of an access
  }
  return instruction.register_of(0) == ZYDIS_REGISTER_RSP || instruction.clears_register();
}

std::optional<WarpWork> work_of(const X86Instruction& instruction) {
  if (only_moves(instruction)) return std::nullopt;
  switch (instruction.mnemonic()) {
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV: return instruction.is_wide() ? WarpWork::WideDivide : WarpWork::Divide;
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_IMUL: {
      // A product with a small constant only scales an index.
      const bool scales = instruction.operands()[2].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
      return instruction.is_wide() && !scales ? WarpWork::WideMultiply : WarpWork::Integer;
    }
    case ZYDIS_MNEMONIC_DIVSS:
    case ZYDIS_MNEMONIC_DIVSD:
    case ZYDIS_MNEMONIC_SQRTSS:
    case ZYDIS_MNEMONIC_SQRTSD: return WarpWork::Special;
    default: break;
  }
  const bool on_floats = ZydisRegisterGetClass(instruction.register_of(0)) == ZYDIS_REGCLASS_ZMM;
  return on_floats || instruction.category() == ZYDIS_CATEGORY_COND_BR ? WarpWork::Simple : WarpWork::Integer;
}

ResultFate fate_in(const X86Instruction& instruction, ZydisRegister result) {
  if (instruction.category() == ZYDIS_CATEGORY_WIDENOP || instruction.mnemonic() == ZYDIS_MNEMONIC_NOP) {
    return ResultFate::Unknown;
  }
  ResultFate fate = ResultFate::Unknown;
  for (const ZydisDecodedOperand& operand : instruction.operands()) {
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      if (X86Instruction::whole(operand.mem.base) == result || X86Instruction::whole(operand.mem.index) == result) {
        return ResultFate::Read;
      }
    } else if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER && X86Instruction::whole(operand.reg.value) == result) {
      if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0 && !instruction.clears_register()) {
        return ResultFate::Read;
      }
      fate = ResultFate::Overwritten;
    }
  }
  return fate;
}

}  // namespace

HostInstruction decode(uintptr_t address) {
  const X86Instruction instruction(address);
  HostInstruction decoded{instruction.flow(), instruction.next()};
  if (decoded.flow == CodeFlow::Call || decoded.flow == CodeFlow::Return || decoded.flow == CodeFlow::End)
    return decoded;
  if (decoded.flow != CodeFlow::Onward) decoded.target = instruction.target(0);
  if (const std::optional<WarpWork> work = work_of(instruction)) ++decoded.work.of(*work);
  decoded.integer_result = fate_in(instruction, ZYDIS_REGISTER_RAX);
  decoded.float_result = fate_in(instruction, ZYDIS_REGISTER_ZMM0);
  return decoded;
}

uintptr_t function_called_at(uintptr_t call) {
  const X86Instruction instruction(call);
  const ZydisRegister through = instruction.register_of(0);
  return through != ZYDIS_REGISTER_NONE ? function_in(through, call) : behind_linker_stub(instruction.target(0));
}

}  // namespace ascsim::x86_64

#endif
