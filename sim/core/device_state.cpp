#include "sim/core/device_state.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <new>

#include "sim/core/core.h"
#include "sim/memory/memory_limits.h"

namespace ascsim {
namespace {

// The device's UB addresses fit in 32 bits and kernels pass them as such, so ask for low addresses. Cores sit in
// the middle of the range, where a stray index still lands in it and is known for one.
constexpr uintptr_t kUbArenaAddress = uintptr_t{1} << 28;
constexpr size_t kUbArenaBytes = size_t{3} << 29;
// The cores' UBs adjoin, so that a few huge pages hold them all.
constexpr size_t kUbSpacing = size_t{1} << 18;

constexpr size_t kStackBytes = size_t{2} << 20;
// Wider than any one frame, so that an overflow cannot step over it.
constexpr size_t kStackGuardBytes = size_t{62} << 20;

size_t stack_bytes_for(const DeviceOptions& options) {
  return (options.cores == 0 ? options.chip->vector_cores : options.cores) * (kStackGuardBytes + kStackBytes);
}

DeviceOptions with_enough_addresses(const DeviceOptions& options) {
  constexpr size_t kLeastHeapBytes = size_t{512} << 20;
  const size_t needed = kUbArenaBytes + stack_bytes_for(options) + GlobalMemory::kLeastArenaBytes + kLeastHeapBytes;
  const size_t free = free_address_space();
  if (needed <= free) return options;
  throw OutOfMemory(
      fmt::format("{} MiB more of address space, most of which it only reserves", ((needed - free) >> 20) + 1));
}

}  // namespace

DeviceState::DeviceState(const DeviceOptions& device_options)
    : options(with_enough_addresses(device_options)),
      ub_arena(kUbArenaBytes, kUbArenaBytes, kUbArenaAddress),
      stacks(stack_bytes_for(options)) {
  if (options.cores == 0) options.cores = chip().vector_cores;
  cores_.resize(options.cores);
  // One more, for an instruction that reads a little past the end.
  const size_t ub_bytes = (size_t{options.cores} + 1) * kUbSpacing;
  if (ub_bytes > kUbArenaBytes / 3 || !ub_arena.commit(kUbArenaBytes / 3, ub_bytes)) throw std::bad_alloc();
  madvise(ub_arena.data() + kUbArenaBytes / 3, ub_bytes, MADV_HUGEPAGE);
}

DeviceState::~DeviceState() = default;

Core& DeviceState::core(CoreId id) {
  if (!cores_[id]) {
    const size_t ub = kUbArenaBytes / 3 + id * kUbSpacing;
    const size_t stack = id * (kStackGuardBytes + kStackBytes) + kStackGuardBytes;
    if (!stacks.commit(stack, kStackBytes)) throw std::bad_alloc();
    cores_[id] = std::make_unique<Core>(*this, chip().vector_core(), id, ub_arena.data() + ub,
                                        AddressRange{stacks.address() + stack, kStackBytes});
  }
  return *cores_[id];
}

}  // namespace ascsim
