// One instruction of the host's machine code, as far as it bears on the time of a kernel.
#pragma once

#include <cstdint>

#include "sim/events/warps.h"

namespace ascsim {

enum class CodeFlow : uint8_t { Onward, Branch, Jump, Call, Return, End };

// What an instruction does to the register in which a call has left its result.
enum class ResultFate : uint8_t { Unknown, Read, Overwritten };

struct HostInstruction {
  CodeFlow flow = CodeFlow::Onward;
  uintptr_t next = 0;
  uintptr_t target = 0;  // of a branch or a jump; 0 if that is computed
  WorkCounts work{};
  ResultFate integer_result = ResultFate::Unknown;
  ResultFate float_result = ResultFate::Unknown;
};

// Each instruction set has the same interface. `function_called_at` looks through the linker's stubs, and gives 0 for
// a call through a pointer.
namespace x86_64 {
HostInstruction decode(uintptr_t address);
uintptr_t function_called_at(uintptr_t call);
// Whether one call's result is already where the next call takes its first argument.
inline constexpr bool kIntegerResultIsArgument = false;
// Whether a wide division comes with a narrow one, which runs instead for small operands.
inline constexpr bool kPairsDivisions = true;
}  // namespace x86_64

namespace a64 {
HostInstruction decode(uintptr_t address);
uintptr_t function_called_at(uintptr_t call);
inline constexpr bool kIntegerResultIsArgument = true;
inline constexpr bool kPairsDivisions = false;
}  // namespace a64

}  // namespace ascsim
