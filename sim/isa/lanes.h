#pragma once

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ascsim/abi/lanes.h"
#include "sim/core/api_call.h"

namespace ascsim {

inline constexpr int64_t kRepeatBytes = 256;

// Neighbouring lanes of one repeat.
struct LaneRun {
  int64_t first = 0;
  int64_t count = 0;
};

// The active lanes of a vector instruction: the same runs in each of `repeats` repeats, then the first `tail` lanes
// of one more.
struct Lanes {
  int64_t per_repeat = 0;  // 256 bytes of the widest operand
  int64_t repeats = 0;
  boost::container::small_vector<LaneRun, 2> runs;
  int64_t tail = 0;
  bool packed = false;  // the count form: operands have no strides of their own

  int64_t total_repeats() const { return repeats + (tail > 0 ? 1 : 0); }
  bool all_active() const { return runs.size() == 1 && runs[0].count == per_repeat; }

  // Calls visit(repeat, run) in order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
      for (const LaneRun& run : runs) visit(repeat, run);
    }
    if (tail > 0) visit(repeats, LaneRun{0, tail});
  }
};

// Applies the mask registers and checks the ranges. Empty, after any report, when there is nothing to do.
std::optional<Lanes> resolve_lanes(const ApiCall& call, const abi::LaneSpec& spec, uint32_t widest_bits);
// For a count of 0 where the vendor does not promise that the call then does nothing (O59).
void warn_of_zero(const ApiCall& call, std::string_view what);
// What composite APIs leave behind: every lane on, in normal mode.
void reset_vector_mask(const ApiCall& call);
// What other APIs leave. These three keep the mode.
void turn_on_all_lanes(const ApiCall& call);
void leave_vector_mask(const ApiCall& call, uint64_t low, uint64_t high);
void leave_first_lanes_on(const ApiCall& call, int64_t count);
// Whether SetMaskCount is in force.
bool in_counter_mode(const ApiCall& call);

// Where the lanes of one operand lie. Footprint, effect and dataflow all take their addresses from here.
struct LaneLayout {
  Place start;
  uint32_t lane_bits = 32;
  int64_t block_stride = kBlockBytes;  // in bytes
  int64_t repeat_stride = kRepeatBytes;

  static LaneLayout of(const ApiCall& call, const abi::VectorOperand& operand, std::string_view name,
                       const Lanes& lanes);
  // The same for dst, whose blocks may not fall on each other.
  static LaneLayout of_result(const ApiCall& call, const abi::VectorOperand& operand, const Lanes& lanes);

  int64_t lanes_per_block() const { return kBlockBytes * 8 / lane_bits; }
  int64_t bytes_of(int64_t lane_count) const { return (lane_count * lane_bits + 7) / 8; }
  uint32_t element_bytes() const { return (lane_bits + 7) / 8; }
  bool blocks_adjoin() const { return block_stride == kBlockBytes; }
  bool is_dense(const Lanes& lanes) const { return blocks_adjoin() && repeat_stride == bytes_of(lanes.per_repeat); }

  Place at(int64_t repeat, int64_t lane) const {
    const int64_t byte = lane * lane_bits / 8;
    return start + (repeat * repeat_stride + byte / kBlockBytes * block_stride + byte % kBlockBytes);
  }

  // Tells the timing model which banks the operand meets.
  void add_to(Cost& cost, const Lanes& lanes, bool writes) const;
  Footprint footprint(const Lanes& lanes) const;
  Footprint footprint_of_repeat(const Lanes& lanes, int64_t repeat) const;
};

// Whether SetVectorMask left this bit set.
bool vector_mask_has(const ApiCall& call, int bit);

// Calls visit(places, count) for the longest stretches of lanes that are contiguous in every operand, in order.
template <size_t N, class Visit>
void for_each_stretch(const Lanes& lanes, const std::array<LaneLayout, N>& operands, Visit&& visit) {
  const auto visit_at = [&](int64_t repeat, int64_t lane, int64_t count) {
    std::array<Place, N> places;
    for (size_t i = 0; i < N; ++i) places[i] = operands[i].at(repeat, lane);
    visit(places, count);
  };
  bool dense = lanes.all_active();
  int64_t unbroken = lanes.per_repeat;
  for (const LaneLayout& operand : operands) {
    dense = dense && operand.is_dense(lanes);
    if (!operand.blocks_adjoin()) unbroken = std::min(unbroken, operand.lanes_per_block());
  }
  if (dense) return visit_at(0, 0, lanes.repeats * lanes.per_repeat + lanes.tail);
  lanes.for_each([&](int64_t repeat, LaneRun run) {
    for (int64_t lane = run.first, end = run.first + run.count; lane < end;) {
      const int64_t stop = std::min(end, (lane / unbroken + 1) * unbroken);
      visit_at(repeat, lane, stop - lane);
      lane = stop;
    }
  });
}

}  // namespace ascsim
