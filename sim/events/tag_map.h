#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/events/footprint.h"
#include "sim/events/tag_page.h"

namespace ascsim {

// Shadow state: one 32-bit tag for every byte of a memory. Parts whose tags have never changed take no room.
class TagMap {
 public:
  using Tag = TagPage::Tag;

  explicit TagMap(int64_t size = 0, Tag tag = 0) { reset(size, tag); }

  void reset(int64_t size, Tag tag) {
    if (size != size_) groups_.clear();
    size_ = size;
    everywhere_ = blank_tag_ = tag;
    blank_.fill(tag);
    groups_.resize((page_count() + kGroupPages - 1) / kGroupPages);
    for (size_t group = 0; group < groups_.size(); ++group) {
      for (TagPage& page : pages_of(group)) page.fill(tag);
    }
  }

  // At no cost, so it may say no where is_all() would say yes.
  bool is_everywhere(Tag tag) const { return everywhere_ == tag; }

  bool is_all(ByteRange range, Tag tag) const {
    if (everywhere_ == tag) return true;
    Tag odd = 0;
    split(range, [&](size_t page, int64_t /*base*/, uint32_t from, uint32_t to) {
      const TagPage& tags = to_read(page);
      if (!tags.is_all(tag)) tags.for_each(from, to, [&](uint32_t, uint32_t, Tag has) { odd |= has ^ tag; });
    });
    return odd == 0;
  }

  // Calls visit(run, tag) for runs that tile `range` in order. Neighbouring runs may have the same tag.
  template <class Visit>
  void for_each(ByteRange range, Visit&& visit) const {
    split(range, [&](size_t page, int64_t base, uint32_t from, uint32_t to) {
      to_read(page).for_each(from, to, [&](uint32_t begin, uint32_t end, Tag tag) {
        visit(ByteRange{base + begin, base + end}, tag);
      });
    });
  }

  // Gives each such run the tag that change(run, tag) returns.
  template <class Change>
  void update(ByteRange range, Change&& change) {
    everywhere_.reset();
    split(range, [&](size_t page, int64_t base, uint32_t from, uint32_t to) {
      TagPage* const group = groups_[page / kGroupPages].get();
      if (group == nullptr) [[unlikely]]
        return assign_blank(page, from, to, change(ByteRange{base + from, base + to}, blank_tag_));
      group[page % kGroupPages].update(from, to, [&](uint32_t begin, uint32_t end, Tag tag) {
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
      if (to_read(page).is_all(tag)) return;
      to_write(page).update(from, to, [&](uint32_t, uint32_t, Tag had) {
        odd |= had ^ tag;
        return tag;
      });
    });
    return odd != 0;
  }

  // For scattered bytes that will soon be asked about.
  void prefetch(int64_t byte) const { to_read(static_cast<size_t>(byte) / kPageBytes).prefetch(byte % kPageBytes); }

  // Replaces every stored tag with rename(tag), and returns how many there are.
  template <class Rename>
  size_t rename(Rename&& rename) {
    everywhere_.reset();
    blank_.fill(blank_tag_ = rename(blank_tag_));
    size_t stored = 1;
    for (size_t group = 0; group < groups_.size(); ++group) {
      for (TagPage& page : pages_of(group)) stored += page.rename(rename);
    }
    return stored;
  }

 private:
  static constexpr uint32_t kPageBytes = TagPage::kBytes;
  static constexpr size_t kGroupPages = 64;

  size_t page_count() const { return static_cast<size_t>((size_ + kPageBytes - 1) / kPageBytes); }
  size_t size_of(size_t group) const { return std::min(kGroupPages, page_count() - group * kGroupPages); }
  std::span<TagPage> pages_of(size_t group) { return {groups_[group].get(), groups_[group] ? size_of(group) : 0}; }

  const TagPage& to_read(size_t page) const {
    const TagPage* group = groups_[page / kGroupPages].get();
    return group != nullptr ? group[page % kGroupPages] : blank_;
  }
  TagPage& to_write(size_t page) {
    if (!groups_[page / kGroupPages]) make_group(page / kGroupPages);
    return groups_[page / kGroupPages][page % kGroupPages];
  }
  [[gnu::noinline]] void make_group(size_t group) {
    groups_[group] = std::make_unique<TagPage[]>(size_of(group));
    for (TagPage& page : pages_of(group)) page.fill(blank_tag_);
  }
  [[gnu::noinline]] void assign_blank(size_t page, uint32_t from, uint32_t to, Tag tag) {
    if (tag != blank_tag_) to_write(page).update(from, to, [tag](uint32_t, uint32_t, Tag) { return tag; });
  }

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

  std::vector<std::unique_ptr<TagPage[]>> groups_;  // null while all its pages are like `blank_`
  TagPage blank_;
  Tag blank_tag_ = 0;
  int64_t size_ = 0;
  // Set if all bytes are known to share a tag, as those of an input do. Scattered reads then need not touch the pages.
  std::optional<Tag> everywhere_;
};

}  // namespace ascsim
