// Overlap between the operands of one vector instruction (O62). Each check reports at most one error, and returns
// whether the operands are legal.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "sim/isa/lanes.h"

namespace ascsim {

enum class OverlapRule : uint8_t {
  SameOrDisjoint,  // within a repeat; and no repeat reads what an earlier one wrote
  BetweenRepeats,  // only the latter: casts, comparisons and reductions
  WithinRepeats,   // only the former: a source that accumulates
};

// For operands that share their lanes. Cheap where they lie apart or coincide.
bool check_overlap(const ApiCall& call, const Lanes& lanes, const LaneLayout& dst, const LaneLayout& src,
                   std::string_view src_name, OverlapRule rule = OverlapRule::SameOrDisjoint);

using BytesOfRepeat = std::function<Footprint(int64_t repeat)>;

inline constexpr const char* kOwnBufferHelp = "give the result a buffer of its own";

// The first byte that a repeat reads after an earlier one wrote it.
struct ReadOfWritten {
  int64_t repeat;
  int64_t offset;

  std::string describe(std::string_view src_name) const;
};
std::optional<ReadOfWritten> find_read_of_written(const Chip& chip, int64_t repeats, const BytesOfRepeat& dst,
                                                  const BytesOfRepeat& src);

// BetweenRepeats for operands of any shape. It walks every repeat, so compare the hulls first.
bool check_overlap_between_repeats(const ApiCall& call, int64_t repeats, const BytesOfRepeat& dst,
                                   const BytesOfRepeat& src, std::string_view src_name);

// For APIs that allow no overlap at all.
bool check_disjoint(const ApiCall& call, const Footprint& first, std::string_view first_name, const Footprint& second,
                    std::string_view second_name);

}  // namespace ascsim
