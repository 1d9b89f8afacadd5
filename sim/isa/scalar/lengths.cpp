// The lengths that kernels state for their tensors.
#include "ascsim/abi/views.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"

namespace ascsim {

abi::LocalRef abi::with_length(const char* api, LocalRef start, uint32_t bytes) {
  if (running.core == nullptr || start.buffer == kUndeclaredBuffer) return start;
  CoreMemory& memory = running.core->memory();
  const Place place = memory.local(start);
  if (place.space != Space::UB) return start;
  const ByteRange bounds = memory.bounds(place.space, place.buffer);
  View view{place.space, place.buffer};
  // One that fills its buffer is no slice, nor is one whose start is out of bounds already.
  if (bytes > 0 && bounds.contains(place.range(1)) && !place.range(bytes).contains(bounds)) {
    view.slice = place.range(bytes);
  }
  const uintptr_t plain = without_view(start.address);
  if (const std::optional<uintptr_t> known = memory.views.find(view)) return {plain + *known, start.buffer};
  if (!view.is_slice()) return {plain, start.buffer};
  const ApiCall call(api);
  view.site = call.core().site();
  return {plain + memory.views.add(view, call.core().device().ub_arena), start.buffer};
}

void abi::use_missing_size() {
  if (running.core == nullptr) return;
  const ApiCall call("GetSize");
  call.fault(Code::Uninitialised, Severity::Warning,
             "SetGlobalBuffer was given no size; it is 0 here and in the vendor's CPU debugger, but a device gives "
             "whatever the field held",
             "pass the number of elements to SetGlobalBuffer");
}

}  // namespace ascsim
