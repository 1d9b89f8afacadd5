// Makes all that a call of Matmul does one call of the kernel's, and keeps the library's state.
#include <fmt/core.h>

#include <cstddef>
#include <vector>

#include "ascsim/abi/matmul.h"
#include "sim/chip/matmul_costs.h"
#include "sim/chip/timing_profile.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/core/device_state.h"

namespace ascsim {
namespace {

struct MatmulCalls final : BlockState {
  Core::PinnedCall suspended{};
  std::vector<std::byte> library_state;
};

}  // namespace

void abi::matmul::begin_call(const char* api) {
  const ApiCall call(api);
  call.core().pin_call({api, call.core().site()});
}

// A block that is dropped unwinds when it no longer runs.
void abi::matmul::end_call() {
  if (running.core != nullptr) running.core->pin_call({});
}

void abi::matmul::suspend_call() {
  const ApiCall call("");
  call.state<MatmulCalls>().suspended = {call.name(), call.core().site()};
  call.core().pin_call({});
}

void abi::matmul::resume_call() {
  const ApiCall call("");
  call.core().pin_call(call.state<MatmulCalls>().suspended);
}

void abi::matmul::report(Verdict verdict, const char* format, int64_t first, int64_t second) {
  const ApiCall call("Matmul");
  call.fault(Code::BadArgument, verdict == Verdict::Warning ? Severity::Warning : Severity::Error,
             fmt::format(fmt::runtime(format), first, second));
  if (verdict == Verdict::Fatal) call.core().end_block(false);
}

void abi::matmul::spend(ScalarWork work, bool has_constant_tiling) {
  Core& core = *running.core;
  const double cycles = (work == ScalarWork::Tile    ? kMatmulCosts.tile
                         : work == ScalarWork::Block ? kMatmulCosts.block
                                                     : kMatmulCosts.load) *
                        (has_constant_tiling ? kMatmulCosts.with_constant_tiling : 1);
  core.set_unstamped_instructions(core.unstamped_instructions() +
                                  static_cast<int64_t>(cycles / core.device().chip().timing->scalar.instruction));
}

void* abi::matmul::core_state(uint32_t bytes) {
  std::vector<std::byte>& state = ApiCall("Matmul").state<MatmulCalls>().library_state;
  state.resize(bytes);
  return state.data();
}

}  // namespace ascsim
