#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>

#include "sim/events/step.h"

namespace ascsim::hazard {

// A pipe's tick counts its instructions. The three scalar lanes share an epoch, which all the scalar accesses between
// two syncs have in common.
using Tick = uint64_t;

enum class Lane : uint8_t {
  ScalarUb,  // scalar accesses as a flag or a barrier publishes them (O23, O24)
  ScalarGm,
  Issued,  // scalar loads as every later instruction follows them (O25)
  V,
  MTE2,
  MTE3,
};
inline constexpr size_t kLaneCount = 6;

constexpr Lane lane_of(Pipe pipe, Space space = Space::UB) {
  if (pipe == Pipe::S) return space == Space::GM ? Lane::ScalarGm : Lane::ScalarUb;
  return static_cast<Lane>(static_cast<size_t>(Lane::V) + index_of(pipe) - index_of(Pipe::V));
}

struct Stamp {
  BlockId block = 0;
  Lane lane = Lane::ScalarUb;
  Tick tick = 0;
};

// What is known to have finished, at one point of one block (O7).
class Clock {
 public:
  // The owner of a cross-core token, to which every block is a peer.
  static constexpr BlockId kNoBlock = std::numeric_limits<BlockId>::max();

  explicit Clock(BlockId block = kNoBlock) : block_(block) {}

  Tick& operator[](Lane lane) { return own_[static_cast<size_t>(lane)]; }
  Tick operator[](Lane lane) const { return own_[static_cast<size_t>(lane)]; }

  bool knows(Stamp stamp) const {
    return (stamp.block == block_ ? (*this)[stamp.lane] : tick_of_peer(stamp.block, stamp.lane)) >= stamp.tick;
  }

  void join(const Clock& other) {
    if (other.block_ != block_) return join_foreign(other);
    raise(own_, other.own_);
    if (other.peers_ != peers_) join_peers(other.peers_);
  }

 private:
  using Ticks = std::array<Tick, kLaneCount>;
  class Peers;

  static void raise(Ticks& ticks, const Ticks& to) {
    for (size_t lane = 0; lane < kLaneCount; ++lane) ticks[lane] = std::max(ticks[lane], to[lane]);
  }
  Tick tick_of_peer(BlockId block, Lane lane) const;
  void join_foreign(const Clock& other);
  void join_peers(const std::shared_ptr<const Peers>& others);

  Ticks own_{};
  BlockId block_;
  // Changes only at cross-core waits, so the clocks and tokens of a block share it.
  std::shared_ptr<const Peers> peers_;
};

}  // namespace ascsim::hazard
