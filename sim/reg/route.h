// Every instruction that only moves lanes is a Route, so values, undefined bits and liveness share one description.
#pragma once

#include "sim/reg/byte_set.h"

namespace ascsim::reg {

// Says where each lane of a result comes from, counting through the first source and on into the second.
class Route {
 public:
  static constexpr int16_t kZero = -1;

  template <class Source>
  Route(int width, Source&& source_of) : width_(width) {
    for (int lane = 0; lane < lanes(); ++lane) from_[lane] = static_cast<int16_t>(source_of(lane));
    sources_of_all_ = find_sources(ByteSet::all());
  }

  // Lane i takes lane i / factor.
  static const Route& repeat(int width, int factor);
  // Every lane takes the last one.
  static const Route& repeat_last(int width);
  // Lane i * factor takes lane i of the source's `part`th share. The others are zero.
  static const Route& spread(int width, int factor, int part = 0);
  // Lane i takes lane i * factor + phase.
  static const Route& pick(int width, int factor, int phase = 0);
  // The low or the high halves of the two sources take turns.
  static const Route& interleave(int width, int half);

  int width() const { return width_; }
  int lanes() const { return kBytes / width_; }
  int from_lane(int lane) const { return from_[lane]; }
  // Negative for a zero.
  int from_byte(int byte) const { return from_[byte / width_] * width_ + byte % width_; }
  std::array<ByteSet, 2> sources_of(const ByteSet& bytes) const {
    return bytes.full() ? sources_of_all_ : find_sources(bytes);
  }

 private:
  std::array<ByteSet, 2> find_sources(const ByteSet& bytes) const;

  int width_;
  std::array<int16_t, kBytes> from_{};
  std::array<ByteSet, 2> sources_of_all_;
};

}  // namespace ascsim::reg
