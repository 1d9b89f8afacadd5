// Calls that pass the lanes of two sources through a short chain of operations and conversions.
#include "ascsim/abi/fused.h"

#include <boost/container/static_vector.hpp>
#include <cstring>

#include "sim/isa/elementwise/cast.h"
#include "sim/isa/operand_overlap.h"

namespace ascsim {
namespace {

using abi::ElementType;
using abi::Fused;
using abi::LaneSource;
using enum abi::ElementType;

constexpr int64_t kScratchInUbBytes = int64_t{8} * 1024;  // the end of UB

constexpr auto kFusedNames = std::to_array<const char*>(
    {"AddReluCast", "SubReluCast", "MulCast", "AddDeqRelu", "MulsCast", "AbsSub", "ExpSub", "Mull"});

struct FusedTypes {
  Fused api;
  ElementType from;
  ElementType to;
  bool is_extended = false;
};

constexpr auto kFusedTypes = std::to_array<FusedTypes>({
    {Fused::AddReluCast, Half, Int8},
    {Fused::AddReluCast, Int16, Int8},
    {Fused::AddReluCast, Float, Half},
    {Fused::AddReluCast, Int64, Float, true},
    {Fused::AddReluCast, Int64, Int32, true},
    {Fused::MulCast, Half, Int8},
    {Fused::MulCast, Half, Uint8},
    {Fused::MulCast, Int64, Float, true},
    {Fused::MulCast, Int64, Int32, true},
    {Fused::AddDeqRelu, Int32, Half},
    {Fused::MulsCast, Float, Half, true},
    {Fused::AbsSub, Half, Half, true},
    {Fused::AbsSub, Float, Float, true},
    {Fused::ExpSub, Half, Float, true},
    {Fused::ExpSub, Float, Float, true},
    {Fused::Mull, Int32, Int32, true},
    {Fused::Mull, Uint32, Uint32, true},
});

bool takes_types(const ApiCall& call, Fused api, ElementType from, ElementType to) {
  const Fused listed = api == Fused::SubReluCast ? Fused::AddReluCast : api;
  const bool takes = std::any_of(kFusedTypes.begin(), kFusedTypes.end(), [&](const FusedTypes& each) {
    return each.api == listed && each.from == from && each.to == to &&
           (call.chip().features.extended_vector_api || !each.is_extended);
  });
  return call.require(takes, "{} cannot give {} from {} here", call.chip().name, name_of(to), name_of(from));
}

// Up to a repeat of lanes on their way through a chain.
class Batch {
 public:
  static constexpr int64_t kLanes = 128;

  Batch(ElementType type, const void* lanes, int64_t count, bool is_one_value) : type_(type), count_(count) {
    const size_t size = bytes_of(type);
    if (!is_one_value) std::memcpy(bytes_.data(), lanes, count * size);
    for (int64_t i = 0; is_one_value && i < count; ++i) std::memcpy(&bytes_[i * size], lanes, size);
  }

  Batch& apply(arith::Op op, const Batch& other) {
    arith::lane_function(op, type_)(bytes_.data(), {{{bytes_.data()}, {other.bytes_.data()}}}, count_);
    return *this;
  }
  Batch& apply(arith::Op op) { return apply(op, *this); }
  Batch& apply(arith::Op op, uint64_t bits) { return apply(op, Batch(type_, &bits, count_, true)); }
  Batch& convert(const arith::Conversion& conversion) {
    const Batch before = *this;
    const arith::Converter converter(conversion);
    converter(bytes_.data(), before.bytes_.data(), count_);
    type_ = conversion.to;
    return *this;
  }
  Batch& become(ElementType type) { return type == type_ ? *this : convert({type_, type}); }
  void store(Place to) const { std::memcpy(to.data(), bytes_.data(), count_ * bytes_of(type_)); }

 private:
  ElementType type_;
  int64_t count_;
  std::array<std::byte, kLanes * sizeof(uint64_t)> bytes_;
};

class Chain final : public Instruction {
 public:
  struct Input {
    LaneSource::Kind kind;
    LaneLayout layout;
    uint64_t bits;
  };

