#include "ascsim/abi/select.h"

#include <bit>
#include <cstring>

#include "sim/isa/cross_lane/cross_lane.h"
#include "sim/isa/cross_lane/folds.h"
#include "sim/isa/operand_overlap.h"
#include "sim/isa/sync/flags.h"

namespace ascsim::cross_lane {
namespace {

using abi::SelectMode;
using Kind = abi::VectorOrScalar::Kind;

constexpr int64_t kMaskRegisterBytes = 16;
// On 910b, Select passes its scalar or the address of its mask through the top of UB.
constexpr int64_t kReservedUbBytes = 8 * 1024;
constexpr int64_t kStagedElements = 32;

Region mask_register(const ApiCall& call) { return {call.result(ResultRegister::CompareMask), kMaskRegisterBytes}; }

bool is_counted(const abi::LaneSpec& lanes) { return lanes.form == abi::LaneSpec::Form::Count; }

// A layout whose offsets count mask bits, so that one walk covers the lanes and their bits.
LaneLayout bit_positions(int64_t bits_per_repeat) { return {Place{}, 8, kBlockBytes, bits_per_repeat}; }

class Source {
 public:
  Source(const ApiCall& call, const abi::VectorOrScalar& source, std::string_view name, const Lanes& lanes)
      : kind_(source.kind), bits_(source.bits), layout_{Place{}, abi::bits_of(source.operand.type)} {
    if (is_vector()) layout_ = LaneLayout::of(call, source.operand, name, lanes);
    if (kind_ == Kind::FirstElement) layout_.start = call.local(source.operand.start, name, size());
    if (kind_ == Kind::MaskRegister) layout_.start = mask_register(call).start;
  }

  bool is_vector() const { return kind_ == Kind::Vector; }
  const LaneLayout& layout() const { return layout_; }
  uint32_t size() const { return layout_.element_bytes(); }

  void declare(Step& step, const Lanes& lanes) const {
    if (kind_ == Kind::Immediate) return;
    step.reads(layout_.start, is_vector() ? layout_.footprint(lanes) : Footprint(layout_.start.range(size())), size());
    if (is_vector()) layout_.add_to(step.cost, lanes, false);
  }

  // `at` is where the layout puts the first lane of a stretch.
  Strided values(Place at) const {
    if (is_vector()) return {at.data(), size()};
    return {kind_ == Kind::Immediate ? reinterpret_cast<const std::byte*>(&bits_) : layout_.start.data(), 0};
  }

  void trace(Dataflow& flow, Place to, uint32_t to_lane_bits, int64_t to_bit, Place at, int64_t count) const {
    if (kind_ == Kind::Immediate) return;
    if (!is_vector()) return flow.lanes(to, to_lane_bits * count, layout_.start, layout_.lane_bits, 1, to_bit);
    if (to_lane_bits == layout_.lane_bits) return flow.copy(to, at, count * size());
    flow.lanes(to, to_lane_bits, at, layout_.lane_bits, count, to_bit);
  }

 private:
  Kind kind_;
  uint64_t bits_;
  LaneLayout layout_;
};

// Writes the bits of whole repeats, packed whatever the strides; those of inactive lanes are 0.
class Compare final : public Step {
 public:
  Compare(const ApiCall& call, const abi::Comparison& comparison, const Lanes& lanes)
      : Step(cost_of(CostClass::VectorAlu, kRepeatBytes / lanes.per_repeat, lanes.total_repeats())),
        type_(comparison.left.operand.type),
        relation_(comparison.relation),
        lanes_(lanes),
        sources_{Source(call, comparison.left, "src0", lanes), Source(call, comparison.right, "src1", lanes)},
        // 64-bit lanes are compared two repeats at a time.
        dst_(comparison.dst == nullptr ? mask_register(call)
                                       : Region{call.local(*comparison.dst, "dst"),
                                                units_in(lanes.total_repeats() * lanes.per_repeat, 64) * 8}) {
    for (const Source& source : sources_) source.declare(*this, lanes);
    writes(dst_, 1);
    if (comparison.dst != nullptr) check_overlap(call);
  }

