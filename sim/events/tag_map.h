#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/events/footprint.h"

namespace ascsim {

// Shadow state: one 32-bit tag for every byte of a memory. A page holds a few runs until scalar or strided accesses
// fragment it; then it holds one cell per granule, and the granule is as coarse as those accesses allow.
class TagMap {
 public:
  using Tag = uint32_t;

  explicit TagMap(int64_t size = 0, Tag tag = 0) { reset(size, tag); }

  void reset(int64_t size, Tag tag) {
    pages_.resize(static_cast<size_t>((size + kPageBytes - 1) / kPageBytes));
    for (Page& page : pages_) page.fill(tag);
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
    split(range, [&](size_t page, int64_t base, uint32_t from, uint32_t to) {
      pages_[page].update(from, to, [&](uint32_t begin, uint32_t end, Tag tag) {
        return change(ByteRange{base + begin, base + end}, tag);
      });
    });
  }

  void assign(ByteRange range, Tag tag) {
    update(range, [tag](ByteRange, Tag) { return tag; });
  }

  // Replaces every stored tag with rename(tag), and returns how many there are.
  template <class Rename>
  size_t rename(Rename&& rename) {
    size_t stored = 0;
    for (Page& page : pages_) stored += page.rename(rename);
    return stored;
  }

 private:
  static constexpr uint32_t kPageBytes = 4096;
  static constexpr uint32_t kMaxRuns = 8;

  class Page {
   public:
    void fill(Tag tag) {
      cells_.reset();
      runs_ = 1;
      ends_[0] = kPageBytes;
      tags_[0] = tag;
    }

    template <class Visit>
    void for_each(uint32_t from, uint32_t to, Visit&& visit) const {
      if (cells_) {
        while (from < to) {
          const Tag tag = cells_[from >> shift_];
          const uint32_t end = end_of_cell_run(from, to);
          visit(from, end, tag);
          from = end;
        }
        return;
      }
      for (uint32_t run = 0; from < to; ++run) {
        if (ends_[run] <= from) continue;
        const uint32_t end = std::min<uint32_t>(ends_[run], to);
        visit(from, end, tags_[run]);
        from = end;
      }
    }

    template <class Change>
    void update(uint32_t from, uint32_t to, Change&& change) {
      if (cells_) {
        update_cells(from, to, change);
      } else if (runs_ == 1 && to - from == kPageBytes) {
        tags_[0] = change(from, to, tags_[0]);
      } else {
        update_runs(from, to, change);
      }
    }

    template <class Rename>
    size_t rename(Rename& rename) {
      Tag* tags = cells_ ? cells_.get() : tags_.data();
      const size_t count = cells_ ? kPageBytes >> shift_ : runs_;
      std::transform(tags, tags + count, tags, [&](Tag tag) { return rename(tag); });
      return count;
    }

   private:
    uint32_t end_of_cell_run(uint32_t from, uint32_t to) const {
      uint32_t cell = from >> shift_;
      const Tag tag = cells_[cell];
      const uint32_t last = (to - 1) >> shift_;
      while (cell < last && cells_[cell + 1] == tag) ++cell;
      return std::min((cell + 1) << shift_, to);
    }

    template <class Change>
    void update_cells(uint32_t from, uint32_t to, Change& change) {
      uint32_t at = from;
      bool uniform = true;
      Tag previous = 0;
      while (at < to) {
        const Tag old_tag = cells_[at >> shift_];
        const uint32_t end = end_of_cell_run(at, to);
        const Tag tag = change(at, end, old_tag);
        if (tag != old_tag) {
          refine(static_cast<uint8_t>(std::countr_zero(at | end)));
          std::fill(cells_.get() + (at >> shift_), cells_.get() + (end >> shift_), tag);
        }
        uniform = uniform && (at == from || tag == previous);
        previous = tag;
        at = end;
      }
      if (uniform && to - from == kPageBytes) fill(previous);
    }

    template <class Change>
    void update_runs(uint32_t from, uint32_t to, Change& change) {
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

    void spread(const uint16_t* ends, const Tag* tags, uint32_t count) {
      uint32_t boundaries = 0;
      for (uint32_t run = 0; run < count; ++run) boundaries |= ends[run];
      shift_ = static_cast<uint8_t>(std::countr_zero(boundaries));
      cells_.reset(new Tag[kPageBytes >> shift_]);
      for (uint32_t run = 0, begin = 0; run < count; begin = ends[run++]) {
        std::fill(cells_.get() + (begin >> shift_), cells_.get() + (ends[run] >> shift_), tags[run]);
      }
    }

    void refine(uint8_t shift) {
      if (shift >= shift_) return;
      std::unique_ptr<Tag[]> finer(new Tag[kPageBytes >> shift]);
      for (uint32_t cell = 0; cell < kPageBytes >> shift; ++cell) finer[cell] = cells_[cell >> (shift_ - shift)];
      cells_ = std::move(finer);
      shift_ = shift;
    }

    std::unique_ptr<Tag[]> cells_;
    uint8_t shift_ = 0;
    uint8_t runs_ = 1;
    std::array<uint16_t, kMaxRuns> ends_{};
    std::array<Tag, kMaxRuns> tags_{};
  };

  template <class Visit>
  static void split(ByteRange range, Visit&& visit) {
    for (int64_t at = range.begin; at < range.end;) {
      const int64_t base = at & -int64_t{kPageBytes};
      const int64_t end = std::min(range.end, base + kPageBytes);
      visit(static_cast<size_t>(base) / kPageBytes, base, static_cast<uint32_t>(at - base),
            static_cast<uint32_t>(end - base));
      at = end;
    }
  }

  std::vector<Page> pages_;
};

}  // namespace ascsim