  Chain(Fused api, const FusedTypes& types, const Lanes& lanes, const std::array<LaneLayout, 2>& outputs,
        const std::array<Input, 2>& inputs, const VectorModes& modes, float scale)
      : Instruction(Pipe::V, {api == Fused::ExpSub     ? CostClass::VectorTranscendental
                              : types.from == types.to ? CostClass::VectorAlu
                                                       : CostClass::VectorCast,
                              static_cast<uint8_t>(kRepeatBytes / lanes.per_repeat),
                              static_cast<uint32_t>(lanes.total_repeats())}),
        api_(api),
        from_(types.from),
        lanes_(lanes),
        layouts_{outputs[0], outputs[1], outputs[0], outputs[0]},
        inputs_(inputs),
        last_(conversion_of(api == Fused::AddDeqRelu ? Float : types.from, types.to,
                            api == Fused::MulsCast ? abi::Rounding::NearestAway : abi::Rounding::NearestEven, modes)),
        scale_(scale) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      const LaneLayout& layout = inputs[i].layout;
      if (inputs[i].kind == LaneSource::Kind::FirstElement) {
        reads(layout.start, Footprint(layout.start.range(bytes_of(from_))), bytes_of(from_));
      } else if (inputs[i].kind == LaneSource::Kind::Tensor) {
        reads(layout.start, layout.footprint(lanes), bytes_of(from_));
        layout.add_to(cost, lanes, false);
        layouts_[2 + i] = layout;
      }
    }
    for (size_t i = 0; i < output_count(); ++i) {
      writes(outputs[i].start, outputs[i].footprint(lanes), outputs[i].element_bytes());
      outputs[i].add_to(cost, lanes, true);
    }
  }

  // Leaves these bytes undefined, but for those of the results.
  void clobbers(Place start, int64_t bytes) {
    const ByteRange results = layouts_[0].footprint(lanes_).hull();
    const ByteRange all = start.range(bytes);
    for (const ByteRange part : {ByteRange{all.begin, std::min(all.end, results.begin)},
                                 ByteRange{std::max(all.begin, results.end), all.end}}) {
      if (part.end <= part.begin) continue;
      clobbered_.emplace_back(start + (part.begin - all.begin), part.size());
      writes(clobbered_.back().first, Footprint(part), sizeof(float));
    }
    leaves_undefined_bytes = true;
  }

  void trace(Dataflow& flow) const override {
    for (const auto& [start, bytes] : clobbered_) flow.leave_undefined(start, bytes, Undefined::Scratch);
    for_each_stretch(lanes_, layouts_, [&](const Places& places, int64_t count) {
      for (size_t out = 0; out < output_count(); ++out) {
        for (size_t in = 0; in < inputs_.size(); ++in) {
          if (inputs_[in].kind == LaneSource::Kind::Tensor) {
            flow.lanes(places[out], layouts_[out].lane_bits, places[2 + in], bits_of(from_), count);
          } else if (inputs_[in].kind == LaneSource::Kind::FirstElement) {
            flow.mix(places[out], layouts_[out].bytes_of(count), inputs_[in].layout.start, bytes_of(from_));
          }
        }
      }
    });
  }

  void execute() const override {
    for_each_stretch(lanes_, layouts_, [&](Places places, int64_t count) {
      for (int64_t done = 0; done < count; done += Batch::kLanes) {
        const int64_t lanes = std::min(Batch::kLanes, count - done);
        compute(places, batch(0, places, lanes), batch(1, places, lanes));
        for (size_t i = 0; i < places.size(); ++i) places[i] = places[i] + layouts_[i].bytes_of(lanes);
      }
    });
  }

 private:
  using Places = std::array<Place, 4>;  // two outputs, then two inputs

  size_t output_count() const { return api_ == Fused::Mull ? 2 : 1; }

  Batch batch(size_t index, const Places& places, int64_t count) const {
    const Input& input = inputs_[index];
    if (input.kind == LaneSource::Kind::Tensor) return {from_, places[2 + index].data(), count, false};
    if (input.kind == LaneSource::Kind::Scalar) return {from_, &input.bits, count, true};
    return {from_, input.layout.start.data(), count, true};
  }

  void compute(const Places& places, Batch a, Batch b) const {
    using arith::Op;
    switch (api_) {
      case Fused::AddReluCast: a.apply(Op::AddRelu, b).convert(last_); break;
      case Fused::SubReluCast: a.apply(Op::SubRelu, b).convert(last_); break;
      case Fused::MulCast:
      case Fused::MulsCast: a.apply(Op::Mul, b).convert(last_); break;
      case Fused::AddDeqRelu:
        a.apply(Op::Add, b).become(Float).apply(Op::Mul, abi::bits_from(scale_)).convert(last_).apply(Op::Relu);
        break;
      case Fused::AbsSub: a.apply(Op::Sub, b).apply(Op::Abs); break;
      case Fused::ExpSub:
        a.become(Float).apply(Op::Sub, b.become(Float)).apply(Op::Exp).apply(Op::FlushSubnormal);
        break;
      case Fused::Mull: {
        const ElementType wide = from_ == Int32 ? Int64 : Uint64;
        a.become(wide).apply(Op::Mul, b.become(wide));
        Batch(a).apply(Op::ShiftRight, 32).become(from_).store(places[1]);
        a.become(from_);
      }
    }
    a.store(places[0]);
  }