 private:
  void check_overlap(const ApiCall& call) const {
    const LaneLayout bits{dst_.start, 1, kBlockBytes, lanes_.per_repeat / 8};
    for (const Source& source : sources_) {
      if (!source.is_vector()) continue;
      ascsim::check_overlap(call, lanes_, bits, source.layout(), &source == sources_.data() ? "src0" : "src1",
                            OverlapRule::BetweenRepeats);
    }
  }

  template <class Visit>
  void walk(Visit&& visit) const {
    for_each_stretch(lanes_, std::array{sources_[0].layout(), sources_[1].layout(), bit_positions(lanes_.per_repeat)},
                     [&](const auto& at, int64_t count) { visit(at[0], at[1], at[2].offset, count); });
  }

  void trace_results(Dataflow& flow) const override {
    walk([&](Place left, Place right, int64_t bit, int64_t count) {
      sources_[0].trace(flow, dst_.start, 1, bit, left, count);
      sources_[1].trace(flow, dst_.start, 1, bit, right, count);
    });
  }

  void write_results() const override {
    std::byte* bits = staging_area(dst_.bytes);
    walk([&](Place left, Place right, int64_t bit, int64_t count) {
      compare_lanes(type_, relation_, sources_[0].values(left), sources_[1].values(right), count, bits, bit);
    });
    std::memcpy(dst_.start.data(), bits, dst_.bytes);
  }

  ElementType type_;
  abi::Relation relation_;
  Lanes lanes_;
  std::array<Source, 2> sources_;
  Region dst_;
};

template <size_t kSize>
void choose(std::byte* to, const std::array<Strided, 2>& sources, const std::byte* bits, int64_t bit, int64_t count) {
  for (int64_t i = 0; i < count; ++i, ++bit) {
    const Strided& from = sources[std::to_integer<unsigned>(bits[bit >> 3]) >> (bit & 7) & 1U];
    std::memmove(to + i * kSize, from.values + i * from.step, kSize);
  }
}

class Select final : public Step {
 public:
  // Where `is_indirect`, `mask` holds the address of the bits.
  Select(const ApiCall& call, const abi::Selection& selection, const Lanes& lanes, Place mask, bool is_indirect)
      : Step(cost_of(CostClass::VectorAlu, abi::bytes_of(selection.dst.type), lanes.total_repeats())),
        lanes_(lanes),
        dst_(LaneLayout::of_result(call, selection.dst, lanes)),
        sources_{Source(call, selection.if_clear, "src1", lanes), Source(call, selection.if_set, "src0", lanes)},
        bits_per_repeat_(selection.mode == SelectMode::RepeatedMask ? 0 : lanes.per_repeat),
        mask_(mask),
        is_indirect_(is_indirect) {
    if (is_indirect) {
      reads({mask, sizeof(uint32_t)}, sizeof(uint32_t));
    } else {
      declare_mask();
    }
    for (const size_t bit : {1, 0}) {
      sources_[bit].declare(*this, lanes);
      if (sources_[bit].is_vector())
        check_overlap(call, lanes, dst_, sources_[bit].layout(), bit == 1 ? "src0" : "src1");
    }
    writes(dst_.start, dst_.footprint(lanes), dst_.element_bytes());
    dst_.add_to(cost, lanes, true);
  }

  void locate() override {
    if (!is_indirect_) return;
    // A UB address has 32 bits on the device, so only those of the host address count.
    const auto offset = static_cast<int32_t>(*mask_.data<uint32_t>() - reinterpret_cast<uintptr_t>(dst_.start.base));
    mask_ = {Space::UB, kNoBuffer, offset, dst_.start.base};
    declare_mask();
  }

 private:
  void declare_mask() { reads(mask_, LaneLayout{mask_, 1, kBlockBytes, bits_per_repeat_ / 8}.footprint(lanes_), 1); }

  // The places are those of dst, the two sources and the mask bit.
  template <class Visit>
  void walk(Visit&& visit) const {
    for_each_stretch(
        lanes_, std::array{dst_, sources_[0].layout(), sources_[1].layout(), bit_positions(bits_per_repeat_)}, visit);
  }

  size_t bit_at(int64_t bit) const { return mask_.data<uint8_t>()[bit >> 3] >> (bit & 7) & 1U; }

