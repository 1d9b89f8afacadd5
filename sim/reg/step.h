// The few kinds of step that all register instructions come down to.
#pragma once

#include "ascsim/abi/reg.h"
#include "sim/arith/convert.h"
#include "sim/events/registers.h"
#include "sim/memory/origins.h"
#include "sim/memory/place.h"
#include "sim/reg/route.h"

namespace ascsim::reg {

using abi::ElementType;
using abi::RegOp;

inline constexpr int kBlockBytes = 32;
inline constexpr uint8_t kNoWidth = UINT8_MAX;

// What a register holds. A mask has a whole byte, all ones or all zeros, for each of its bits.
struct Value {
  alignas(64) std::array<std::byte, kBytes> bytes;
  ByteSet undefined;
  bool knows_truth;
  uint8_t all_on_from_width;  // as a mask, it is known to be defined and on for all lanes at least this wide
  ByteSet truth;
  std::array<UndefinedTag, kBytes> tags;  // only those of the undefined bytes mean anything

  UndefinedTag tag(int byte) const { return undefined.has(byte) ? tags[byte] : kDefinedTag; }
  void set_tag(int byte, UndefinedTag tag) {
    if (tag == kDefinedTag) return;
    undefined.add(byte);
    tags[byte] = tag;
  }
  void set_tags(int begin, int end, UndefinedTag tag) {
    undefined |= ByteSet::range(begin, end);
    std::fill(tags.begin() + begin, tags.begin() + end, tag);
  }
  // The bits that are set, if it is a mask.
  const ByteSet& as_mask();
};

enum class Kind : uint8_t {
  Undefined,
  Pattern,   // a mask of `active`
  Lanewise,  // `op`
  Route,
  Permute,
  Squeeze,
  CountActive,
  BitsToMask,
  MaskToBits,
  Reduce,
  Histogram,  // adds the bytes of kFirst to the counts of kSecond, which start with that of `offset`
  Load,
  Store,
  ClearCount,
  Mark,  // does nothing itself: a barrier, or a scalar access
};

// The places among a step's inputs. A missing source is zeros, or the scalar; a missing mask has all lanes active.
enum Input : uint8_t { kFirst, kSecond, kThird, kMask, kOld };

// Some bytes of each lane.
struct Window {
  uint8_t at = 0;
  uint8_t size = 0;
};

// Bytes of a register that were loaded from, or stored to, one stretch of UB.
struct Piece {
  int64_t offset;
  uint16_t at;
  uint16_t size;

  ByteRange in_ub() const { return {offset, offset + size}; }
};

enum class Addressing : uint8_t {
  Contiguous,
  Strided,
  Indexed,
  Unaligned,      // a store that leaves its last, partial block to the next one, which has it as kThird
  Squeezed,       // the same, of what the Squeeze at kSecond kept
  UnalignedPost,  // that next one
};

// All that the decoding of a call depends on, but for its registers, its scalar and its address.
struct Request {
  uint64_t call = 0;  // 0 for a step that must be decoded each time
  uint64_t modes = 0;

  friend bool operator==(Request, Request) = default;
};

struct Step {
  Kind kind = Kind::Mark;
  RegOp op = RegOp::Move;
  ElementType type = ElementType::Uint8;  // of the result
  ElementType from = ElementType::Uint8;
  uint8_t width = 1;  // of a lane
  uint8_t variant = 0;
  Window reads{};  // the mask bit that counts is that of its first byte
  Window writes{};
  bool flushes_subnormals = false;
  bool saturates = false;
  bool keeps_nan = false;
  Addressing addressing = Addressing::Contiguous;
  uint8_t element_bytes = 1;  // in UB
  uint8_t index_bytes = 0;
  uint8_t unprepared_bytes = 0;  // the start of an unaligned load that its carry does not hold
  BufferId buffer = kNoBuffer;
  SiteId site = kNoSite;
  const char* api = "";
  arith::LaneFunction function = nullptr;
  const Route* route = nullptr;
  uint64_t scalar = 0;
  int64_t offset = 0;        // in UB; for mask bits, in the source; for a Squeeze, AR
  int64_t length = 0;        // moved, kept, or reduced to one lane
  int64_t stride = 0;        // between blocks, indices or mask bits; mask bits that repeat have the count in `width`
  int64_t limit = kNoLimit;  // of the pointer's Place
  Request request{};

  uint32_t first_piece = 0;
  uint32_t end_piece = 0;
  bool changed = false;
  ByteRange held_back{};  // of an unaligned store, until the next one takes it over
  ByteSet active{};
  ByteSet live{};

  ByteSet bytes_in(Window window) const { return ByteSet::in_each_lane(width, window.at, window.size); }
  ByteSet mask_bits() const { return ByteSet::in_each_lane(width, reads.at); }
  // Which bit of its source each bit of a BitsToMask or MaskToBits takes.
  int source_bit(int bit) const { return static_cast<int>(offset * 8 + bit / width * stride); }
};

using Inputs = std::array<Value*, 5>;

// Whether the mask is known to be on for every lane.
inline bool leaves_all_lanes_on(const Step& step, const Value* mask) {
  if (mask == nullptr) return true;
  return step.reads.at == 0 && mask->all_on_from_width <= step.width;
}

// The whole lanes that a step's mask leaves on.
inline ByteSet active_lanes(const Step& step, Value* mask) {
  return mask == nullptr ? ByteSet::all() : (mask->as_mask() & step.mask_bits()).whole_lanes(step.width);
}

}  // namespace ascsim::reg
