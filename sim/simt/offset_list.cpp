#include "sim/simt/offset_list.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ascsim {
namespace {

// Sorting rows of adjoining accesses beats taking the accesses one by one if they have this many on average.
constexpr size_t kLeastAccessesInRow = 16;
// A bitmap costs a pass over its words, so it beats sorting while there are no more than this many for each offset.
constexpr uint64_t kMostWordsPerOffset = 8;

// A gap of one cache line after every 4 KiB. Without it, strides that are powers of two all fall in one set of the
// host's cache.
constexpr uint64_t spaced(uint64_t word) { return word + word / 512 * 8; }

template <class Visit>
void for_each_offset(std::span<const OffsetRun> runs, const Visit& visit) {
  for (const OffsetRun run : runs) {
    for (int64_t left = run.count, offset = run.first; left > 0; --left, offset += run.stride) visit(offset);
  }
}

}  // namespace

void OffsetList::add_uneven(int64_t offset) {
  if (open_.count == 1) {
    open_ = {open_.first, offset - open_.first, 2};
    next_ = offset + open_.stride;
  } else {
    close();
    open_ = {offset, 0, 1};
  }
}

void OffsetList::close() {
  if (open_.count != 0) runs_.push_back(open_);
  open_.count = 0;
  next_ = kNoOffset;
}

// Joins bytes that come in rising order into runs, and evenly spaced runs into stripes.
class OffsetCover::Joiner {
 public:
  void add(ByteRange bytes) {
    covered_.any_twice |= bytes.begin < run_.end;
    if (bytes.begin > run_.end) {
      end_run();
      run_.begin = bytes.begin;
    }
    run_.end = std::max(run_.end, bytes.end);
  }
  void note_repeat() { covered_.any_twice = true; }

  Covered finish() {
    end_run();
    covered_.bytes.add(stripe_);
    return std::move(covered_);
  }

 private:
  void end_run() {
    if (stripe_.count == 1) stripe_.stride = run_.begin - stripe_.begin;
    if (run_.size() == stripe_.length && run_.begin == stripe_.begin + stripe_.count * stripe_.stride) {
      ++stripe_.count;
    } else {
      covered_.bytes.add(std::exchange(stripe_, {run_.begin, run_.size()}));
    }
  }

  ByteRange run_{-1, -1};
  Stripe stripe_{.count = 0};
  Covered covered_;
};

OffsetCover::Covered OffsetCover::cover(std::span<const OffsetRun> runs, int64_t access_bytes) {
  size_t count = 0;
  for (const OffsetRun& run : runs) count += static_cast<size_t>(run.count);
  Joiner joiner;
  if (!join_rows(runs, access_bytes, count / kLeastAccessesInRow, joiner))
    join_offsets(runs, access_bytes, count, joiner);
  return joiner.finish();
}

// Neighbouring threads mostly take the same steps, side by side. False if that leaves too many rows.
bool OffsetCover::join_rows(std::span<const OffsetRun> runs, int64_t access_bytes, size_t most_rows, Joiner& joiner) {
  stripes_.clear();
  size_t rows = 0;
  for (const OffsetRun& run : runs) {
    const Stripe next = run.stride == access_bytes ? Stripe{run.first, run.count * access_bytes}
                                                   : Stripe{run.first, access_bytes, run.stride, run.count};
    Stripe* const last = stripes_.empty() ? nullptr : &stripes_.back();
    if (last != nullptr && last->begin + last->length == next.begin && last->stride == next.stride &&
        last->count == next.count) {
      last->length += next.length;
      continue;
    }
    rows += static_cast<size_t>(next.count);
    if (rows > most_rows) return false;
    stripes_.push_back(next);
  }
  rows_.clear();
  for (const Stripe& stripe : stripes_) {
    for (int64_t row = 0, at = stripe.begin; row < stripe.count; ++row, at += stripe.stride)
      rows_.push_back({at, at + stripe.length});
  }
  std::ranges::sort(rows_, {}, &ByteRange::begin);
  for (const ByteRange row : rows_) joiner.add(row);
  return true;
}

void OffsetCover::join_offsets(std::span<const OffsetRun> runs, int64_t access_bytes, size_t count, Joiner& joiner) {
  int64_t least = INT64_MAX;
  int64_t most = 0;
  int64_t all_bits = int64_t{1} << 32;
  for (const OffsetRun& run : runs) {
    const int64_t last = run.first + (run.count - 1) * run.stride;
    least = std::min({least, run.first, last});
    most = std::max({most, run.first, last});
    all_bits |= run.first | run.stride;
  }
  const int shift = std::countr_zero(static_cast<uint64_t>(all_bits));
  const uint64_t words = (static_cast<uint64_t>(most - least) >> shift) / 64 + 1;

  if (words > kMostWordsPerOffset * count) {
    offsets_.clear();
    for_each_offset(runs, [&](int64_t offset) { offsets_.push_back(offset); });
    if (!std::ranges::is_sorted(offsets_)) std::ranges::sort(offsets_);
    for (const int64_t offset : offsets_) joiner.add({offset, offset + access_bytes});
    return;
  }
  if (bitmap_.size() < spaced(words)) bitmap_.resize(spaced(words));
  uint64_t* const bitmap = bitmap_.data();
  uint64_t repeated = 0;
  for_each_offset(runs, [&](int64_t offset) {
    const uint64_t place = static_cast<uint64_t>(offset - least) >> shift;
    const uint64_t bit = uint64_t{1} << place % 64;
    uint64_t& word = bitmap[spaced(place / 64)];
    repeated |= word & bit;
    word |= bit;
  });
  if (repeated != 0) joiner.note_repeat();
  for (uint64_t word = 0; word < words; ++word) {
    for (uint64_t rest = std::exchange(bitmap[spaced(word)], 0); rest != 0; rest &= rest - 1) {
      const int64_t offset = least + static_cast<int64_t>((word * 64 + std::countr_zero(rest)) << shift);
      joiner.add({offset, offset + access_bytes});
    }
  }
}

}  // namespace ascsim
