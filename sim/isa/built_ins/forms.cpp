// What makes a built-in of a call of the API: its own name, and pointers for tensors.
#include "ascsim/abi/built_ins.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/views.h"
#include "sim/core/core.h"
#include "sim/core/running.h"

namespace ascsim {

bool abi::begin_named_call(const char* name) { return running.core != nullptr && running.core->name_calls(name); }

// A block that is dropped unwinds when it no longer runs.
void abi::end_named_call() {
  if (running.core != nullptr) running.core->stop_naming_calls();
}

abi::LocalRef abi::locate_in_ub(uintptr_t address) {
  // Above the end of every UB, so that an offset beyond that end is reported as one.
  constexpr uintptr_t kOffsetLimit = uintptr_t{1} << 20;
  if (running.core == nullptr) return {address, kNoBuffer};
  if (without_view(address) < kOffsetLimit) address += running_core.ub;
  return {address, running.core->memory().local_pointer(address).buffer};
}

}  // namespace ascsim
