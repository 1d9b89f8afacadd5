#include "sim/isa/cross_lane/shuffle.h"

#include <cstring>

#include "sim/core/core.h"

namespace ascsim::cross_lane {
namespace {

// Most moves are one element, for which a call of memcpy costs more than the copy.
void copy_bytes(std::byte* to, const std::byte* from, int64_t bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else if (bytes == 2) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

const Moves& Shuffle::moves() const {
  auto& moves = kept_on_device<Shuffle, Moves>();
  moves.clear();
  list(moves);
  return moves;
}

Footprint Shuffle::footprint_of(Place Move::*side) const {
  Footprint bytes;
  for (const Move& move : moves()) bytes.add((move.*side).range(move.bytes));
  return bytes;
}

void Shuffle::trace_results(Dataflow& flow) const {
  for (const Move& move : moves()) flow.copy(move.to, move.from, move.bytes);
}

void Shuffle::write_results() const { carry_out(moves()); }

void Shuffle::carry_out(const Moves& all) {
  int64_t total = 0;
  for (const Move& move : all) total += move.bytes;
  std::byte* const staged = staging_area(total);
  std::byte* at = staged;
  for (const Move& move : all) {
    copy_bytes(at, move.from.data(), move.bytes);
    at += move.bytes;
  }
  at = staged;
  for (const Move& move : all) {
    copy_bytes(move.to.data(), at, move.bytes);
    at += move.bytes;
  }
}

}  // namespace ascsim::cross_lane
