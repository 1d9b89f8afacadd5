#include "sim/simt/access_shortcuts.h"

#include <algorithm>

namespace ascsim {

AccessShortcuts::Shortcut& AccessShortcuts::shortcut_for(SiteId site, AccessKind kind) {
  const std::span<const uintptr_t> frames = core_.device().sites.addresses(site);
  Shortcut** place = &bucket_of(frames.empty() ? 0 : frames.front());
  while (*place != nullptr && ((*place)->site != site || (*place)->kind != kind)) place = &(*place)->next;
  if (*place == nullptr) *place = &shortcuts_.emplace_back(Shortcut{.frames = frames, .kind = kind, .site = site});
  return **place;
}

void AccessShortcuts::learn(uintptr_t address, Place at, int64_t bytes, AccessKind kind, uint32_t alignment) {
  if (at.buffer == kNoBuffer || (at.space != Space::GM && at.space != Space::UB)) return;
  const SiteId site = core_.site();
  Shortcut& shortcut = shortcut_for(site, kind);
  const uintptr_t base = address - at.offset;
  if (shortcut.bytes == bytes && shortcut.base == base && shortcut.access.buffer == at.buffer) return;

  CoreMemory& memory = core_.memory();
  const ByteRange bounds = memory.bounds(at.space, at.buffer).intersection({0, at.limit});
  const AddressRange starts{base + bounds.begin, static_cast<uintptr_t>(bounds.size() - bytes + 1)};
  const auto shares_bytes = [&](const CoreMemory::LiveBuffer& other) {
    return other.id != at.buffer && other.bytes.overlaps(bounds);
  };
  const auto lies_within = [&](abi::LocalRef reference) { return starts.contains(reference.address); };
  if (!bounds.contains(at.range(bytes)) || std::ranges::any_of(core_.scalar().lent(), lies_within) ||
      (at.space == Space::UB && std::ranges::any_of(memory.live_buffers(), shares_bytes))) {
    return;
  }
  shortcut.bytes = bytes;
  shortcut.starts = starts;
  shortcut.misalignment = alignment - 1;
  shortcut.base = base;
  shortcut.api = core_.api();
  shortcut.undefined = &memory.undefined(at.space, at.buffer);
  shortcut.access = {at.space,
                     kind,
                     at.buffer,
                     {0, bytes},
                     ScalarUnit::element_bytes_of(bytes),
                     {.through_pointer = true, .by_threads = true},
                     site};
  shortcut.entry = LaneTrace::entry_of(site, shortcut.access, alignment);
  shortcut.lines.fill(kNoLine);
}

}  // namespace ascsim
