#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>

#include "sim/events/step.h"

namespace ascsim::hazard {

// A pipe's tick counts its instructions. The three scalar slots share an epoch, which all the scalar accesses between
// two syncs have in common.
using Tick = uint64_t;

enum class Slot : uint8_t {
  ScalarUb,  // scalar accesses as a flag or a barrier publishes them (O23, O24)
  ScalarGm,
  Issued,  // scalar loads as every later instruction follows them (O25)
  // Then one for each pipe but S.
};
inline constexpr size_t kScalarSlots = 3;
inline constexpr size_t kSlotCount = kScalarSlots + kPipeCount - 1;
static_assert(kPipes.front() == Pipe::S);

constexpr Slot slot_of(Pipe pipe, Space space = Space::UB) {
  if (pipe == Pipe::S) return space == Space::GM ? Slot::ScalarGm : Slot::ScalarUb;
  return static_cast<Slot>(kScalarSlots + index_of(pipe) - 1);
}

struct Stamp {
  BlockId block = 0;
  Slot slot = Slot::ScalarUb;
  Tick tick = 0;
};

// What is known to have finished, at one point of one block (O7).
class Clock {
 public:
  // The owner of a cross-core token, to which every block is a peer.
  static constexpr BlockId kNoBlock = std::numeric_limits<BlockId>::max();

  explicit Clock(BlockId block = kNoBlock) : block_(block) {}

  Tick& operator[](Slot slot) { return own_[static_cast<size_t>(slot)]; }
  Tick operator[](Slot slot) const { return own_[static_cast<size_t>(slot)]; }

  bool knows(Stamp stamp) const {
    return (stamp.block == block_ ? (*this)[stamp.slot] : tick_of_peer(stamp.block, stamp.slot)) >= stamp.tick;
  }

  void join(const Clock& other) {
    if (other.block_ != block_) return join_foreign(other);
    raise(own_, other.own_);
    if (other.peers_ != peers_) join_peers(other.peers_);
  }

 private:
  using Ticks = std::array<Tick, kSlotCount>;
  class Peers;

  static void raise(Ticks& ticks, const Ticks& to) {
    for (size_t slot = 0; slot < kSlotCount; ++slot) ticks[slot] = std::max(ticks[slot], to[slot]);
  }
  Tick tick_of_peer(BlockId block, Slot slot) const;
  void join_foreign(const Clock& other);
  void join_peers(const std::shared_ptr<const Peers>& others);

  Ticks own_{};
  BlockId block_;
  // Changes only at cross-core waits, so the clocks and tokens of a block share it.
  std::shared_ptr<const Peers> peers_;
};

}  // namespace ascsim::hazard
