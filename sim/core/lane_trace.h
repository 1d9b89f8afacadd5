#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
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
    if (++blocks_ <= kMostBlocks) add_entry({address, 0});
  }

  static Entry entry_of(SiteId site, const ScalarAccess& access, uint32_t alignment) {
    const bool in_ub = access.space == Space::UB;
    const WarpStep::Kind kind = access.kind == AccessKind::Read    ? WarpStep::Kind::Load
                                : access.kind == AccessKind::Write ? WarpStep::Kind::Store
                                                                   : WarpStep::Kind::Atomic;
    const LaneInstruction instruction{site,
                                      static_cast<uint16_t>(std::min(access.bytes.size(), LaneInstruction::kMostBytes)),
                                      kind,
                                      in_ub,
                                      access.traits.bypasses_cache || access.traits.is_volatile,
                                      alignment == 1};
    return {std::bit_cast<uint64_t>(instruction),
            uint64_t{in_ub ? kNoBuffer : access.buffer} << kOffsetBits | static_cast<uint64_t>(access.bytes.begin)};
  }

  void add_access(SiteId site, const ScalarAccess& access, uint32_t alignment) {
    if (!access.bytes.empty()) add_entry(entry_of(site, access, alignment));
  }

  // Of a sine, cosine or tangent. Every lane notes one, so that the warp's paths stay alike.
  void add_angle(bool is_large) { add({.kind = WarpStep::Kind::Compute}, is_large ? 1 : 0); }

  void add(LaneInstruction instruction, uint64_t where = 0) {
    add_entry({std::bit_cast<uint64_t>(instruction), where});
  }

  [[gnu::always_inline]] void add_entry(Entry entry) {
    if (size_ == room_) [[unlikely]]
      grow();
    entries_[size_++] = entry;
  }

  std::span<const Entry> entries() const { return {entries_.data(), size_}; }
  uint64_t unlisted_blocks() const { return blocks_ - std::min(blocks_, kMostBlocks); }

  void clear() {
    size_ = 0;
    blocks_ = 0;
  }

 private:
  [[gnu::noinline]] void grow() {
    // Never a power of two, or the lanes of a warp would share the same few sets of the host's cache.
    room_ = 2 * room_ + 12;
    entries_.resize(room_);
  }

  std::vector<Entry> entries_;
  size_t size_ = 0;
  size_t room_ = 0;
  uint64_t blocks_ = 0;
};

}  // namespace ascsim
