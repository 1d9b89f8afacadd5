#pragma once

#include <algorithm>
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
#include "sim/memory/views.h"

namespace ascsim {

constexpr Space space_of(abi::Memory memory) {
  constexpr std::array kSpaceOf{Space::UB, Space::L1, Space::L0A, Space::L0B, Space::L0C, Space::BT, Space::FB};
  return kSpaceOf[static_cast<size_t>(memory)];
}

// Everything that one core can address: its own memories, those that the other cores of its block share with it, the
// buffers that it has declared in them, and GM.
class CoreMemory {
 public:
  // A NaN in every floating-point type, so that a stray read shows in the results.
  static constexpr std::byte kFreshByte{0xFF};

  // Kernels hold pointers into UB and SSBuffer, so the caller places those.
  CoreMemory(const PerSpace<MemorySize>& sizes, std::byte* ub, GlobalMemory& gm, BufferTable& buffers,
             std::byte* ssbuffer = nullptr);
  CoreMemory(const CoreMemory&) = delete;
  CoreMemory& operator=(const CoreMemory&) = delete;

  // From now on, `space` is that memory of `owner`, which may be this.
  void connect(Space space, CoreMemory& owner) {
    reached_[space] = &owner.own_[&owner == this ? space : as_owned(space)];
  }
  // Another core writes there too, so this core's calls do not tell what the bytes hold.
  void note_sharing(Space space) { reached_[space]->is_shared = true; }
  bool is_private(Space space) const { return reached_[space] == &own_[space] && !own_[space].is_shared; }

  // Makes the on-chip memory undefined and forgets its buffers.
  void reset();

  uintptr_t ub_address() const { return reinterpret_cast<uintptr_t>(own_[Space::UB].data); }
  // With the reserved part, once a buffer reaches into that.
  int64_t ub_bytes() const { return own_[Space::UB].bytes; }
  int64_t whole_ub_bytes() const { return sizes_[Space::UB].whole(); }
  GlobalMemory& gm() const { return gm_; }
  const BufferTable& buffers() const { return buffers_; }

  uintptr_t address_of(abi::Memory memory) const {
    return memory == abi::Memory::UB ? ub_address() : abi::start_of(memory);
  }
  Place start_of(Space space) const { return {space, kNoBuffer, 0, reached_[space]->data}; }

  Place local(abi::LocalRef tensor) const {
    const uintptr_t address = abi::without_view(tensor.address);
    const uintptr_t base = tensor.buffer == abi::kUndeclaredBuffer ? 0 : ub_address();
    Place place{Space::UB, tensor.buffer, static_cast<int64_t>(address - base), own_[Space::UB].data,
                thread_cache_begin};
    if (const abi::Memory memory = abi::memory_at(address); memory != abi::Memory::UB) [[unlikely]] {
      const Space space = space_of(memory);
      place = {space, tensor.buffer, static_cast<int64_t>(address - abi::start_of(memory)), reached_[space]->data};
    }
    if (const View* view = views.of(tensor.address); view != nullptr && view->space == place.space) {
      if (place.buffer == kNoBuffer) place.buffer = view->buffer;
      place.limit = std::min(place.limit, view->slice.end);
    }
    return place;
  }
  // A pointer belongs to the buffer that it was derived from, or else to the one that holds its first byte.
  Place local_pointer(uintptr_t address) const {
    if (const View* view = views.of(address); view != nullptr && view->is_exposed) [[unlikely]] {
      if (has_moved_by_distance(*view, address)) address = abi::without_view(address);
    }
    Place place = local({address, kNoBuffer});
    if (place.buffer == kNoBuffer) place.buffer = owner_of(place.space, place.offset);
    return place;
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
    return {0, reached_[space]->bytes};
  }
  ByteRange bounds(Space space, BufferId buffer) const {
    const ByteRange memory = extent(space, buffer);
    if (space == Space::GM || buffer == kNoBuffer || memory.empty()) return memory;
    return buffers_[buffer].bytes.intersection(memory);
  }

  // These two need a memory whose extent is not empty.
  std::byte* base(Space space, BufferId buffer) {
    return space == Space::GM ? gm_.at(buffer).data : reached_[space]->data;
  }
  TagMap& undefined(Space space, BufferId buffer) {
    return space == Space::GM ? gm_.at(buffer).undefined : reached_[space]->undefined;
  }

  struct LiveBuffer {
    ByteRange bytes;
    BufferId id;
  };

  BufferId declare(const BufferInfo& info);
  void retire(BufferId id);
  const std::vector<LiveBuffer>& live_buffers(Space space = Space::UB) const { return live_[as_owned(space)]; }

  // Where the next static array, and where the next buffer of a TPipe, would start.
  int64_t static_end = 0;
  int64_t given_out_end = 0;
  // From here on, UB has no buffers but is the kernel's to use: PopStackBuffer has given it out.
  int64_t stack_begin = INT64_MAX;
  int64_t fill_scratch_begin = INT64_MAX;  // the lowest that InitGlobalMemory and its kin have used
  // What the static arrays take of UB, wherever they lie.
  int64_t static_bytes = 0;
  // From the block's first SIMT call on, if the launch has said how much UB it needs (O48).
  int64_t thread_cache_begin = kNoLimit;
  Views views;

 private:
  // Whether the address has left its exposed view for another, as `base + (other - base)` does.
  bool has_moved_by_distance(const View& own, uintptr_t address) const;

  struct alignas(kBlockBytes) Block {
    std::array<std::byte, kBlockBytes> bytes;
  };
  struct OwnMemory {
    std::byte* data = nullptr;
    int64_t bytes = 0;
    TagMap undefined;
    std::vector<Block> storage;  // of those that the caller does not place
    bool is_shared = false;
  };

  BufferId owner_of(Space space, int64_t offset) const;

  PerSpace<MemorySize> sizes_;
  PerSpace<OwnMemory> own_;
  PerSpace<OwnMemory*> reached_{};
  GlobalMemory& gm_;
  BufferTable& buffers_;
  PerSpace<std::vector<LiveBuffer>> live_;  // furthest end first
};

}  // namespace ascsim
