#include "sim/code/machine_code.h"

#include <algorithm>
#include <cstddef>
#include <unordered_set>
#include <vector>

#include "sim/code/host_instruction.h"
#include "sim/code/library_work.h"

extern "C" void __sanitizer_cov_trace_pc();
extern "C" void __ubsan_handle_out_of_bounds_abort(void* data, uintptr_t index);

namespace ascsim {
namespace {

#if defined(__x86_64__)
namespace native = x86_64;
#else
namespace native = a64;
#endif

constexpr size_t kMostInstructionsRead = 1 << 14;

bool opens_block(uintptr_t function) { return function == reinterpret_cast<uintptr_t>(__sanitizer_cov_trace_pc); }

// Whether the code at `at` does nothing but report an array's overrun.
bool reports_overrun(uintptr_t at) {
  constexpr int kLongestReport = 12;
  for (int read = 0; at != 0 && read < kLongestReport; ++read) {
    const HostInstruction instruction = native::decode(at);
    if (instruction.flow == CodeFlow::Call) {
      const uintptr_t function = native::function_called_at(at);
      if (!opens_block(function)) return function == reinterpret_cast<uintptr_t>(__ubsan_handle_out_of_bounds_abort);
    } else if (instruction.flow != CodeFlow::Onward && instruction.flow != CodeFlow::Jump) {
      return false;
    }
    at = instruction.flow == CodeFlow::Jump ? instruction.target : instruction.next;
  }
  return false;
}

// The branch by which ascsim checks an index. A device runs neither it nor its comparison.
bool checks_index(const HostInstruction& instruction) {
  return instruction.flow == CodeFlow::Branch &&
         (reports_overrun(instruction.target) || reports_overrun(instruction.next));
}

// A value that outlives the next call must be copied out of its register before it, and each basic block has a call.
bool is_read_after(std::span<const uintptr_t> calls, ResultFate HostInstruction::*result) {
  const bool is_argument = native::kIntegerResultIsArgument && result == &HostInstruction::integer_result;
  for (const uintptr_t call : calls) {
    uintptr_t address = call + 1;
    for (size_t read = 0;; ++read) {
      if (address == 0 || read == kMostInstructionsRead) return false;
      const HostInstruction instruction = native::decode(address);
      if (instruction.flow == CodeFlow::Return) break;
      if (instruction.flow == CodeFlow::End) return false;
      if (instruction.flow == CodeFlow::Call) return is_argument && !opens_block(native::function_called_at(address));
      if (instruction.*result != ResultFate::Unknown) return instruction.*result == ResultFate::Read;
      address = instruction.flow == CodeFlow::Jump ? instruction.target : instruction.next;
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
    const HostInstruction instruction = native::decode(at);
    if (instruction.flow == CodeFlow::Return || instruction.flow == CodeFlow::End) continue;
    if (instruction.flow == CodeFlow::Call) {
      const uintptr_t function = native::function_called_at(at);
      if (opens_block(function)) continue;
      counts.add(work_of_call(function));
    } else if (checks_index(instruction)) {
      counts.of(WarpWork::Integer) -= std::min<uint32_t>(counts.of(WarpWork::Integer), 1);
    } else {
      counts.add(instruction.work);
    }
    ahead.push_back(instruction.target);
    if (instruction.flow != CodeFlow::Jump) ahead.push_back(instruction.next);
  }
  if constexpr (native::kPairsDivisions) {
    counts.of(WarpWork::Divide) -= std::min(counts.of(WarpWork::Divide), counts.of(WarpWork::WideDivide));
  }
  return counts;
}

bool is_result_used(std::span<const uintptr_t> calls) {
  return is_read_after(calls, &HostInstruction::integer_result) || is_read_after(calls, &HostInstruction::float_result);
}

}  // namespace ascsim