  Fused api_;
  ElementType from_;
  Lanes lanes_;
  std::array<LaneLayout, 4> layouts_;
  std::array<Input, 2> inputs_;
  arith::Conversion last_;
  float scale_;
  boost::container::static_vector<std::pair<Place, int64_t>, 6> clobbered_;
};

Chain::Input chain_input(const ApiCall& call, const LaneSource& source, std::string_view name, const Lanes& lanes,
                         std::span<const LaneLayout> outputs) {
  Chain::Input input{source.kind, {}, source.bits};
  if (source.kind == LaneSource::Kind::FirstElement) {
    input.layout.start = call.local(source.operand.start, name, bytes_of(source.operand.type));
  } else if (source.kind == LaneSource::Kind::Tensor) {
    input.layout = LaneLayout::of(call, source.operand, name, lanes);
    for (const LaneLayout& dst : outputs) {
      const bool converts = dst.lane_bits != input.layout.lane_bits;
      check_overlap(call, lanes, dst, input.layout, name,
                    converts ? OverlapRule::BetweenRepeats : OverlapRule::SameOrDisjoint);
    }
  }
  return input;
}

// On 910b it is seven instructions with barriers between them. They keep their floats in src0, their halves in src1,
// and the sums at the end of UB.
void issue_dequantising_sequence(const ApiCall& call, Chain chain, const Lanes& lanes, Place src0, Place src1) {
  const int64_t bytes = (lanes.repeats * lanes.per_repeat + lanes.tail) * int64_t{sizeof(float)};
  chain.clobbers(src0, bytes);
  chain.clobbers(src1, bytes / 2);
  chain.clobbers({Space::UB, kNoBuffer, call.chip().ub_bytes() - kScratchInUbBytes, src0.base},
                 std::min(bytes, kScratchInUbBytes));
  chain.cost.passes = {.arithmetic = 6, .drains = 7};
  call.issue(std::move(chain));
  call.barrier(Pipe::V);
}

}  // namespace

void abi::fused(Fused api, const LaneSpec& spec, const VectorOperand& dst, const LaneSource& src0,
                const LaneSource& src1, const VectorOperand* high) {
  const ApiCall call(kFusedNames[static_cast<size_t>(api)]);
  call.will_write(dst.start);
  if (high != nullptr) call.will_write(high->start);
  const ElementType from = src0.operand.type;
  if (!takes_types(call, api, from, dst.type) || !takes_types(call, api, src1.operand.type, dst.type) ||
      !call.require(bits_of(from) < 64 || spec.form == LaneSpec::Form::Count, "{} takes only the form with a count",
                    name_of(from))) {
    return;
  }
  const std::optional<Lanes> lanes = resolve_lanes(call, spec, std::max(bits_of(from), bits_of(dst.type)));
  if (!lanes) return;
  const LaneLayout first =
      high == nullptr ? LaneLayout::of_result(call, dst, *lanes) : LaneLayout::of(call, dst, "dst0", *lanes);
  const std::array outputs{first, high == nullptr ? first : LaneLayout::of(call, *high, "dst1", *lanes)};
  if (high != nullptr) check_disjoint(call, first.footprint(*lanes), "dst0", outputs[1].footprint(*lanes), "dst1");
  const std::span written(outputs.data(), high == nullptr ? 1 : 2);
  const std::array inputs{chain_input(call, src0, "src0", *lanes, written),
                          chain_input(call, src1, "src1", *lanes, written)};
  Chain chain(api, {api, from, dst.type}, *lanes, outputs, inputs, use_control_register(call),
              api == Fused::AddDeqRelu ? use_dequantisation_scale(call) : 1);
  if (api == Fused::AddDeqRelu && !call.chip().features.vector_calls_use_registers) {
    return issue_dequantising_sequence(call, std::move(chain), *lanes, inputs[0].layout.start, inputs[1].layout.start);
  }
  call.issue(std::move(chain));
}

}  // namespace ascsim
