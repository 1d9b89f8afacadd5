// The only calls whose results depend on timing.
#include <ctime>

#include "ascsim/abi/clock.h"
#include "sim/chip/timing_profile.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/core/system_clock.h"

namespace ascsim {
namespace {

struct LastReading final : BlockState {
  Cycle cycle = 0;
  int64_t basic_blocks = 0;
};

// The core gives up its turns until timing has caught up with it. A SIMT call is timed only once it is over, and a
// rerun for values not at all, so there the clock just counts the basic blocks that ran.
Cycle read_core_cycles(const ApiCall& call) {
  Core& core = call.core();
  const ScalarProfile& scalar = call.chip().timing->scalar;
  auto& last = call.state<LastReading>();
  SystemClock* const clock = core.pass().clock;
  if (clock == nullptr || core.scalar().pipe() != Pipe::S) {
    last.cycle += running.basic_blocks - last.basic_blocks + scalar.clock_read;
  } else {
    clock->spend_on_scalar(core.here(Pipe::S), scalar.cycles_of(core.unstamped_instructions()) + scalar.clock_read);
    core.set_unstamped_instructions(0);
    std::optional<Cycle> now;
    while (!(now = clock->scalar_clock(core.here(Pipe::S).core))) core.suspend(Core::Turn::Moved);
    last.cycle = *now;
  }
  last.basic_blocks = running.basic_blocks;
  return last.cycle;
}

int64_t ticks_in(Cycle cycles, const TimingProfile& profile) {
  return static_cast<int64_t>(static_cast<double>(cycles) * profile.system_counter_hz / profile.clock_hz);
}

}  // namespace

int64_t abi::system_cycle() {
  const ApiCall call("GetSystemCycle");
  return ticks_in(read_core_cycles(call), *call.chip().timing);
}

}  // namespace ascsim

// The link of a kernel wraps the C library's clock(), which host code goes on using. SIMT threads count core cycles.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses the name
extern "C" std::clock_t __wrap_clock() {
  if (ascsim::running.core == nullptr) return std::clock();
  const ascsim::ApiCall call("clock");
  const ascsim::Cycle cycles = ascsim::read_core_cycles(call);
  const bool in_thread = call.core().scalar().pipe() != ascsim::Pipe::S;
  return in_thread ? static_cast<std::clock_t>(cycles) : ascsim::ticks_in(cycles, *call.chip().timing);
}
