#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

namespace ascsim {

// The tags of one page of a TagMap. It holds a few runs until scalar or strided accesses fragment it; then it holds one
// cell per granule, and the granule is as coarse as those accesses allow.
class TagPage {
 public:
  using Tag = uint32_t;
  static constexpr uint32_t kBytes = 4096;

  void fill(Tag tag) {
    cells_.reset();
    runs_ = 1;
    ends_[0] = kBytes;
    tags_[0] = tag;
  }
  bool is_all(Tag tag) const { return runs_ == 1 && tags_[0] == tag; }

  template <class Visit>
  void for_each(uint32_t from, uint32_t to, Visit&& visit) const {
    for (uint32_t run = 0; from < to;) {
      const Tag tag = runs_ == 0 ? cells_[from >> shift_] : tags_[run = run_at(from, run)];
      const uint32_t end = runs_ == 0 ? end_of_cell_run(from, to) : std::min<uint32_t>(ends_[run], to);
      visit(from, end, tag);
      from = end;
    }
  }

  template <class Change>
  void update(uint32_t from, uint32_t to, Change&& change) {
    if (runs_ == 0) return update_cells(from, to, change);
    const uint32_t run = run_at(from, 0);
    if (ends_[run] < to) return update_runs(from, to, change);
    // Within one run, as a loop's tiles are from its second round on.
    const Tag tag = change(from, to, tags_[run]);
    if (tag == tags_[run]) return;
    const bool starts_run = from == (run == 0 ? 0 : ends_[run - 1]);
    const bool joins_previous = run > 0 && tags_[run - 1] == tag;
    if (starts_run && to == ends_[run] && !joins_previous && (run + 1 == runs_ || tags_[run + 1] != tag)) {
      tags_[run] = tag;
    } else if (starts_run && to < ends_[run] && joins_previous) {
      ends_[run - 1] = static_cast<uint16_t>(to);
    } else {
      assign_runs(from, to, tag);
    }
  }

  template <class Rename>
  size_t rename(Rename& rename) {
    Tag* tags = runs_ == 0 ? cells_.get() : tags_.data();
    const size_t count = runs_ == 0 ? kBytes >> shift_ : runs_;
    std::transform(tags, tags + count, tags, [&](Tag tag) { return rename(tag); });
    return count;
  }

 private:
  static constexpr uint32_t kMaxRuns = 8;
  // An update this long may well have left few runs, and costs about as much as counting them.
  static constexpr uint32_t kBytesWorthGathering = kBytes / 4;

  using Four = Tag __attribute__((vector_size(4 * sizeof(Tag))));

  uint32_t run_at(uint32_t byte, uint32_t first) const {
    while (ends_[first] <= byte) ++first;
    return first;
  }

  static bool are_sixteen(const Tag* cells, Tag tag) {
    std::array<Four, 4> four;
    std::memcpy(four.data(), cells, sizeof four);
    const auto odd =
        std::bit_cast<std::array<uint64_t, 2>>((four[0] ^ tag) | (four[1] ^ tag) | (four[2] ^ tag) | (four[3] ^ tag));
    return (odd[0] | odd[1]) == 0;
  }

  uint32_t end_of_cell_run(uint32_t from, uint32_t to) const {
    uint32_t cell = from >> shift_;
    const Tag tag = cells_[cell];
    const uint32_t last = (to - 1) >> shift_;
    while (cell + 16 <= last && are_sixteen(&cells_[cell + 1], tag)) cell += 16;
    while (cell < last && cells_[cell + 1] == tag) ++cell;
    return std::min((cell + 1) << shift_, to);
  }

  void fill_cells(uint32_t from, uint32_t to, Tag tag) {
    Tag* cell = &cells_[from >> shift_];
    const Tag* const end = cells_.get() + (to >> shift_);
    const Four four{tag, tag, tag, tag};
    for (; end - cell >= 4; cell += 4) std::memcpy(cell, &four, sizeof four);
    for (; cell < end; ++cell) *cell = tag;
  }

  template <class Change>
  void update_cells(uint32_t from, uint32_t to, Change& change) {
    for (uint32_t at = from; at < to;) {
      const Tag old_tag = cells_[at >> shift_];
      const uint32_t end = end_of_cell_run(at, to);
      const Tag tag = change(at, end, old_tag);
      if (tag != old_tag) {
        if (const auto shift = static_cast<uint8_t>(std::countr_zero(at | end)); shift < shift_) refine(shift);
        fill_cells(at, end, tag);
      }
      at = end;
    }
    if (to - from >= kBytesWorthGathering) gather();
  }

  [[gnu::noinline]] void assign_runs(uint32_t from, uint32_t to, Tag tag) {
    const auto constant = [tag](uint32_t, uint32_t, Tag) { return tag; };
    update_runs(from, to, constant);
  }

  template <class Change>
  [[gnu::noinline]] void update_runs(uint32_t from, uint32_t to, Change& change) {
    std::array<uint16_t, kMaxRuns + 2> ends;
    std::array<Tag, kMaxRuns + 2> tags;
    uint32_t count = 0;
    const auto append = [&](uint32_t end, Tag tag) {
      if (count == 0 || tags[count - 1] != tag) tags[count++] = tag;
      ends[count - 1] = static_cast<uint16_t>(end);
    };
    for (uint32_t run = 0, begin = 0; run < runs_; begin = ends_[run++]) {
      const uint32_t end = ends_[run];
      const uint32_t low = std::clamp(from, begin, end);
      const uint32_t high = std::clamp(to, begin, end);
      if (begin < low) append(low, tags_[run]);
      if (low < high) append(high, change(low, high, tags_[run]));
      if (high < end) append(end, tags_[run]);
    }
    if (count > kMaxRuns) return spread(ends.data(), tags.data(), count);
    runs_ = static_cast<uint8_t>(count);
    for (uint32_t run = 0; run < count; ++run) {
      ends_[run] = ends[run];
      tags_[run] = tags[run];
    }
  }

  [[gnu::noinline]] void spread(const uint16_t* ends, const Tag* tags, uint32_t count) {
    uint32_t boundaries = 0;
    for (uint32_t run = 0; run < count; ++run) boundaries |= ends[run];
    runs_ = 0;
    shift_ = static_cast<uint8_t>(std::countr_zero(boundaries));
    cells_.reset(new Tag[kBytes >> shift_]);
    for (uint32_t run = 0, begin = 0; run < count; begin = ends[run++]) fill_cells(begin, ends[run], tags[run]);
  }

  // Goes back to runs if there are few enough.
  [[gnu::noinline]] void gather() {
    uint8_t count = 0;
    for (uint32_t at = 0; at < kBytes; at = ends_[count++]) {
      if (count == kMaxRuns) return;
      tags_[count] = cells_[at >> shift_];
      ends_[count] = static_cast<uint16_t>(end_of_cell_run(at, kBytes));
    }
    runs_ = count;
    cells_.reset();
  }

  [[gnu::noinline]] void refine(uint8_t shift) {
    const std::unique_ptr<Tag[]> coarse = std::exchange(cells_, std::unique_ptr<Tag[]>(new Tag[kBytes >> shift]));
    const uint32_t granule = 1U << std::exchange(shift_, shift);
    for (uint32_t at = 0; at < kBytes; at += granule) fill_cells(at, at + granule, coarse[at / granule]);
  }

  std::unique_ptr<Tag[]> cells_;
  uint8_t shift_ = 0;
  uint8_t runs_ = 1;  // 0 while the cells hold the tags
  std::array<uint16_t, kMaxRuns> ends_{};
  std::array<Tag, kMaxRuns> tags_{};
};

}  // namespace ascsim
