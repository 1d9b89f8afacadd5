// The views of tensors: the lengths that kernels state, and the numbers that they take for addresses.
#include <fmt/core.h>

#include <cstdint>
#include <optional>

#include "ascsim/abi/views.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"

namespace ascsim {
namespace {

// A buffer that reaches into the reserved top of UB opens it, and so does a static tensor.
void open_reserved_ub(const char* api, ByteRange tensor) {
  const ApiCall call(api);
  CoreMemory& memory = call.core().memory();
  call.fault(Code::OutOfBounds, Severity::Warning,
             fmt::format("this tensor ends at byte {}, but UB from {} to {} is reserved for the device compiler",
                         tensor.end, memory.ub_bytes(), memory.whole_ub_bytes()),
             "it works only while the compiler spills no register; place the tensor lower");
  memory.retire(memory.declare({Space::UB, tensor, {}, call.core().site()}));
}

}  // namespace

abi::LocalRef abi::with_length(const char* api, LocalRef start, uint32_t bytes) {
  if (running.core == nullptr || start.buffer == kUndeclaredBuffer) return start;
  CoreMemory& memory = running.core->memory();
  const Place place = memory.local(start);
  if (place.space != Space::UB) return start;
  const int64_t end = place.offset + bytes;
  if (place.buffer == kNoBuffer && end > memory.ub_bytes() && end <= memory.whole_ub_bytes()) {
    open_reserved_ub(api, place.range(bytes));
  }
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

uint64_t ascsim_plain_address(uint64_t address) noexcept {
  using namespace ascsim;
  if (running.core == nullptr) return address;
  Views& views = running.core->memory().views;
  if (views.of(address) == nullptr || !running.core->device().ub_arena.contains(address)) return address;
  views.expose(address);
  return ascsim::abi::without_view(address);
}
