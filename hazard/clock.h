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
  Issued,   // scalar loads as every later instruction follows them (O25)
  Compute,  // V, or a cube core's M
  MTE2,
  MTE3,
  // Only cube cores have the rest.
  MTE1,
  FIX,
  FixRead,  // FIX's reads of L0C, which a unit flag publishes without the writes (O75)
};
inline constexpr size_t kVectorCoreSlots = static_cast<size_t>(Slot::MTE1);
inline constexpr size_t kSlotCount = static_cast<size_t>(Slot::FixRead) + 1;

constexpr Slot slot_of(Pipe pipe, Space space = Space::UB) {
  constexpr PerPipe<Slot> kSlots{
      {Slot::ScalarUb, Slot::Compute, Slot::MTE2, Slot::MTE3, Slot::Compute, Slot::MTE1, Slot::FIX}};
  if (pipe == Pipe::S && space == Space::GM) return Slot::ScalarGm;
  return pipe == Pipe::FIX && space == Space::L0C ? Slot::FixRead : kSlots[pipe];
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

  explicit Clock(BlockId block = kNoBlock, bool is_cube = false) : block_(block), is_cube_(is_cube) {}

  Tick& operator[](Slot slot) { return own_[static_cast<size_t>(slot)]; }
  Tick operator[](Slot slot) const { return own_[static_cast<size_t>(slot)]; }

  bool knows(Stamp stamp) const {
    return (stamp.block == block_ ? (*this)[stamp.slot] : tick_of_peer(stamp.block, stamp.slot)) >= stamp.tick;
  }

  void join(const Clock& other) {
    if (other.block_ != block_) return join_foreign(other);
    is_cube_ ? raise(own_, other.own_) : raise<kVectorCoreSlots>(own_, other.own_);
    if (other.peers_ != peers_) join_peers(other.peers_);
  }

 private:
  using Ticks = std::array<Tick, kSlotCount>;
  class Peers;

  template <size_t kSlots = kSlotCount>
  static void raise(Ticks& ticks, const Ticks& to) {
    for (size_t slot = 0; slot < kSlots; ++slot) ticks[slot] = std::max(ticks[slot], to[slot]);
  }
  Tick tick_of_peer(BlockId block, Slot slot) const;
  void join_foreign(const Clock& other);
  void join_peers(const std::shared_ptr<const Peers>& others);

  Ticks own_{};
  BlockId block_;
  bool is_cube_;
  // Changes only at cross-core waits, so the clocks and tokens of a block share it.
  std::shared_ptr<const Peers> peers_;
};

}  // namespace ascsim::hazard
