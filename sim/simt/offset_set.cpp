#include "sim/simt/offset_set.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ascsim {
namespace {

// A bitmap costs a pass over its words, so it beats sorting while there are no more than this many for each offset.
constexpr uint64_t kMostWordsPerOffset = 8;

// A gap of one cache line after every 4 KiB. Without it, strides that are powers of two all fall in one set of the
// host's cache.
constexpr uint64_t spaced(uint64_t word) { return word + word / 512 * 8; }

// Joins rising accesses into runs, and evenly spaced runs into stripes.
class StripeJoiner {
 public:
  explicit StripeJoiner(int64_t access_bytes) : access_bytes_(access_bytes) {}

  void add(int64_t offset) {
    covered_.any_twice |= offset < run_.end;
    if (offset > run_.end) {
      end_run();
      run_.begin = offset;
    }
    run_.end = offset + access_bytes_;
  }

  OffsetSet::Covered finish(bool any_twice) {
    end_run();
    covered_.bytes.add(stripe_);
    covered_.any_twice |= any_twice;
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

  int64_t access_bytes_;
  ByteRange run_{-1, -1};
  Stripe stripe_{.count = 0};
  OffsetSet::Covered covered_;
};

}  // namespace

OffsetSet::Covered OffsetSet::take(int64_t access_bytes, std::vector<uint64_t>& bitmap) {
  int64_t least = INT64_MAX;
  int64_t most = 0;
  int64_t all_bits = int64_t{1} << 32;
  for (const int64_t offset : offsets_) {
    least = std::min(least, offset);
    most = std::max(most, offset);
    all_bits |= offset;
  }
  const int shift = std::countr_zero(static_cast<uint64_t>(all_bits));
  const uint64_t words = (static_cast<uint64_t>(most - least) >> shift) / 64 + 1;

  StripeJoiner joiner(access_bytes);
  uint64_t repeated = 0;
  if (words > kMostWordsPerOffset * offsets_.size()) {
    if (!std::is_sorted(offsets_.begin(), offsets_.end())) std::sort(offsets_.begin(), offsets_.end());
    for (const int64_t offset : offsets_) joiner.add(offset);
  } else {
    if (bitmap.size() < spaced(words)) bitmap.resize(spaced(words));
    for (const int64_t offset : offsets_) {
      const uint64_t place = static_cast<uint64_t>(offset - least) >> shift;
      const uint64_t bit = uint64_t{1} << place % 64;
      uint64_t& word = bitmap[spaced(place / 64)];
      repeated |= word & bit;
      word |= bit;
    }
    for (uint64_t word = 0; word < words; ++word) {
      for (uint64_t rest = std::exchange(bitmap[spaced(word)], 0); rest != 0; rest &= rest - 1) {
        joiner.add(least + static_cast<int64_t>((word * 64 + std::countr_zero(rest)) << shift));
      }
    }
  }
  offsets_.clear();
  return joiner.finish(repeated != 0);
}

}  // namespace ascsim
