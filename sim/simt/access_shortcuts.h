#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <span>
#include <utility>

#include "sim/core/core.h"
#include "sim/core/lane_trace.h"
#include "sim/simt/thread_log.h"

namespace ascsim {

// What a plain access at each site of a SIMT call turned out to be. Thousands of threads make it again, and then need
// only their bounds, alignment and definedness checked. Each is logged just as ScalarUnit::admit would have it.
class AccessShortcuts {
 public:
  AccessShortcuts(Core& core, ThreadLog& log) : core_(core), log_(log) {}

  // As in ThreadSink.
  void learn(uintptr_t address, Place at, int64_t bytes, AccessKind kind, uint32_t alignment);
  void forget() {
    for (Shortcut& shortcut : shortcuts_) shortcut.bytes = kUnusable;
  }

  [[gnu::always_inline]] bool load(uintptr_t address, int64_t bytes, const void* frame) {
    Shortcut* const shortcut = enter(address, bytes, AccessKind::Read, frame);
    if (shortcut == nullptr) return false;
    const auto offset = static_cast<int64_t>(address - shortcut->base);
    const TagMap& undefined = *shortcut->undefined;
    if (!undefined.is_everywhere(kDefinedTag) && !undefined.is_all({offset, offset + bytes}, kDefinedTag)) return false;
    admit(*shortcut, offset);
    log(*shortcut, offset, /*changed=*/false);
    return true;
  }

  [[gnu::always_inline]] bool store(uintptr_t address, int64_t bytes, const void* frame) {
    Shortcut* const shortcut = enter(address, bytes, AccessKind::Write, frame);
    if (shortcut == nullptr) return false;
    const auto offset = static_cast<int64_t>(address - shortcut->base);
    admit(*shortcut, offset);
    TagMap& undefined = *shortcut->undefined;
    const bool defines =
        !undefined.is_everywhere(kDefinedTag) && undefined.assign({offset, offset + bytes}, kDefinedTag);
    if (defines || bytes > ScalarUnit::kMostBytesCompared) {
      log(*shortcut, offset, /*changed=*/true);
    } else {
      unsettled_ = shortcut;
      before_ = contents_of(*shortcut);
    }
    return true;
  }

  [[gnu::always_inline]] void settle() {
    if (unsettled_ == nullptr) return;
    Shortcut& store = *std::exchange(unsettled_, nullptr);
    const Contents after = contents_of(store);
    log(store, static_cast<int64_t>(store.address - store.base),
        after.low != before_.low || after.high != before_.high);
  }

  // Whether any store has changed its bytes since the last call.
  bool take_changes() { return std::exchange(has_changes_, false); }

 private:
  static constexpr int64_t kUnusable = -1;
  static constexpr uint32_t kNoLine = UINT32_MAX;
  static constexpr uintptr_t kIterationsAhead = 4;

  struct Shortcut {
    std::span<const uintptr_t> frames{};  // of its site
    Shortcut* next = nullptr;             // in its bucket
    AccessKind kind = AccessKind::Read;
    SiteId site = kNoSite;
    int64_t bytes = kUnusable;
    AddressRange starts{};  // where an access that is within bounds may start
    uintptr_t misalignment = 0;
    uintptr_t base = 0;
    const char* api = "";
    TagMap* undefined = nullptr;
    LaneTrace::Entry entry{};                         // for offset 0
    std::array<uint32_t, 2> lines{kNoLine, kNoLine};  // by whether the access changed its bytes
    uintptr_t address = 0;                            // of the latest
    uintptr_t last_step = 0;
    uintptr_t stride = 0;  // a step that came twice in a row
    ScalarAccess access{};
  };

  struct Contents {
    uint64_t low = 0;
    uint64_t high = 0;
  };
  static_assert(sizeof(Contents) == ScalarUnit::kMostBytesCompared);

  Shortcut*& bucket_of(uintptr_t code) { return buckets_[code / 8 % buckets_.size()]; }

  // Null unless the access is within the bounds of its site's shortcut, and aligned.
  [[gnu::always_inline]] Shortcut* enter(uintptr_t address, int64_t bytes, AccessKind kind, const void* frame) {
    Shortcut* shortcut = bucket_of(static_cast<const uintptr_t*>(frame)[1] - 1);
    while (shortcut != nullptr &&
           (shortcut->kind != kind ||
            !SiteTable::leads_through(shortcut->frames, reinterpret_cast<uintptr_t>(frame), core_.frames()))) {
      shortcut = shortcut->next;
    }
    if (shortcut == nullptr || shortcut->bytes != bytes || !shortcut->starts.contains(address) ||
        (address & shortcut->misalignment) != 0 || !core_.scalar().is_settled()) [[unlikely]] {
      return nullptr;
    }
    settle();
    return core_.reenter(shortcut->api, shortcut->site) ? shortcut : nullptr;
  }

  [[gnu::always_inline]] void admit(Shortcut& shortcut, int64_t offset) {
    const uintptr_t address = shortcut.base + offset;
    // A thread runs its whole loop before the next one starts, so its strides are too long for the host to follow.
    const uintptr_t step = address - std::exchange(shortcut.address, address);
    if (step == std::exchange(shortcut.last_step, step)) shortcut.stride = step;
    __builtin_prefetch(reinterpret_cast<const void*>(address + kIterationsAhead * shortcut.stride));
    Core::spend(ScalarUnit::kAccessWork);
    core_.scalar().forget_poll();
    running.lane->add_entry({shortcut.entry.what, shortcut.entry.where | static_cast<uint64_t>(offset)});
  }

  [[gnu::always_inline]] void log(Shortcut& shortcut, int64_t offset, bool changed) {
    uint32_t& line = shortcut.lines[changed ? 1 : 0];
    if (line == kNoLine) [[unlikely]]
      line = log_.line_for({shortcut.access, 0, ThreadEvent::Kind::Access, changed});
    log_.add(line, offset);
    if (changed) has_changes_ = true;
  }

  // Of the latest access.
  [[gnu::always_inline]] static Contents contents_of(const Shortcut& shortcut) {
    const auto* const at = reinterpret_cast<const void*>(shortcut.address);
    const auto read = [at](auto word) {
      std::memcpy(&word, at, sizeof word);
      return Contents{word};
    };
    if (shortcut.bytes == sizeof(uint32_t)) return read(uint32_t{});
    if (shortcut.bytes == sizeof(uint16_t)) return read(uint16_t{});
    if (shortcut.bytes == sizeof(uint64_t)) return read(uint64_t{});
    Contents contents;
    std::memcpy(static_cast<void*>(&contents), at, static_cast<size_t>(shortcut.bytes));
    return contents;
  }

  Shortcut& shortcut_for(SiteId site, AccessKind kind);

  Core& core_;
  ThreadLog& log_;
  Shortcut* unsettled_ = nullptr;
  Contents before_;
  bool has_changes_ = false;
  std::array<Shortcut*, 256> buckets_{};  // by the address of the access's own code
  std::deque<Shortcut> shortcuts_;
};

}  // namespace ascsim
