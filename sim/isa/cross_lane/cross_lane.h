// What the instructions that move data across lanes share.
#pragma once

#include "ascsim/abi/work_area.h"
#include "ascsim/type_sets.h"
#include "sim/isa/lanes.h"

namespace ascsim::cross_lane {

using abi::ElementType;

constexpr int64_t units_in(int64_t amount, int64_t unit) { return (amount + unit - 1) / unit; }
constexpr int64_t whole_blocks(int64_t bytes) { return units_in(bytes, kBlockBytes) * kBlockBytes; }

using types::kFloats;
using types::kInts16;
using types::kInts32;
using types::kInts64;
using types::kInts8;
using types::kNumbers;
using types::kNumbers16And32;
using types::Types;

// Each reports a bad argument unless it returns true.
bool accepts(const ApiCall& call, ElementType type, Types basic, Types extended);
bool has_extended_api(const ApiCall& call);

// Whole repeats and a tail, whatever the mask registers hold.
Lanes first_lanes_of(int64_t count, uint32_t lane_bytes);
// For APIs with a repeat count and no mask: false, after any report, when there is nothing to do.
bool has_repeats(const ApiCall& call, int64_t repeats, int64_t most = 255);

inline Cost cost_of(CostClass kind, uint32_t element_bytes, int64_t repeats) {
  return {kind, static_cast<uint8_t>(element_bytes), static_cast<uint32_t>(repeats)};
}

// Calls visit(run) for the active lanes of one repeat.
template <class Visit>
void for_each_run(const Lanes& lanes, int64_t repeat, Visit&& visit) {
  if (repeat == lanes.repeats) return visit(LaneRun{0, lanes.tail});
  for (const LaneRun& run : lanes.runs) visit(run);
}

// Calls visit(piece) for the parts of `run` between multiples of `unit`.
template <class Visit>
void for_each_piece(LaneRun run, int64_t unit, Visit&& visit) {
  for (int64_t lane = run.first, end = run.first + run.count; lane < end;) {
    const int64_t stop = std::min(end, (lane / unit + 1) * unit);
    visit(LaneRun{lane, stop - lane});
    lane = stop;
  }
}

// Zeroed host memory for results on their way, valid until the next call. It lets an instruction work in place.
std::byte* staging_area(int64_t bytes);

struct Region {
  Place start{};
  int64_t bytes = 0;

  Footprint footprint() const { return Footprint(start.range(bytes)); }
};

// The first `bytes` of a work area, or all of it if it is smaller: high-level APIs make do with what they get.
Region scratch_in(const ApiCall& call, const abi::WorkArea& work, int64_t bytes);
// Reports a work area of fewer than `least` bytes.
void check_scratch_size(const ApiCall& call, const abi::WorkArea& work, int64_t least,
                        Severity severity = Severity::Error);

// A vector instruction that may leave scratch undefined. By itself it is a step of a composite API that has no
// other effect.
class Step : public Instruction {
 public:
  explicit Step(Cost at) : Instruction(Pipe::V, at) {}

  using Instruction::reads;
  using Instruction::writes;
  void reads(Region region, uint32_t element_bytes) { reads(region.start, region.footprint(), element_bytes); }
  void writes(Region region, uint32_t element_bytes) { writes(region.start, region.footprint(), element_bytes); }
  // `kept` may lie within the scratch: it holds a result.
  void clobbers(Region scratch, Region kept = {}, Undefined reason = Undefined::Scratch);

  void trace(Dataflow& flow) const final;
  void execute() const final;

 protected:
  virtual void trace_results(Dataflow& /*flow*/) const {}
  virtual void write_results() const {}

 private:
  struct Clobbered {
    Region region;
    Undefined reason;
  };
  boost::container::small_vector<Clobbered, 2> clobbered_;
};

}  // namespace ascsim::cross_lane
