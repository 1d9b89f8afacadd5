#include "sim/isa/cross_lane/reduce_steps.h"

#include <cstring>

#include "sim/isa/operand_overlap.h"

namespace ascsim::cross_lane {
namespace {

using abi::ExtremeOutput;
using abi::Fold;

Extreme extreme_of(const ReductionInput& input, Fold fold, int64_t index_stride) {
  Extreme extreme(input.type, fold);
  const Lanes& lanes = input.lanes;
  if (lanes.all_active() && input.layout.is_dense(lanes) && index_stride == lanes.per_repeat) {
    extreme.scan(input.layout.start.data(), lanes.repeats * lanes.per_repeat + lanes.tail, 0);
    return extreme;
  }
  for (int64_t repeat = 0; repeat < lanes.total_repeats(); ++repeat) {
    input.for_each_piece_of(repeat, lanes.per_repeat, [&](LaneRun piece, Place at) {
      extreme.scan(at.data(), piece.count, repeat * index_stride + piece.first);
    });
  }
  return extreme;
}

}  // namespace

const std::byte* ReductionInput::load(int64_t repeat, RepeatCopy& copy) const {
  if (repeat < lanes.repeats && lanes.all_active() && layout.blocks_adjoin()) {
    return layout.start.data() + repeat * layout.repeat_stride;
  }
  copy.fill(std::byte{0});
  for_each_piece_of(repeat, lanes.per_repeat, [&](LaneRun piece, Place at) {
    std::memcpy(copy.data() + piece.first * element_bytes(), at.data(), piece.count * element_bytes());
  });
  return copy.data();
}

void ReductionInput::trace_into(Dataflow& flow, Region result) const {
  for_each_stretch(lanes, std::array{layout}, [&](const auto& places, int64_t count) {
    flow.mix(result.start, result.bytes, places[0], count * element_bytes());
  });
}

uint32_t ResultFormat::bytes() const {
  if (output == ExtremeOutput::Index) return sizeof(uint32_t);
  return output == ExtremeOutput::Value ? value_bytes : 2 * value_bytes;
}

void ResultFormat::store(std::byte* to, uint64_t value, uint64_t index) const {
  const bool value_first = output == ExtremeOutput::Value || output == ExtremeOutput::ValueIndex;
  const uint32_t first_bytes = output == ExtremeOutput::Index ? bytes() : value_bytes;
  std::memcpy(to, value_first ? &value : &index, first_bytes);
  std::memcpy(to + first_bytes, value_first ? &index : &value, bytes() - first_bytes);
}

GroupReduce::GroupReduce(CostClass kind, Fold fold, ReductionInput input, Output output)
    : Step(cost_of(kind, input.element_bytes(), input.lanes.total_repeats())),
      fold_(fold),
      input_(std::move(input)),
      output_(output) {
  reads(input_.layout.start, input_.layout.footprint(input_.lanes), input_.element_bytes());
  Footprint written = written_by(0, input_.lanes.repeats);
  if (input_.lanes.tail > 0) written_by(input_.lanes.repeats, 1).for_each([&](ByteRange run) { written.add(run); });
  writes(output_.first.at, std::move(written), output_.first.format.value_bytes);
}

void GroupReduce::records_extreme(Place cell) {
  extreme_register_ = cell;
  writes({cell, kExtremeRegisterFormat.bytes()}, kExtremeRegisterFormat.value_bytes);
}

void GroupReduce::check_overlap(const ApiCall& call) const {
  const int64_t repeats = input_.lanes.total_repeats();
  if (repeats == 1 || !accesses[0].bytes.hull().overlaps(accesses[1].bytes.hull())) return;
  check_overlap_between_repeats(
      call, repeats, [this](int64_t repeat) { return written_by(repeat, 1); },
      [this](int64_t repeat) { return input_.layout.footprint_of_repeat(input_.lanes, repeat); }, "src");
}

Place GroupReduce::result(int64_t repeat, int64_t group) const {
  return output_.first.at + (repeat * output_.repeat_stride + group * output_.first.format.bytes());
}

template <class Visit>
void GroupReduce::for_each_written(int64_t repeat, Visit&& visit) const {
  if (output_.fills_empty_groups) return visit(LaneRun{0, input_.lanes.per_repeat / output_.group_lanes});
  int64_t done = 0;
  for_each_run(input_.lanes, repeat, [&](LaneRun run) {
    const int64_t first = std::max(done, run.first / output_.group_lanes);
    done = units_in(run.first + run.count, output_.group_lanes);
    if (first < done) visit(LaneRun{first, done - first});
  });
}

Footprint GroupReduce::written_by(int64_t first_repeat, int64_t repeats) const {
  Footprint bytes;
  for_each_written(first_repeat, [&](LaneRun groups) {
    bytes.add(Stripe{result(first_repeat, groups.first).offset, groups.count * output_.first.format.bytes(),
                     output_.repeat_stride, repeats});
  });
  return bytes;
}

void GroupReduce::trace_results(Dataflow& flow) const {
  const int64_t repeats = input_.lanes.total_repeats();
  for (int64_t repeat = output_.repeat_stride == 0 ? repeats - 1 : 0; repeat < repeats; ++repeat) {
    input_.for_each_piece_of(repeat, output_.group_lanes, [&](LaneRun piece, Place at) {
      flow.mix(result(repeat, piece.first / output_.group_lanes), output_.first.format.bytes(), at,
               piece.count * input_.element_bytes());
    });
  }
  if (extreme_register_) input_.trace_into(flow, {*extreme_register_, kExtremeRegisterFormat.bytes()});
}

void GroupReduce::write_results() const {
  if (extreme_register_) {
    const Extreme overall = extreme_of(input_, fold_, input_.lanes.per_repeat);
    kExtremeRegisterFormat.store(extreme_register_->data(), overall.bits(), overall.index());
  }
  const int64_t width = output_.group_lanes;
  const ResultFormat& format = output_.first.format;
  ReductionInput::RepeatCopy copy;
  ReductionInput::RepeatCopy results;
  boost::container::small_vector<Extreme, 8> extremes;
  for (int64_t repeat = 0; repeat < input_.lanes.total_repeats(); ++repeat) {
    if (fold_ == Fold::Sum) {
      const std::byte* values = input_.load(repeat, copy);
      for (int64_t group = 0; group * width < input_.lanes.per_repeat; ++group) {
        const uint64_t sum =
            tree_sum(input_.type, values + group * width * input_.element_bytes(), width, input_.saturates);
        format.store(results.data() + group * format.bytes(), sum, 0);
      }
    } else {
      extremes.assign(input_.lanes.per_repeat / width, Extreme(input_.type, fold_));
      input_.for_each_piece_of(repeat, width, [&](LaneRun piece, Place at) {
        extremes[piece.first / width].scan(at.data(), piece.count, piece.first);
      });
      for (size_t group = 0; group < extremes.size(); ++group) {
        format.store(results.data() + group * format.bytes(), extremes[group].bits(), extremes[group].index());
      }
    }
    for_each_written(repeat, [&](LaneRun groups) {
      std::memcpy(result(repeat, groups.first).data(), results.data() + groups.first * format.bytes(),
                  groups.count * format.bytes());
    });
  }
}

TotalReduce::TotalReduce(Fold fold, ReductionInput input, SumOrder order, int64_t index_stride)
    : Step(cost_of(CostClass::ReduceRepeat, input.element_bytes(), input.lanes.total_repeats())),
      fold_(fold),
      input_(std::move(input)),
      order_(order),
      index_stride_(index_stride) {
  reads(input_.layout.start, input_.layout.footprint(input_.lanes), input_.element_bytes());
}

void TotalReduce::yields(ResultCell cell) {
  results_.push_back(cell);
  writes(cell.region(), cell.format.value_bytes);
}

void TotalReduce::trace_results(Dataflow& flow) const {
  for (const ResultCell& cell : results_) input_.trace_into(flow, cell.region());
}

void TotalReduce::write_results() const {
  const auto store = [&](uint64_t value, uint64_t index) {
    for (const ResultCell& cell : results_) cell.format.store(cell.at.data(), value, index);
  };
  if (fold_ == Fold::Sum) return store(order_ == SumOrder::LanesFirst ? sum_lanes_first() : sum(), 0);
  const Extreme extreme = extreme_of(input_, fold_, index_stride_);
  store(extreme.bits(), extreme.index());
}

uint64_t TotalReduce::sum() const {
  const int64_t repeats = input_.lanes.total_repeats();
  const uint32_t size = input_.element_bytes();
  // Whole words are stored, and the next sum overwrites the excess.
  std::byte* sums = staging_area(repeats * size + sizeof(uint64_t));
  ReductionInput::RepeatCopy copy;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const uint64_t bits = tree_sum(input_.type, input_.load(repeat, copy), input_.lanes.per_repeat, input_.saturates);
    std::memcpy(sums + repeat * size, &bits, sizeof bits);
  }
  return order_ == SumOrder::Tree ? tree_sum(input_.type, sums, repeats, input_.saturates)
                                  : sequential_sum(input_.type, sums, repeats, input_.saturates);
}

uint64_t TotalReduce::sum_lanes_first() const {
  const int64_t repeats = input_.lanes.total_repeats();
  std::byte* rows = staging_area(repeats * kRepeatBytes);
  ReductionInput::RepeatCopy copy;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    std::memcpy(rows + repeat * kRepeatBytes, input_.load(repeat, copy), kRepeatBytes);
  }
  sum_rows(input_.type, rows, repeats, input_.lanes.per_repeat, input_.saturates);
  return tree_sum(input_.type, rows, input_.lanes.per_repeat, input_.saturates);
}

}  // namespace ascsim::cross_lane
