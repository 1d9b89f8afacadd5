#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "sim/events/footprint.h"
#include "sim/events/large_vector.h"
#include "sim/events/tag_page.h"

namespace ascsim {

// Shadow state: one 32-bit tag for every byte of a memory.
class TagMap {
 public:
  using Tag = TagPage::Tag;

  explicit TagMap(int64_t size = 0, Tag tag = 0) { reset(size, tag); }

  void reset(int64_t size, Tag tag) {
    size_ = size;
    everywhere_ = tag;
    pages_.resize(static_cast<size_t>((size + kPageBytes - 1) / kPageBytes));
    for (TagPage& page : pages_) page.fill(tag);
  }

  bool is_all(ByteRange range, Tag tag) const {
    if (everywhere_ == tag) return true;
    Tag odd = 0;
    split(range, [&](size_t page, int64_t /*base*/, uint32_t from, uint32_t to) {
      if (!pages_[page].is_all(tag))
        pages_[page].for_each(from, to, [&](uint32_t, uint32_t, Tag has) { odd |= has ^ tag; });
    });
    return odd == 0;
  }

  // Calls visit(run, tag) for runs that tile `range` in order. Neighbouring runs may have the same tag.
  template <class Visit>
  void for_each(ByteRange range, Visit&& visit) const {
    split(range, [&](size_t page, int64_t base, uint32_t from, uint32_t to) {
      pages_[page].for_each(from, to, [&](uint32_t begin, uint32_t end, Tag tag) {
        visit(ByteRange{base + begin, base + end}, tag);
      });
    });
  }

  // Gives each such run the tag that change(run, tag) returns.
  template <class Change>
  void update(ByteRange range, Change&& change) {
    everywhere_.reset();
    split(range, [&](size_t page, int64_t base, uint32_t from, uint32_t to) {
      pages_[page].update(from, to, [&](uint32_t begin, uint32_t end, Tag tag) {
        return change(ByteRange{base + begin, base + end}, tag);
      });
    });
  }

  // Returns whether any byte had another tag.
  bool assign(ByteRange range, Tag tag) {
    if (everywhere_ == tag) return false;
    everywhere_ = range.contains({0, size_}) ? std::optional(tag) : std::nullopt;
    Tag odd = 0;
    split(range, [&](size_t page, int64_t /*base*/, uint32_t from, uint32_t to) {
      if (pages_[page].is_all(tag)) return;
      pages_[page].update(from, to, [&](uint32_t, uint32_t, Tag had) {
        odd |= had ^ tag;
        return tag;
      });
    });
    return odd != 0;
  }

  // Replaces every stored tag with rename(tag), and returns how many there are.
  template <class Rename>
  size_t rename(Rename&& rename) {
    everywhere_.reset();
    size_t stored = 0;
    for (TagPage& page : pages_) stored += page.rename(rename);
    return stored;
  }

 private:
  static constexpr uint32_t kPageBytes = TagPage::kBytes;

  template <class Visit>
  [[gnu::always_inline]] static void split(ByteRange range, Visit&& visit) {
    for (int64_t at = range.begin; at < range.end;) {
      const int64_t base = at & -int64_t{kPageBytes};
      const int64_t end = std::min(range.end, base + kPageBytes);
      visit(static_cast<size_t>(base) / kPageBytes, base, static_cast<uint32_t>(at - base),
            static_cast<uint32_t>(end - base));
      at = end;
    }
  }

  LargeVector<TagPage> pages_;
  int64_t size_ = 0;
  // Set if all bytes are known to share a tag, as those of an input do. Scattered reads then need not touch the pages.
  std::optional<Tag> everywhere_;
};

}  // namespace ascsim
