#include "sim/core/device_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "sim/core/core.h"
#include "sim/memory/memory_limits.h"

namespace ascsim {
namespace {

// The device's UB addresses fit in 32 bits and kernels pass them as such, so ask for low addresses. Cores sit in
// the middle of the range, where a stray index still lands in it and is known for one.
constexpr uintptr_t kUbArenaAddress = uintptr_t{1} << 28;
constexpr size_t kUbArenaBytes = size_t{3} << 29;
// The cores' UBs adjoin, so that one mapping shows them all.
constexpr size_t kUbSpacing = size_t{1} << 18;

constexpr size_t kStackBytes = size_t{2} << 20;
// Wider than any one frame, so that an overflow cannot step over it.
constexpr size_t kStackGuardBytes = size_t{62} << 20;

// An executable that is not position-independent has its heap down there.
uintptr_t free_low_address() {
  constexpr uintptr_t kStep = uintptr_t{1} << 26;
  for (uintptr_t address = kUbArenaAddress; address + kUbArenaBytes <= UINT32_MAX; address += kStep) {
    if (Mapping(kUbArenaBytes, kUbArenaBytes, address).address() == address) return address;
  }
  return 0;
}

// A mixed launch needs a whole AI Core, however few cores the options allow.
size_t vector_cores_for(const DeviceOptions& options) {
  return options.cores == 0 ? options.chip->vector_cores : std::max<size_t>(options.cores, 2);
}

size_t stack_bytes_for(const DeviceOptions& options) {
  return vector_cores_for(options) * (kStackGuardBytes + kStackBytes);
}

AddressRange commit_stack(Mapping& stacks, CoreId index) {
  const size_t stack = index * (kStackGuardBytes + kStackBytes) + kStackGuardBytes;
  if (!stacks.commit(stack, kStackBytes)) throw std::bad_alloc();
  return {stacks.address() + stack, kStackBytes};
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
      ub_arena(kUbArenaBytes, free_low_address()),
      stacks(stack_bytes_for(options)) {
  if (options.cores == 0) options.cores = chip().vector_cores;
  vector_cores_.resize(vector_cores_for(options));
  cube_cores_.resize(vector_cores_.size() / 2);
  // One more, for an instruction that reads a little past the end.
  const size_t ub_bytes = (vector_cores_.size() + 1) * kUbSpacing;
  if (ub_bytes > kUbArenaBytes / 3 || !ub_arena.commit_for_views(kUbArenaBytes / 3, ub_bytes)) throw std::bad_alloc();
}

DeviceState::~DeviceState() = default;

Placement DeviceState::placement_of(const LaunchRequest& request) const {
  const CoreMix mix = request.mix;
  const BlockId at_once = std::min<BlockId>(mix.cube != 0 ? cube_cores_.size() : options.cores, request.blocks);
  return {request.blocks * mix.cores(), static_cast<CoreId>(at_once * mix.cores()), mix};
}

Core& DeviceState::core(const Placement& placement, CoreId id) {
  return placement.is_cube_core(id) ? cube_core(placement.index_of_core(id)) : vector_core(id);
}

void DeviceState::drop_cores() {
  for (auto* cores : {&vector_cores_, &cube_cores_}) {
    for (std::unique_ptr<Core>& core : *cores) core.reset();
  }
}

Core& DeviceState::vector_core(CoreId index) {
  std::unique_ptr<Core>& core = vector_cores_[index];
  if (!core) {
    std::byte* ub = ub_arena.data() + kUbArenaBytes / 3 + index * kUbSpacing;
    ub_arena.use_up_to(ub + kUbSpacing);
    core = std::make_unique<Core>(*this, chip().vector_core(), ub, nullptr, commit_stack(stacks, index));
  }
  return *core;
}

// A cube core has no UB. Its kernel still makes tensors there, so it gets a stand-in, with its SSBuffer behind that.
Core& DeviceState::cube_core(CoreId index) {
  std::unique_ptr<Core>& core = cube_cores_[index];
  if (!core) {
    if (!cube_stacks_) cube_stacks_.emplace(cube_cores_.size() * (kStackGuardBytes + kStackBytes));
    const size_t start = 2 * kUbArenaBytes / 3 + 2 * kUbSpacing * index;
    if (!ub_arena.commit(start, 2 * kUbSpacing)) throw std::bad_alloc();
    std::byte* ub = ub_arena.data() + start;
    core = std::make_unique<Core>(*this, chip().cube_core(), ub, ub + kUbSpacing, commit_stack(*cube_stacks_, index));
  }
  return *core;
}

}  // namespace ascsim