  void trace_results(Dataflow& flow) const override {
    walk([&](const auto& at, int64_t count) {
      const int64_t first_bit = at[3].offset;
      flow.lanes(at[0], dst_.lane_bits, mask_, 1, count, 0, first_bit);
      for (int64_t lane = 0, end = 0; lane < count; lane = end) {
        const size_t bit = bit_at(first_bit + lane);
        while (end < count && bit_at(first_bit + end) == bit) ++end;
        const int64_t skipped = dst_.bytes_of(lane);
        sources_[bit].trace(flow, at[0] + skipped, dst_.lane_bits, 0, at[1 + bit] + skipped, end - lane);
      }
    });
  }

  void write_results() const override {
    // dst may cover the mask.
    const int64_t mask_bytes = mask_.space == Space::UB ? mask_reach() : kMaskRegisterBytes;
    std::byte* bits = staging_area(mask_bytes);
    std::memcpy(bits, mask_.data(), mask_bytes);
    constexpr std::array kBySize{choose<1>, choose<2>, choose<4>, choose<8>};
    const auto choose_lanes = kBySize[std::countr_zero(dst_.element_bytes())];
    walk([&](const auto& at, int64_t count) {
      choose_lanes(at[0].data(), {sources_[0].values(at[1]), sources_[1].values(at[2])}, bits, at[3].offset, count);
    });
  }

  int64_t mask_reach() const {
    return (is_indirect_ ? accesses.back() : accesses.front()).bytes.hull().end - mask_.offset;
  }

  Lanes lanes_;
  LaneLayout dst_;
  std::array<Source, 2> sources_;  // by the value of the mask bit
  int64_t bits_per_repeat_;
  Place mask_;
  bool is_indirect_;
};

class MoveMask final : public Step {
 public:
  MoveMask(Place to, Place from) : Step(cost_of(CostClass::VectorAlu, 1, 1)), to_(to), from_(from) {
    reads({from, kMaskRegisterBytes}, 1);
    writes({to, kMaskRegisterBytes}, 1);
  }

 private:
  void trace_results(Dataflow& flow) const override { flow.copy(to_, from_, kMaskRegisterBytes); }
  void write_results() const override { std::memcpy(to_.data(), from_.data(), kMaskRegisterBytes); }

  Place to_;
  Place from_;
};

// 950 keeps the register in scalar variables, and copies it between two full barriers. The copy still goes through
// V here, which keeps the state of each bit.
void move_mask(const ApiCall& call, Place to, Place from) {
  if (call.chip().features.vector_calls_use_registers) call.barrier_all();
  call.issue(MoveMask(to, from));
  if (call.chip().features.vector_calls_use_registers) call.barrier_all();
}

// 910b compares whole repeats into memory, whatever the mask.
std::optional<Lanes> whole_repeats(const ApiCall& call, const abi::LaneSpec& spec, uint32_t lane_bytes) {
  const int64_t per_repeat = kRepeatBytes / lane_bytes;
  const auto count = is_counted(spec) ? static_cast<int64_t>(spec.value[0]) : spec.repeats * per_repeat;
  Lanes lanes = first_lanes_of(count, lane_bytes);
  if (lanes.tail > 0) {
    call.fault(Code::BadArgument, Severity::Warning,
               fmt::format("the count {} is not a multiple of {}, so the last {} elements are not compared", count,
                           per_repeat, lanes.tail),
               "round the count up to a multiple of 256 bytes");
  }
  lanes.tail = 0;
  lanes.packed = is_counted(spec);
  return lanes.repeats > 0 ? std::optional(lanes) : std::nullopt;
}

bool has_sources_of_chip(const ApiCall& call, const abi::VectorOrScalar& left, const abi::VectorOrScalar& right) {
  return call.require(
      call.chip().features.extended_vector_api || (left.kind == Kind::Vector && right.kind != Kind::FirstElement),
      "on 910b the scalar must be a value, and the second source");
}

bool is_legal(const ApiCall& call, const abi::Comparison& comparison) {
  const ElementType type = comparison.left.operand.type;
  if (comparison.dst == nullptr) return accepts(call, type, kFloats, kFloats);
  const Types extended = is_counted(comparison.lanes) ? kNumbers | Types{ElementType::Double} : kNumbers16And32;
  const bool equality_only =
      type == (call.chip().features.extended_vector_api ? ElementType::Double : ElementType::Int32);
  return accepts(call, type, kFloats | Types{ElementType::Int32}, extended) &&
         call.require(!equality_only || comparison.relation == abi::Relation::Equal,
                      "{} can only be compared with CMPMODE::EQ on {}", abi::name_of(type), call.chip().name) &&
         has_sources_of_chip(call, comparison.left, comparison.right);
}

bool is_legal(const ApiCall& call, const abi::Selection& selection) {
  const bool has_scalar = selection.if_clear.kind != Kind::Vector;
  return accepts(call, selection.dst.type, kFloats, is_counted(selection.lanes) ? kNumbers : kNumbers16And32) &&
         has_sources_of_chip(call, selection.if_set, selection.if_clear) &&
         call.require(
             call.chip().features.extended_vector_api || !has_scalar || selection.mode == SelectMode::TensorScalar,
             "a scalar src1 needs SELMODE::VSEL_TENSOR_SCALAR_MODE");
}

// 910b loads the mask register for every Select. Returns where the instruction then finds its bits.
Place load_mask_register(const ApiCall& call, const abi::Selection& selection, Place mask) {
  Place from = mask;
  if (selection.mode != SelectMode::RepeatedMask) {
    from = {Space::UB, kNoBuffer, call.chip().ub_bytes() - kReservedUbBytes, mask.base};
    const uint32_t size = selection.mode == SelectMode::TensorScalar ? abi::bytes_of(selection.dst.type) : 4;
    Step stage(cost_of(CostClass::VectorAlu, size, 1));
    stage.clobbers({from, kStagedElements * size});
    call.issue(std::move(stage));
    call.barrier(Pipe::V);
  }
  call.issue(MoveMask(mask_register(call).start, from));
  call.barrier(Pipe::V);
  return selection.mode == SelectMode::RepeatedMask ? mask_register(call).start : mask;
}

}  // namespace
}  // namespace ascsim::cross_lane

