// Moves in fixed patterns: broadcasts, interleaves and transposes; and the index ramp.
#pragma once

#include "ascsim/abi/lanes.h"
#include "ascsim/abi/work_area.h"

namespace ascsim::abi {

inline constexpr uint32_t kMaxBroadcastRank = 9;
inline constexpr int kTransposedBlocks = 16;

struct Broadcasting {
  ElementType type;
  LocalRef dst;
  LocalRef src;
  uint32_t rank;
  const uint32_t* dst_shape;
  const uint32_t* src_shape;
  WorkArea work;
  bool is_dynamic;
};

// Each side is one sequence, split into two halves of `count` elements.
struct Interleaving {
  ElementType type;
  LocalRef dst[2];
  LocalRef src[2];
  int32_t count;
};

// Between [batches, channels, plane] and [batches, plane, channels].
struct Transposition {
  ElementType type;
  LocalRef dst;
  LocalRef src;
  WorkArea work;
  uint32_t batches;
  uint32_t channels;
  uint32_t plane;  // height times width
  bool to_channels_last;
};

struct BlockTransposition {
  ElementType type;
  bool dst_high_half;
  bool src_high_half;
  uint32_t repeats;
  uint32_t dst_repeat_stride;
  uint32_t src_repeat_stride;
};

void broadcast_to_blocks(const VectorOperand& dst, LocalRef src, int32_t repeats);
void broadcast(const Broadcasting& broadcasting);
void interleave(const Interleaving& interleaving);
void deinterleave(const Interleaving& interleaving);
void deinterleave_one(ElementType type, LocalRef even, LocalRef odd, LocalRef src, int32_t src_count);
void transpose_square(ElementType type, LocalRef dst, LocalRef src);
void transpose_layout(const Transposition& transposition);
// Each list has kTransposedBlocks entries.
void transpose_blocks(const BlockTransposition& transposition, const LocalRef* dst, const LocalRef* src);
void transpose_listed_blocks(const BlockTransposition& transposition, LocalRef dst_list, LocalRef src_list);
void create_index(const VectorOperand& dst, uint64_t first_bits, const LaneSpec& lanes);

}  // namespace ascsim::abi
