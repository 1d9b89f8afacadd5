#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

namespace ascsim {

// The tags of one page of a TagMap. It holds a few runs until scalar or strided accesses fragment it. Then it holds a
// head, a tail, and between them a window with one cell per granule, which is as coarse as those accesses allow.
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
      const Run found = runs_ == 0 ? cell_run(from, to) : listed_run(run = run_at(from, run), to);
      visit(from, found.end, found.tag);
      from = found.end;
    }
  }

  template <class Change>
  void update(uint32_t from, uint32_t to, Change&& change) {
    if (runs_ == 0) {
      if (!is_one_cell(from, to)) return update_cells(from, to, change);
      *cell_at(from) = change(from, to, *cell_at(from));
      return;
    }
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

  void prefetch(uint32_t byte) const {
    if (runs_ == 0) __builtin_prefetch(cell_at(byte));
  }

  template <class Rename>
  size_t rename(Rename& rename) {
    const auto rename_all = [&](Tag* tags, size_t count) {
      std::transform(tags, tags + count, tags, [&](Tag tag) { return rename(tag); });
      return count;
    };
    if (runs_ != 0) return rename_all(tags_.data(), runs_);
    return rename_all(tags_.data(), 2) + rename_all(cell_at(ends_[kHead]), (ends_[kWindow] - ends_[kHead]) >> shift_);
  }

 private:
  static constexpr uint32_t kMaxRuns = 8;
  // An update this long may well have left few runs, and costs about as much as counting them.
  static constexpr uint32_t kBytesWorthGathering = kBytes / 4;

  // With cells, these are the places in `ends_` and `tags_`.
  static constexpr size_t kHead = 0;
  static constexpr size_t kWindow = 1;
  static constexpr size_t kTail = 1;

  struct Run {
    uint32_t end;
    Tag tag;
  };
  using Four = Tag __attribute__((vector_size(4 * sizeof(Tag))));

  uint32_t run_at(uint32_t byte, uint32_t first) const {
    while (ends_[first] <= byte) ++first;
    return first;
  }

  Run listed_run(uint32_t run, uint32_t to) const { return {std::min<uint32_t>(ends_[run], to), tags_[run]}; }
  Tag* cell_at(uint32_t byte) const { return cells_.get() + (byte >> shift_); }
  bool is_one_cell(uint32_t from, uint32_t to) const {
    const uint32_t granule = 1U << shift_;
    return to - from == granule && from % granule == 0 && from >= ends_[kHead] && to <= ends_[kWindow];
  }

  static bool are_sixteen(const Tag* cells, Tag tag) {
    std::array<Four, 4> four;
    std::memcpy(four.data(), cells, sizeof four);
    const auto odd =
        std::bit_cast<std::array<uint64_t, 2>>((four[0] ^ tag) | (four[1] ^ tag) | (four[2] ^ tag) | (four[3] ^ tag));
    return (odd[0] | odd[1]) == 0;
  }

  Run cell_run(uint32_t from, uint32_t to) const {
    if (from < ends_[kHead]) return listed_run(kHead, to);
    if (from >= ends_[kWindow]) return {to, tags_[kTail]};
    uint32_t cell = from >> shift_;
    const Tag tag = cells_[cell];
    const uint32_t last = (std::min<uint32_t>(to, ends_[kWindow]) - 1) >> shift_;
    while (cell + 16 <= last && are_sixteen(&cells_[cell + 1], tag)) cell += 16;
    while (cell < last && cells_[cell + 1] == tag) ++cell;
    return {std::min((cell + 1) << shift_, to), tag};
  }

  void fill_cells(uint32_t from, uint32_t to, Tag tag) {
    Tag* cell = cell_at(from);
    const Tag* const end = cell_at(to);
    const Four four{tag, tag, tag, tag};
    for (; end - cell >= 4; cell += 4) std::memcpy(cell, &four, sizeof four);
    for (; cell < end; ++cell) *cell = tag;
  }

  void widen_window(uint32_t from, uint32_t to) {
    if (from < ends_[kHead]) fill_cells(from, std::exchange(ends_[kHead], from), tags_[kHead]);
    if (to > ends_[kWindow]) fill_cells(std::exchange(ends_[kWindow], to), to, tags_[kTail]);
  }

  // The bytes lie in one of the three parts.
  void assign_cells(uint32_t from, uint32_t to, Tag tag) {
    if (const auto shift = static_cast<uint8_t>(std::countr_zero(from | to)); shift < shift_) refine(shift);
    if (from == 0 && to <= ends_[kHead]) {
      widen_window(to, to);
      tags_[kHead] = tag;
    } else if (to == kBytes && from >= ends_[kWindow]) {
      widen_window(from, from);
      tags_[kTail] = tag;
    } else {
      widen_window(from, to);
      fill_cells(from, to, tag);
    }
  }

  template <class Change>
  void update_cells(uint32_t from, uint32_t to, Change& change) {
    for (uint32_t at = from; at < to;) {
      const Run old = cell_run(at, to);
      const Tag tag = change(at, old.end, old.tag);
      if (tag != old.tag) assign_cells(at, old.end, tag);
      at = old.end;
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
    ends_[kHead] = ends[0];
    ends_[kWindow] = ends[count - 2];
    tags_[kHead] = tags[0];
    tags_[kTail] = tags[count - 1];
    for (uint32_t run = 1; run + 1 < count; ++run) fill_cells(ends[run - 1], ends[run], tags[run]);
  }

  // Goes back to runs if there are few enough, and otherwise narrows the window to the part that needs cells.
  [[gnu::noinline]] void gather() {
    const uint32_t granule = 1U << shift_;
    uint16_t& begin = ends_[kHead];
    uint16_t& end = ends_[kWindow];
    if (begin == 0) tags_[kHead] = cell_run(0, 1).tag;
    if (end == kBytes) tags_[kTail] = cell_run(kBytes - 1, kBytes).tag;
    while (begin < end && *cell_at(begin) == tags_[kHead]) begin += granule;
    while (begin < end && *cell_at(end - granule) == tags_[kTail]) end -= granule;

    TagPage listed;
    listed.runs_ = 0;
    for (uint32_t at = 0; at < kBytes; at = listed.ends_[listed.runs_++]) {
      if (listed.runs_ == kMaxRuns) return;
      const Run run = cell_run(at, kBytes);
      listed.ends_[listed.runs_] = static_cast<uint16_t>(run.end);
      listed.tags_[listed.runs_] = run.tag;
    }
    *this = std::move(listed);
  }

  [[gnu::noinline]] void refine(uint8_t shift) {
    const std::unique_ptr<Tag[]> coarse = std::exchange(cells_, std::unique_ptr<Tag[]>(new Tag[kBytes >> shift]));
    const uint32_t granule = 1U << std::exchange(shift_, shift);
    for (uint32_t at = ends_[kHead]; at < ends_[kWindow]; at += granule)
      fill_cells(at, at + granule, coarse[at / granule]);
  }

  std::unique_ptr<Tag[]> cells_;
  uint8_t shift_ = 0;
  uint8_t runs_ = 1;  // 0 while the cells hold the tags
  std::array<uint16_t, kMaxRuns> ends_{};
  std::array<Tag, kMaxRuns> tags_{};
};

}  // namespace ascsim
