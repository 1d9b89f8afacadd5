#include "sim/core/machine.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "sim/core/core.h"

namespace ascsim {
namespace {

// The device's UB addresses fit in 32 bits and kernels pass them as such, so ask for low addresses. Cores sit in
// the middle of the range, where a stray index still lands in it and is known for one.
constexpr uintptr_t kUbArenaAddress = uintptr_t{1} << 28;
constexpr size_t kUbArenaBytes = size_t{3} << 29;
constexpr size_t kUbSpacing = size_t{1} << 20;

constexpr size_t kStackBytes = size_t{2} << 20;
// Wider than any one frame, so that an overflow cannot step over it.
constexpr size_t kStackGuardBytes = size_t{62} << 20;

// A file of what UB holds before any write. Most kernels use a part of UB, and then never pay for the rest.
int fresh_ub_file() {
  static const int file = [] {
    const int made = memfd_create("fresh UB", MFD_CLOEXEC);
    const std::vector<std::byte> fresh(kUbSpacing / 2, CoreMemory::kFreshByte);
    return write(made, fresh.data(), fresh.size()) == std::ssize(fresh) ? made : -1;
  }();
  return file;
}

}  // namespace

Machine::Machine(const DeviceOptions& device_options)
    : options(device_options),
      ub_arena(kUbArenaBytes, kUbArenaBytes, kUbArenaAddress),
      stacks((options.cores == 0 ? chip().vector_cores : options.cores) * (kStackGuardBytes + kStackBytes)) {
  if (options.cores == 0) options.cores = chip().vector_cores;
  cores_.resize(options.cores);
}

Machine::~Machine() = default;

Core& Machine::core(CoreId id) {
  if (!cores_[id]) {
    const size_t ub = kUbArenaBytes / 3 + id * kUbSpacing;
    const size_t stack = id * (kStackGuardBytes + kStackBytes) + kStackGuardBytes;
    if (ub >= kUbArenaBytes || !ub_arena.overlay(ub, kUbSpacing / 2, fresh_ub_file()) ||
        !stacks.commit(stack, kStackBytes)) {
      throw std::bad_alloc();
    }
    cores_[id] =
        std::make_unique<Core>(*this, id, ub_arena.data() + ub, AddressRange{stacks.address() + stack, kStackBytes});
  }
  return *cores_[id];
}

}  // namespace ascsim
