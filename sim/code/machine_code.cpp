#include "sim/code/machine_code.h"

#if defined(__x86_64__)

#include <Zydis/Zydis.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <unordered_set>
#include <vector>

#include "sim/code/library_work.h"

extern "C" void __sanitizer_cov_trace_pc();
extern "C" void __ubsan_handle_out_of_bounds_abort(void* data, uintptr_t index);

namespace ascsim {
namespace {

constexpr size_t kMostInstructionsRead = 1 << 14;
constexpr uintptr_t kMostBytesSearched = 1 << 16;

class HostInstruction {
 public:
  explicit HostInstruction(uintptr_t address) : address_(address) {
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

  bool ends_code() const {
    return mnemonic() == ZYDIS_MNEMONIC_INVALID || mnemonic() == ZYDIS_MNEMONIC_UD2 ||
           mnemonic() == ZYDIS_MNEMONIC_INT3 || category() == ZYDIS_CATEGORY_RET;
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
  HostInstruction first(function);
  if (first.mnemonic() == ZYDIS_MNEMONIC_ENDBR64) first = HostInstruction(first.next());
  return first.mnemonic() == ZYDIS_MNEMONIC_JMP ? first.target(0) : function;
}

// The addresses of the loaded binary that holds `address`; empty if none does. dladdr would search its symbols too.
ByteRange binary_around(uintptr_t address) {
  const auto at = static_cast<int64_t>(address);
  ByteRange found{at, at};
  const auto visit = [](dl_phdr_info* binary, size_t /*size*/, void* result) {
    const auto base = static_cast<int64_t>(binary->dlpi_addr);
    ByteRange whole{base, base};
    for (const ElfW(Phdr) & segment : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
      if (segment.p_type == PT_LOAD) whole.end = base + static_cast<int64_t>(segment.p_vaddr + segment.p_memsz);
    }
    ByteRange& sought = *static_cast<ByteRange*>(result);
    if (sought.begin < whole.begin || sought.begin >= whole.end) return 0;
    sought = whole;
    return 1;
  };
  dl_iterate_phdr(visit, &found);
  return found;
}

// The compiler may load a function's address well ahead of the call, even before the loop. Code cannot be decoded
// backwards, so this looks for the bytes of `mov register, [rip + offset]`.
uintptr_t function_in(ZydisRegister holder, uintptr_t call) {
  const int id = holder - ZYDIS_REGISTER_RAX;
  const std::array<uint8_t, 3> opening{static_cast<uint8_t>(id < 8 ? 0x48 : 0x4C), 0x8B,
                                       static_cast<uint8_t>(id % 8 << 3 | 5)};
  const ByteRange binary = binary_around(call);
  const auto base = static_cast<uintptr_t>(binary.begin);
  for (uintptr_t at = call - opening.size(); at > base && call - at < kMostBytesSearched; --at) {
    if (std::memcmp(reinterpret_cast<const void*>(at), opening.data(), opening.size()) != 0) continue;
    const HostInstruction load(at);
    const auto entry = static_cast<int64_t>(load.named_address(1));
    if (entry >= binary.begin && entry < binary.end) return load.target(1);
  }
  return 0;
}

uintptr_t function_called_by(const HostInstruction& call, uintptr_t at) {
  const ZydisRegister through = call.register_of(0);
  return through != ZYDIS_REGISTER_NONE ? function_in(through, at) : behind_linker_stub(call.target(0));
}

// Whether the code at `at` does nothing but report an array's overrun.
bool reports_overrun(uintptr_t at) {
  constexpr int kLongestReport = 12;
  for (int read = 0; at != 0 && read < kLongestReport; ++read) {
    const HostInstruction instruction(at);
    if (instruction.ends_code() || instruction.category() == ZYDIS_CATEGORY_COND_BR) return false;
    if (instruction.category() == ZYDIS_CATEGORY_CALL) {
      const uintptr_t function = function_called_by(instruction, at);
      if (function != reinterpret_cast<uintptr_t>(__sanitizer_cov_trace_pc)) {
        return function == reinterpret_cast<uintptr_t>(__ubsan_handle_out_of_bounds_abort);
      }
    }
    at = instruction.category() == ZYDIS_CATEGORY_UNCOND_BR ? instruction.target(0) : instruction.next();
  }
  return false;
}

// The branch by which ascsim checks an index. A device runs neither it nor its comparison.
bool checks_index(const HostInstruction& instruction) {
  return instruction.category() == ZYDIS_CATEGORY_COND_BR &&
         (reports_overrun(instruction.target(0)) || reports_overrun(instruction.next()));
}

bool only_moves(const HostInstruction& instruction) {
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

std::optional<WarpWork> work_of(const HostInstruction& instruction) {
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

enum class ResultFate : uint8_t { Unknown, Read, Overwritten };

ResultFate fate_in(const HostInstruction& instruction, ZydisRegister result) {
  if (instruction.category() == ZYDIS_CATEGORY_WIDENOP || instruction.mnemonic() == ZYDIS_MNEMONIC_NOP) {
    return ResultFate::Unknown;
  }
  ResultFate fate = ResultFate::Unknown;
  for (const ZydisDecodedOperand& operand : instruction.operands()) {
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      if (HostInstruction::whole(operand.mem.base) == result || HostInstruction::whole(operand.mem.index) == result) {
        return ResultFate::Read;
      }
    } else if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER && HostInstruction::whole(operand.reg.value) == result) {
      if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0 && !instruction.clears_register()) {
        return ResultFate::Read;
      }
      fate = ResultFate::Overwritten;
    }
  }
  return fate;
}

// A value that outlives the next call must be copied out of its register before it, and each basic block has a call.
bool is_read_after(std::span<const uintptr_t> calls, ZydisRegister result) {
  for (const uintptr_t call : calls) {
    uintptr_t address = call + 1;
    for (size_t read = 0;; ++read) {
      if (address == 0 || read == kMostInstructionsRead) return false;
      const HostInstruction instruction(address);
      if (instruction.category() == ZYDIS_CATEGORY_RET) break;
      if (instruction.ends_code() || instruction.category() == ZYDIS_CATEGORY_CALL) return false;
      const ResultFate fate = fate_in(instruction, result);
      if (fate != ResultFate::Unknown) return fate == ResultFate::Read;
      address = instruction.category() == ZYDIS_CATEGORY_UNCOND_BR ? instruction.target(0) : instruction.next();
    }
  }
  return false;
}

}  // namespace

WorkCounts work_of_block(uintptr_t address) {
  WorkCounts counts{};
  // The host's code has branches of its own within a block, for a select or a wide division.
  std::vector<uintptr_t> ahead{address};
  std::unordered_set<uintptr_t> seen{0};
  while (!ahead.empty() && seen.size() < kMostInstructionsRead) {
    const uintptr_t at = ahead.back();
    ahead.pop_back();
    if (!seen.insert(at).second) continue;
    const HostInstruction instruction(at);
    if (instruction.ends_code()) continue;
    const ZydisInstructionCategory category = instruction.category();
    if (category == ZYDIS_CATEGORY_CALL) {
      const uintptr_t function = function_called_by(instruction, at);
      if (function == reinterpret_cast<uintptr_t>(__sanitizer_cov_trace_pc)) continue;
      counts.add(work_of_call(function));
    } else if (checks_index(instruction)) {
      counts.of(WarpWork::Integer) -= std::min<uint32_t>(counts.of(WarpWork::Integer), 1);
    } else if (const std::optional<WarpWork> work = work_of(instruction)) {
      ++counts.of(*work);
    }
    if (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR) {
      ahead.push_back(instruction.target(0));
    }
    if (category != ZYDIS_CATEGORY_UNCOND_BR) ahead.push_back(instruction.next());
  }
  // A wide division comes with a narrow one, which the host runs instead for small operands.
  counts.of(WarpWork::Divide) -= std::min(counts.of(WarpWork::Divide), counts.of(WarpWork::WideDivide));
  return counts;
}

bool is_result_used(std::span<const uintptr_t> calls) {
  return is_read_after(calls, ZYDIS_REGISTER_RAX) || is_read_after(calls, ZYDIS_REGISTER_ZMM0);
}

}  // namespace ascsim

#else

namespace ascsim {

// Only x86-64 code is read. Elsewhere every block is a typical one, and every result counts as used.
WorkCounts work_of_block(uintptr_t /*address*/) { return {{1, 3}}; }

bool is_result_used(std::span<const uintptr_t> /*calls*/) { return true; }

}  // namespace ascsim

#endif
