#pragma once

#include <algorithm>
#include <array>

#include "sim/events/threads.h"
#include "sim/memory/core_memory.h"

namespace ascsim {

// What the last plain access at each site of a SIMT call turned out to be. Thousands of threads make it again.
class AccessShortcuts {
 public:
  struct Shortcut {
    ScalarAccess access{};  // the latest
    uint32_t line = 0;
    uintptr_t base = 0;
    ByteRange bounds{};
    TagMap* undefined = nullptr;
  };

  void clear() { shortcuts_.fill({}); }

  void learn(CoreMemory& memory, const ThreadEvent& event, uint32_t line) {
    const ScalarAccess& access = event.access;
    const bool is_plain = access.traits == AccessTraits{.through_pointer = true, .by_threads = true} &&
                          access.kind == (event.changed ? AccessKind::Write : AccessKind::Read);
    Shortcut& shortcut = shortcuts_[access.site % shortcuts_.size()];
    const uintptr_t base = last_address_ - access.bytes.begin;
    const bool is_known = shortcut.access.site == access.site && shortcut.line == line && shortcut.base == base;
    if (!is_plain || is_known || access.buffer == kNoBuffer) return;
    // The event does not say which view the pointer was derived from.
    const Place place = access.space == Space::GM ? memory.global(last_address_) : memory.local_pointer(last_address_);
    if (place.buffer != access.buffer || place.offset != access.bytes.begin) return;
    const ByteRange bounds = memory.bounds(access.space, access.buffer).intersection({0, place.limit});
    const auto shares_bytes = [&](const CoreMemory::LiveBuffer& other) {
      return other.id != access.buffer && other.bytes.overlaps(bounds);
    };
    const auto& live = memory.live_buffers();
    if (access.space == Space::UB && std::any_of(live.begin(), live.end(), shares_bytes)) return;
    shortcut = {access, line, base, bounds, &memory.undefined(access.space, access.buffer)};
  }

  // Null unless the access is in bounds, and loads defined bytes or is the first to define the ones it stores to.
  const Shortcut* take(SiteId site, uintptr_t address, int64_t size, AccessKind kind) {
    last_address_ = address;
    Shortcut& shortcut = shortcuts_[site % shortcuts_.size()];
    ScalarAccess& last = shortcut.access;
    const auto offset = static_cast<int64_t>(address - shortcut.base);
    const ByteRange bytes{offset, offset + size};
    if (last.site != site || last.kind != kind || last.bytes.size() != size || !shortcut.bounds.contains(bytes)) {
      return nullptr;
    }
    // A thread runs its whole loop before the next one starts, so its strides are too long for the host to follow.
    __builtin_prefetch(reinterpret_cast<const void*>(address + (offset - last.bytes.begin)));
    last.bytes = bytes;
    TagMap& undefined = *shortcut.undefined;
    return (kind == AccessKind::Read ? undefined.is_all(bytes, kDefinedTag) : undefined.assign(bytes, kDefinedTag))
               ? &shortcut
               : nullptr;
  }

 private:
  std::array<Shortcut, 64> shortcuts_{};
  uintptr_t last_address_ = 0;  // that take() was asked for
};

}  // namespace ascsim
