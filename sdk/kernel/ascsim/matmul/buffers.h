// The flags that guard the library's buffers, and its cache in L1.
#pragma once

#include "ascsim/matmul/job.h"

ASCSIM_ON_DEMAND(Slots)
namespace ascsim::matmul {

ASCSIM_API void flag_pair(PipeName from, PipeName to) {
  const int8_t id = abi::fetch_event_id({from, to});
  abi::set_flag({from, to}, id);
  abi::wait_flag({from, to}, id);
}

// Slots that one pipe fills and another reads. Ids are scarce, so each half of the slots has one flag, which is set
// when the reader goes over to the other half. No flag outlives a call of the API: see settle().
template <PipeName writer, PipeName reader>
class Slots {
 public:
  static constexpr int32_t kMost = 64;

  struct Place {
    uintptr_t start;
    int32_t count;
    int32_t bytes;            // of each
    int32_t gap = 0;          // between the halves
    bool has_one_id = false;  // for both halves, where ids would run out
  };

  ASCSIM_INLINE int32_t count() const { return place_.count; }
  ASCSIM_INLINE uintptr_t address_of(int32_t slot) const {
    return place_.start + slot * place_.bytes + slot * 2 / count() * place_.gap;
  }
  ASCSIM_INLINE bool are_at(const Place& place) const {
    return place.start == place_.start && place.count == count() && place.bytes == place_.bytes &&
           place.gap == place_.gap;
  }

  ASCSIM_API void move_to(const Place& place) {
    drain();
    place_ = place;
    next_ = 0;
  }

  // Gives the slot that was filled longest ago.
  ASCSIM_API int32_t begin_write() {
    const int32_t slot = next_;
    next_ = (next_ + 1) % count();
    Half& half = half_of(slot);
    if ((half.read >> slot & 1) != 0) publish(half);
    if ((half.published >> slot & 1) != 0) await(half);
    return slot;
  }

  ASCSIM_API void begin_read(int32_t slot) {
    Half& half = half_of(slot);
    publish(halves_[&half == halves_ ? 1 : 0]);
    half.read |= uint64_t{1} << slot;
  }

  // For a reader that will not be back soon.
  ASCSIM_API void publish() {
    for (Half& half : halves_) publish(half);
  }
  ASCSIM_API void settle() {
    for (Half& half : halves_) await(half);
  }
  ASCSIM_API void drain() {
    publish();
    settle();
  }

 private:
  // Each mask has a bit for each slot.
  struct Half {
    uint64_t read;       // since the last flag
    uint64_t published;  // by a flag that is still up
    int8_t id;
  };

  ASCSIM_INLINE Half& half_of(int32_t slot) { return halves_[slot * 2 / count()]; }

  ASCSIM_API void publish(Half& half) {
    if (half.read == 0) return;
    place_.has_one_id ? settle() : await(half);
    half.id = abi::allocate_event_id({reader, writer});
    abi::set_flag({reader, writer}, half.id);
    half.published = half.read;
    half.read = 0;
  }

  ASCSIM_API static void await(Half& half) {
    if (half.published == 0) return;
    abi::wait_flag({reader, writer}, half.id);
    abi::release_event_id({reader, writer}, half.id);
    half.published = 0;
  }

  Place place_;
  int32_t next_;
  Half halves_[2];
};

// Slots in L1 that remember which piece of a matrix they hold.
template <PipeName reader>
class Cache : public Slots<PipeName::MTE2, reader> {
 public:
  struct Piece {
    uintptr_t matrix;
    Part part;
  };

  struct Found {
    Operand at;
    int32_t slot;
    bool is_new;  // and is to be loaded
  };

  ASCSIM_API void forget() { known_ = 0; }
  // Starts a product of one vector core, which may use once what was loaded for the other.
  ASCSIM_API void forget_those_of(uint32_t client) {
    client_ = client;
    known_ &= ~used_by_[client];
  }

  ASCSIM_API Found find(const Piece& piece, ElementType type) {
    int32_t slot = 0;
    while (slot < this->count() && !holds(slot, piece)) ++slot;
    const bool is_new = slot == this->count();
    if (is_new) slot = this->begin_write();
    const uint64_t bit = uint64_t{1} << slot;
    // A piece that was loaded ahead may never have been read, and then nothing else orders the two loads.
    if (is_new && (unused_ & bit) != 0) abi::pipe_barrier(PipeName::MTE2);
    pieces_[slot] = piece;
    known_ |= bit;
    used_by_[client_] |= bit;
    if (is_new) {
      used_by_[1 - client_] &= ~bit;
      unused_ |= bit;
    }
    return {{Location::L1, type, {this->address_of(slot), 0}}, slot, is_new};
  }

  // True the first time after a load, when the reader has to wait for it.
  ASCSIM_API bool use(int32_t slot) {
    const uint64_t bit = unused_ & uint64_t{1} << slot;
    unused_ ^= bit;
    return bit != 0;
  }
  // Before the slots are given up.
  ASCSIM_API void finish() {
    this->drain();
    if (unused_ != 0) flag_pair(PipeName::MTE2, reader);
    if (unused_ != 0) abi::pipe_barrier(PipeName::MTE2);
    unused_ = 0;
  }

 private:
  ASCSIM_INLINE bool holds(int32_t slot, const Piece& piece) const {
    const Piece& held = pieces_[slot];
    return (known_ >> slot & 1) != 0 && held.matrix == piece.matrix && held.part.row == piece.part.row &&
           held.part.k == piece.part.k && held.part.rows == piece.part.rows && held.part.depth == piece.part.depth;
  }

  // Each mask has a bit for each slot.
  uint64_t known_;
  uint64_t unused_;
  uint64_t used_by_[2];
  uint32_t client_;
  Piece pieces_[Cache::kMost];
};

}  // namespace ascsim::matmul