namespace ascsim::abi {

using namespace cross_lane;

void compare(const char* api, const Comparison& comparison) {
  const ApiCall call(api);
  if (comparison.dst != nullptr) call.will_write(*comparison.dst);
  if (!is_legal(call, comparison)) return;
  const ElementType type = comparison.left.operand.type;
  const bool to_register = comparison.dst == nullptr;
  std::optional<Lanes> lanes = to_register || call.chip().features.vector_calls_use_registers
                                   ? resolve_lanes(call, comparison.lanes, bits_of(type))
                                   : whole_repeats(call, comparison.lanes, bytes_of(type));
  if (!lanes) return;
  if (to_register && lanes->total_repeats() > 1) {
    lanes->repeats = 1;
    lanes->tail = 0;
  }
  const bool through_scalar_unit = to_register && call.chip().features.vector_calls_use_registers;
  if (through_scalar_unit) issue_flag_pair(call, Pipe::S, Pipe::V);
  call.issue(Compare(call, comparison, *lanes));
  if (through_scalar_unit) issue_flag_pair(call, Pipe::V, Pipe::S);
}

void select(const Selection& selection) {
  const ApiCall call("Select");
  call.will_write(selection.dst.start);
  if (!is_legal(call, selection)) return;
  const std::optional<Lanes> lanes = resolve_lanes(call, selection.lanes, bits_of(selection.dst.type));
  if (!lanes) return;
  const bool reads_register = selection.mask == nullptr || selection.if_clear.kind == Kind::MaskRegister;
  Place mask = selection.mask == nullptr ? mask_register(call).start : call.local(*selection.mask, "selMask");
  const bool in_registers = call.chip().features.vector_calls_use_registers;
  if (in_registers && reads_register) issue_flag_pair(call, Pipe::S, Pipe::V);
  if (!in_registers && !reads_register) mask = load_mask_register(call, selection, mask);
  call.issue(
      Select(call, selection, *lanes, mask, selection.mask == nullptr && selection.mode == SelectMode::TensorTensor));
  if (!in_registers && lanes->packed && selection.mode != SelectMode::TensorScalar) call.barrier(Pipe::V);
}

void get_compare_mask(LocalRef dst) {
  const ApiCall call("GetCmpMask");
  move_mask(call, call.local(dst, "dst", kMaskRegisterBytes), mask_register(call).start);
}

void set_compare_mask(LocalRef src) {
  const ApiCall call("SetCmpMask");
  move_mask(call, mask_register(call).start, call.local(src, "src", kMaskRegisterBytes));
}

}  // namespace ascsim::abi
