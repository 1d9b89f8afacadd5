#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/events/warps.h"

namespace ascsim {

// An instruction other than arithmetic. The lanes that are at equal ones run it together.
struct LaneInstruction {
  static constexpr int64_t kMostBytes = UINT16_MAX;

  SiteId site = kNoSite;
  uint16_t bytes = 0;
  WarpStep::Kind kind = WarpStep::Kind::Load;
  uint8_t in_ub : 1 = 0;
  uint8_t bypasses_cache : 1 = 0;
  uint8_t unaligned : 1 = 0;  // the compiler does not know it to be aligned
  uint8_t marker : 5 = 0x1F;  // no address of code has these bits
};

// The path of one SIMT thread. Adding to it is on the path of every basic block and access.
class LaneTrace {
 public:
  // Keeps a long loop of arithmetic from filling memory. Further blocks are only counted.
  static constexpr uint64_t kMostBlocks = uint64_t{1} << 15;
  static constexpr int kOffsetBits = 40;

  struct Entry {
    uint64_t what;   // the address of a basic block, or a LaneInstruction
    uint64_t where;  // the buffer and offset of an access

    bool is_block() const { return what >> 63 == 0; }
  };

  void add_block(uintptr_t address) {
    if (++blocks_ <= kMostBlocks) entries_.push_back({address, 0});
  }

  void add_access(SiteId site, const ScalarAccess& access, uint32_t alignment) {
    const bool in_ub = access.space == Space::UB;
    const WarpStep::Kind kind = access.kind == AccessKind::Read    ? WarpStep::Kind::Load
                                : access.kind == AccessKind::Write ? WarpStep::Kind::Store
                                                                   : WarpStep::Kind::Atomic;
    if (access.bytes.empty()) return;
    add({site, static_cast<uint16_t>(std::min(access.bytes.size(), LaneInstruction::kMostBytes)), kind, in_ub,
         access.traits.bypasses_cache || access.traits.is_volatile, alignment == 1},
        uint64_t{in_ub ? kNoBuffer : access.buffer} << kOffsetBits | static_cast<uint64_t>(access.bytes.begin));
  }

  // Of a sine, cosine or tangent. Every lane notes one, so that the warp's paths stay alike.
  void add_angle(bool is_large) { add({.kind = WarpStep::Kind::Compute}, is_large ? 1 : 0); }

  void add(LaneInstruction instruction, uint64_t where = 0) {
    entries_.push_back({std::bit_cast<uint64_t>(instruction), where});
  }

  const std::vector<Entry>& entries() const { return entries_; }
  uint64_t unlisted_blocks() const { return blocks_ - std::min(blocks_, kMostBlocks); }

  void clear() {
    entries_.clear();
    blocks_ = 0;
  }

 private:
  std::vector<Entry> entries_;
  uint64_t blocks_ = 0;
};

}  // namespace ascsim
