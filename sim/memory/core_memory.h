#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ascsim/abi/types.h"
#include "sim/events/cores.h"
#include "sim/memory/buffer_table.h"
#include "sim/memory/global_memory.h"
#include "sim/memory/origins.h"
#include "sim/memory/place.h"

namespace ascsim {

// Everything that one core can address: its own memories, the buffers declared in its UB, and GM.
class CoreMemory {
 public:
  // A NaN in every floating-point type, so that a stray read shows in the results.
  static constexpr std::byte kFreshByte{0xFF};

  // Kernels hold pointers into UB, so the caller places that.
  CoreMemory(const PerSpace<MemorySize>& sizes, std::byte* ub, GlobalMemory& gm, BufferTable& buffers);

  // Makes the on-chip memory undefined and forgets its buffers.
  void reset();

  uintptr_t ub_address() const { return reinterpret_cast<uintptr_t>(own_[Space::UB].data); }
  // With the reserved part, once a buffer reaches into that.
  int64_t ub_bytes() const { return own_[Space::UB].bytes; }
  GlobalMemory& gm() const { return gm_; }
  const BufferTable& buffers() const { return buffers_; }

  Place local(abi::LocalRef tensor) const {
    const uintptr_t base = tensor.buffer == abi::kUndeclaredBuffer ? 0 : ub_address();
    return {Space::UB, tensor.buffer, static_cast<int64_t>(tensor.address - base), own_[Space::UB].data};
  }
  // A pointer into UB belongs to the buffer that holds its first byte.
  Place local_pointer(uintptr_t address) const {
    const auto offset = static_cast<int64_t>(address - ub_address());
    return {Space::UB, owner_of(offset), offset, own_[Space::UB].data};
  }
  // Outside every allocation, the place has kNoBuffer and its offset is the address itself.
  Place global(uintptr_t address) const {
    const GlobalMemory::Allocation* allocation = gm_.find(address);
    if (allocation == nullptr) return {Space::GM, kNoBuffer, static_cast<int64_t>(address), nullptr};
    const auto offset = static_cast<int64_t>(address - reinterpret_cast<uintptr_t>(allocation->data));
    return {Space::GM, allocation->id, offset, allocation->data};
  }
  Place registers() { return {Space::Register, kNoBuffer, 0, own_[Space::Register].data}; }

  // The bytes that exist, and among them those that an access through `buffer` may touch.
  ByteRange extent(Space space, BufferId buffer) const {
    if (space == Space::GM) return {0, buffer == kNoBuffer ? 0 : gm_.at(buffer).size};
    if (buffer == abi::kUndeclaredBuffer) return {};
    return {0, own_[space].bytes};
  }
  ByteRange bounds(Space space, BufferId buffer) const {
    const ByteRange memory = extent(space, buffer);
    if (space != Space::UB || buffer == kNoBuffer || memory.empty()) return memory;
    return buffers_[buffer].bytes.intersection(memory);
  }

  // These two need a memory whose extent is not empty.
  std::byte* base(Space space, BufferId buffer) { return space == Space::GM ? gm_.at(buffer).data : own_[space].data; }
  TagMap& undefined(Space space, BufferId buffer) {
    return space == Space::GM ? gm_.at(buffer).undefined : own_[space].undefined;
  }

  struct LiveBuffer {
    ByteRange bytes;
    BufferId id;
  };

  BufferId declare(const BufferInfo& info);
  void retire(BufferId id);
  const std::vector<LiveBuffer>& live_buffers() const { return live_; }

  // Where the next static array, and where the next buffer of a TPipe, would start.
  int64_t static_end = 0;
  int64_t given_out_end = 0;
  // From here on, UB has no buffers but is the kernel's to use: PopStackBuffer has given it out.
  int64_t stack_begin = INT64_MAX;

 private:
  struct alignas(kBlockBytes) Block {
    std::array<std::byte, kBlockBytes> bytes;
  };
  struct OwnMemory {
    std::byte* data = nullptr;
    int64_t bytes = 0;
    TagMap undefined;
    std::vector<Block> storage;  // of all but UB
  };

  BufferId owner_of(int64_t offset) const;

  PerSpace<MemorySize> sizes_;
  PerSpace<OwnMemory> own_;
  GlobalMemory& gm_;
  BufferTable& buffers_;
  std::vector<LiveBuffer> live_;  // furthest end first
};

}  // namespace ascsim
