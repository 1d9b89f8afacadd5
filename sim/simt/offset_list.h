#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/events/footprint.h"

namespace ascsim {

// Evenly spaced offsets.
struct OffsetRun {
  int64_t first = 0;
  int64_t stride = 0;
  int64_t count = 0;
};

// Where accesses of one size start, in the order in which they were made. A thread's loop mostly takes one run.
class OffsetList {
 public:
  [[gnu::always_inline]] void add(int64_t offset) {
    if (offset != next_) return add_uneven(offset);
    next_ += open_.stride;
    ++open_.count;
  }

  // Later offsets go into further runs.
  std::span<const OffsetRun> runs() {
    close();
    return runs_;
  }
  void clear() {
    close();
    runs_.clear();
  }

 private:
  static constexpr int64_t kNoOffset = INT64_MIN;

  void add_uneven(int64_t offset);
  void close();

  int64_t next_ = kNoOffset;  // that would continue the open run
  OffsetRun open_;
  std::vector<OffsetRun> runs_;
};

// Finds the bytes that accesses cover.
class OffsetCover {
 public:
  struct Covered {
    Footprint bytes;  // in order, and with no two runs adjoining
    bool any_twice = false;
  };
  Covered cover(std::span<const OffsetRun> runs, int64_t access_bytes);

 private:
  class Joiner;

  bool join_rows(std::span<const OffsetRun> runs, int64_t access_bytes, size_t most_rows, Joiner& joiner);
  void join_offsets(std::span<const OffsetRun> runs, int64_t access_bytes, size_t count, Joiner& joiner);

  std::vector<Stripe> stripes_;
  std::vector<ByteRange> rows_;
  std::vector<int64_t> offsets_;
  std::vector<uint64_t> bitmap_;  // all zero between calls
};

}  // namespace ascsim
