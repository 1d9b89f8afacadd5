// Which steps each reduction takes on each chip, hidden syncs included (O40).
#include "ascsim/abi/reduce.h"

#include "sim/isa/argument_ranges.h"
#include "sim/isa/cross_lane/reduce_steps.h"
#include "sim/isa/sync/flags.h"
#include "sim/isa/vector_modes.h"

namespace ascsim::cross_lane {
namespace {

using abi::ExtremeOutput;
using abi::Fold;
using Group = abi::GroupReduction::Group;

constexpr int64_t kMaxStride = 65535;
constexpr Types kExtendedRepeatTypes = kFloats | kInts16 | kInts32;

ElementType sum_type_of(ElementType type) {
  if (type == ElementType::Int16) return ElementType::Int32;
  return type == ElementType::Uint16 ? ElementType::Uint32 : type;
}

bool strides_fit(const ApiCall& call, const abi::VectorOperand& src) {
  return in_range(call, "srcBlkStride", static_cast<int32_t>(src.block_stride), kMaxStride) &&
         in_range(call, "srcRepStride", static_cast<int32_t>(src.repeat_stride), kMaxStride);
}

bool is_legal(const ApiCall& call, const abi::GroupReduction& reduction) {
  const ElementType type = reduction.src.type;
  const ElementType result = reduction.fold == Fold::Sum ? sum_type_of(type) : type;
  return accepts(call, type, kFloats, reduction.group == Group::Repeat ? kExtendedRepeatTypes : kFloats) &&
         call.require(reduction.dst_type == result, "dst holds {}, but the result for {} is {}",
                      abi::name_of(reduction.dst_type), abi::name_of(type), abi::name_of(result)) &&
         call.require(reduction.group != Group::Pair || reduction.fold == Fold::Sum, "pairs can only be summed") &&
         in_range(call, "dstRepStride", reduction.dst_repeat_stride, kMaxStride) && strides_fit(call, reduction.src);
}

ReductionInput input_of(const ApiCall& call, const abi::VectorOperand& src, const Lanes& lanes) {
  return {src.type, lanes, LaneLayout::of(call, src, "src", lanes),
          call.state<VectorModes>().float_arithmetic_saturates()};
}

// One call of ReduceSum, ReduceMax or ReduceMin.
class Total {
 public:
  Total(const ApiCall& call, const abi::TotalReduction& reduction, const Lanes& lanes)
      : call_(call),
        reduction_(reduction),
        input_(input_of(call, reduction.src, lanes)),
        size_(input_.element_bytes()),
        format_{size_, reduction.with_index ? ExtremeOutput::ValueIndex : ExtremeOutput::Value},
        dst_{call.local(reduction.dst, "dst", std::min(format_.bytes(), 8U)), format_} {}

  void issue() const {
    const bool sums = reduction_.fold == Fold::Sum;
    if (call_.chip().features.vector_calls_use_registers) return sums ? sum_in_registers() : extreme_in_registers();
    if (!sums) return extreme_in_ub();
    return input_.lanes.packed ? accumulate_in_ub() : sum_in_stages_in_ub();
  }

 private:
  Place work() const { return call_.local(reduction_.work, "sharedTmpBuffer"); }
  ResultCell accumulator() const { return {call_.result(ResultRegister::Accumulator), {sizeof(uint64_t)}}; }

  void sum_in_registers() const {
    const Lanes& lanes = input_.lanes;
    const int64_t repeats = lanes.total_repeats();
    const bool in_registers = size_ == 8 || repeats == 1 || (repeats <= 4 && (lanes.packed || in_counter_mode(call_)));
    TotalReduce step(Fold::Sum, input_, in_registers ? SumOrder::LanesFirst : SumOrder::Tree);
    step.yields(dst_);
    if (!in_registers) step.clobbers({work(), repeats * size_}, dst_.region());
    const bool accumulates = lanes.packed && size_ < 8;
    if (accumulates) step.yields(accumulator());
    call_.issue(std::move(step));
    if (accumulates) issue_flag_pair(call_, Pipe::V, Pipe::S);
  }

  void extreme_in_registers() const {
    TotalReduce step(reduction_.fold, input_, SumOrder::Tree, input_.lanes.per_repeat);
    step.yields(dst_);
    call_.issue(std::move(step));
  }

  void accumulate_in_ub() const {
    TotalReduce step(Fold::Sum, input_, SumOrder::Sequential);
    step.yields(accumulator());
    call_.issue(std::move(step));
    store_by_scalar_unit(accumulator());
  }

  void sum_in_stages_in_ub() const {
    const Lanes& lanes = input_.lanes;
    const int64_t repeats = lanes.total_repeats();
    const ResultCell partial{work(), format_};
    GroupReduce first(CostClass::ReduceRepeat, Fold::Sum, input_, {partial, lanes.per_repeat, size_, false});
    first.check_overlap(call_);
    call_.issue(std::move(first));
    if (repeats == 1) return store_by_scalar_unit(partial);

    call_.barrier(Pipe::V);
    const bool ends_on_v = repeats > lanes.per_repeat;
    const ResultCell total = ends_on_v ? dst_ : partial;
    TotalReduce second(Fold::Sum,
                       {input_.type, first_lanes_of(repeats, size_), {partial.at, size_ * 8}, input_.saturates},
                       SumOrder::Tree);
    second.yields(total);
    second.clobbers({partial.at, repeats * size_}, total.region());
    call_.issue(std::move(second));
    if (ends_on_v) return;
    call_.barrier(Pipe::V);
    store_by_scalar_unit(partial);
  }

