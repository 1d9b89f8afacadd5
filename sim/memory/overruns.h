// Accesses that stay within their buffer, but pass the limit of their Place (O48, O70). They are still made.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/events/fault.h"
#include "sim/memory/core_memory.h"

namespace ascsim {

// For a write that ends behind `from.limit`.
std::optional<Fault> judge_overrun(const CoreMemory& memory, const Issue& issue, Place from, const ScalarAccess& write);

// The bounds of a read through `from` that ends at `end`. Those of a slice reach to the next slice.
inline ByteRange readable_through(const CoreMemory& memory, Place from, int64_t end) {
  const ByteRange bounds = memory.bounds(from.space, from.buffer);
  const View* next = end > from.limit ? memory.views.slice_behind(from) : nullptr;
  return next == nullptr ? bounds : bounds.intersection({bounds.begin, next->slice.begin});
}

// Says what is wrong with UB from `memory.thread_cache_begin` on.
Fault explain_thread_cache(const CoreMemory& memory, Fault fault);

}  // namespace ascsim
