// The vector instructions that reductions are made of.
#pragma once

#include "ascsim/abi/reduce.h"
#include "sim/isa/cross_lane/cross_lane.h"
#include "sim/isa/cross_lane/folds.h"

namespace ascsim::cross_lane {

struct ReductionInput {
  ElementType type;
  Lanes lanes;
  LaneLayout layout;
  bool saturates;  // of sums

  using RepeatCopy = std::array<std::byte, kRepeatBytes>;

  uint32_t element_bytes() const { return abi::bytes_of(type); }
  // The lanes of one repeat side by side, with zeros in the inactive ones; in `copy` unless they lie so already.
  const std::byte* load(int64_t repeat, RepeatCopy& copy) const;
  // Calls visit(piece, place) for contiguous active lanes that lie within one group of `group_lanes`.
  template <class Visit>
  void for_each_piece_of(int64_t repeat, int64_t group_lanes, Visit&& visit) const {
    const int64_t unit = layout.blocks_adjoin() ? group_lanes : std::min(group_lanes, layout.lanes_per_block());
    for_each_run(lanes, repeat, [&](LaneRun run) {
      for_each_piece(run, unit, [&](LaneRun piece) { visit(piece, layout.at(repeat, piece.first)); });
    });
  }
  void trace_into(Dataflow& flow, Region result) const;
};

// The bytes of one result.
struct ResultFormat {
  uint32_t value_bytes;
  abi::ExtremeOutput output = abi::ExtremeOutput::Value;

  uint32_t bytes() const;
  void store(std::byte* to, uint64_t value, uint64_t index) const;
};

// The MaxMinCount register holds a value and its index in 32 bits each.
inline constexpr ResultFormat kExtremeRegisterFormat{4, abi::ExtremeOutput::ValueIndex};

struct ResultCell {
  Place at;
  ResultFormat format;

  Region region() const { return {at, format.bytes()}; }
};

class GroupReduce final : public Step {
 public:
  struct Output {
    ResultCell first;
    int64_t group_lanes;
    int64_t repeat_stride;    // in bytes
    bool fills_empty_groups;  // otherwise a group with no active lane keeps its old result
  };

  GroupReduce(CostClass kind, abi::Fold fold, ReductionInput input, Output output);

  // The extreme of all repeats also goes to this register.
  void records_extreme(Place cell);
  void check_overlap(const ApiCall& call) const;

 private:
  void trace_results(Dataflow& flow) const override;
  void write_results() const override;
  Place result(int64_t repeat, int64_t group) const;
  // Calls visit(groups) for the groups of one repeat that get a result.
  template <class Visit>
  void for_each_written(int64_t repeat, Visit&& visit) const;
  Footprint written_by(int64_t first_repeat, int64_t repeats) const;

  abi::Fold fold_;
  ReductionInput input_;
  Output output_;
  std::optional<Place> extreme_register_;
};

// Lanes of one repeat are always summed as a tree. This is how the repeats combine.
enum class SumOrder : uint8_t { Sequential, Tree, LanesFirst };

class TotalReduce final : public Step {
 public:
  // `index_stride` is the step of an extreme's index from one repeat to the next.
  TotalReduce(abi::Fold fold, ReductionInput input, SumOrder order, int64_t index_stride = 0);

  void yields(ResultCell cell);

 private:
  void trace_results(Dataflow& flow) const override;
  void write_results() const override;
  uint64_t sum() const;
  uint64_t sum_lanes_first() const;

  abi::Fold fold_;
  ReductionInput input_;
  SumOrder order_;
  int64_t index_stride_;
  boost::container::small_vector<ResultCell, 2> results_;
};

}  // namespace ascsim::cross_lane