  void extreme_in_ub() const {
    const int64_t repeats = input_.lanes.total_repeats();
    const ResultCell cell{call_.result(ResultRegister::MaxMinCount), kExtremeRegisterFormat};
    TotalReduce step(reduction_.fold, input_, SumOrder::Tree, input_.layout.repeat_stride / size_);
    step.yields(cell);
    if (repeats == 1 && reduction_.with_index) {
      step.yields(dst_);
      return call_.issue(std::move(step));
    }
    step.clobbers({work(), extreme_work_bytes()});
    call_.issue(std::move(step));
    if (repeats > 1) call_.barrier(Pipe::V);
    store_by_scalar_unit(cell);
  }

  // Each round leaves a value and an index for each of its repeats. Rounds reuse the space unless the index is wanted.
  int64_t extreme_work_bytes() const {
    int64_t round_bytes = std::max<int64_t>(input_.lanes.repeats, 1) * 2 * size_;
    int64_t earlier_bytes = 0;
    while (reduction_.with_index && round_bytes > 2 * size_) {
      earlier_bytes += whole_blocks(round_bytes);
      round_bytes = units_in(round_bytes, kRepeatBytes) * 2 * size_;
    }
    return earlier_bytes + round_bytes;
  }

  void store_by_scalar_unit(const ResultCell& from) const {
    issue_flag_pair(call_, Pipe::V, Pipe::S);
    std::array<uint32_t, 2> value_and_index{};
    call_.load(from.at, value_and_index.data(), from.format.bytes());
    std::array<std::byte, sizeof value_and_index> result{};
    format_.store(result.data(), value_and_index[0], value_and_index[1]);
    call_.store(dst_.at, result.data(), format_.bytes());
    issue_flag_pair(call_, Pipe::S, Pipe::V);
    issue_flag_pair(call_, Pipe::S, Pipe::MTE3);
  }

  const ApiCall& call_;
  const abi::TotalReduction& reduction_;
  ReductionInput input_;
  uint32_t size_;
  ResultFormat format_;
  ResultCell dst_;
};

// These APIs split their work into as many instructions as it takes, so they have no limit of 255 repeats.
std::optional<Lanes> resolve_any_repeats(const ApiCall& call, abi::LaneSpec spec, uint32_t lane_bits) {
  const int32_t repeats = spec.repeats;
  spec.repeats = std::min(repeats, 1);
  std::optional<Lanes> lanes = resolve_lanes(call, spec, lane_bits);
  if (lanes && !lanes->packed && !in_counter_mode(call)) lanes->repeats = repeats;
  return lanes;
}

}  // namespace
}  // namespace ascsim::cross_lane

namespace ascsim::abi {

using namespace cross_lane;

void reduce_groups(const char* api, const GroupReduction& reduction) {
  const ApiCall call(api);
  call.will_write(reduction.dst);
  if (!is_legal(call, reduction)) return;
  const std::optional<Lanes> lanes = resolve_lanes(call, reduction.lanes, bits_of(reduction.src.type));
  if (!lanes) return;
  const ReductionInput input = input_of(call, reduction.src, *lanes);

  const auto group = static_cast<size_t>(reduction.group);
  const std::array kinds{CostClass::ReduceRepeat, CostClass::ReduceBlock, CostClass::ReducePair};
  const std::array<int64_t, 3> widths{lanes->per_repeat, input.layout.lanes_per_block(), 2};
  const bool has_index = reduction.group == Group::Repeat && reduction.fold != Fold::Sum;
  const ResultFormat format{bytes_of(reduction.dst_type), has_index ? reduction.output : ExtremeOutput::Value};
  const int64_t repeat_bytes = lanes->per_repeat / widths[group] * format.bytes();
  const Place dst = call.local(reduction.dst, "dst", std::min(repeat_bytes, kBlockBytes));

  GroupReduce step(kinds[group], reduction.fold, input,
                   {{dst, format},
                    widths[group],
                    reduction.dst_repeat_stride * repeat_bytes,
                    call.chip().features.vector_calls_use_registers});
  step.check_overlap(call);
  if (has_index && call.chip().features.extreme_register)
    step.records_extreme(call.result(ResultRegister::MaxMinCount));
  call.issue(std::move(step));
}

void reduce_all(const char* api, const TotalReduction& reduction) {
  const ApiCall call(api);
  call.will_write(reduction.dst);
  const bool counted =
      reduction.lanes.form == LaneSpec::Form::Count || reduction.lanes.form == LaneSpec::Form::CountUnset;
  const Types extended = (reduction.fold == Fold::Sum ? kFloats : kExtendedRepeatTypes) | (counted ? kInts64 : Types{});
  if (!accepts(call, reduction.src.type, kFloats, extended) || !strides_fit(call, reduction.src)) return;
  if (const auto lanes = resolve_any_repeats(call, reduction.lanes, bits_of(reduction.src.type))) {
    Total(call, reduction, *lanes).issue();
  }
}

void read_accumulator(const char* api, void* value, uint32_t bytes) {
  const ApiCall call(api);
  call.load(call.result(ResultRegister::Accumulator), value, bytes);
}

uint64_t read_extreme(const char* api) {
  const ApiCall call(api);
  uint64_t bits = 0;
  if (call.require(call.chip().features.extreme_register, "950 has no register for the last maximum or minimum")) {
    call.load(call.result(ResultRegister::MaxMinCount), &bits, sizeof bits);
  }
  return bits;
}

}  // namespace ascsim::abi
