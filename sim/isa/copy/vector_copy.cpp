#include <cstring>

#include "ascsim/abi/copies.h"
#include "sim/isa/lanes.h"
#include "sim/isa/operand_overlap.h"

namespace ascsim {
namespace {

constexpr uint32_t kMaxRepeatStride = 4095;

class CopyLanes final : public Instruction {
 public:
  CopyLanes(Cost at, Lanes lanes, const LaneLayout& dst, const LaneLayout& src)
      : Instruction(Pipe::V, at), lanes_(std::move(lanes)), operands_{dst, src} {
    reads(src.start, src.footprint(lanes_), src.element_bytes());
    writes(dst.start, dst.footprint(lanes_), dst.element_bytes());
    src.add_to(cost, lanes_, false);
    dst.add_to(cost, lanes_, true);
  }

  void trace(Dataflow& flow) const override {
    for_each_run([&](Place to, Place from, int64_t bytes) { flow.copy(to, from, bytes); });
  }

  void execute() const override {
    for_each_run([](Place to, Place from, int64_t bytes) { std::memmove(to.data(), from.data(), bytes); });
  }

 private:
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for_each_stretch(lanes_, operands_, [&](const std::array<Place, 2>& at, int64_t count) {
      visit(at[0], at[1], operands_[0].bytes_of(count));
    });
  }

  Lanes lanes_;
  std::array<LaneLayout, 2> operands_;
};

bool check_arguments(const ApiCall& call, const abi::VectorOperand& dst, const abi::VectorOperand& src, bool by_count) {
  if (by_count)
    return call.require(call.chip().features.extended_vector_api, "{} has no form that takes a count",
                        call.chip().name);
  const uint32_t bytes = abi::bytes_of(dst.type);
  return call.require(bytes == 2 || bytes == 4, "the forms with a mask do not take {}", abi::name_of(dst.type)) &&
         call.require(std::max(dst.repeat_stride, src.repeat_stride) <= kMaxRepeatStride,
                      "the repeat strides are {} and {}, but at most {} is allowed", dst.repeat_stride,
                      src.repeat_stride, kMaxRepeatStride);
}

}  // namespace

void abi::copy_lanes(const VectorOperand& dst, const VectorOperand& src, const LaneSpec& spec) {
  const ApiCall call("Copy");
  call.will_write(dst.start);
  const bool by_count = spec.form == LaneSpec::Form::Count;
  if (!check_arguments(call, dst, src, by_count)) return;
  std::optional<Lanes> lanes = resolve_lanes(call, spec, bits_of(dst.type));
  if (!lanes) return;
  Cost cost{CostClass::VectorAlu, static_cast<uint8_t>(bytes_of(dst.type)),
            static_cast<uint32_t>(lanes->total_repeats())};
  // Unlike other instructions, Copy counts the elements of each repeat in counter mode, and keeps its repeats.
  if (!by_count && in_counter_mode(call)) {
    if (spec.repeats == 0) return;
    const int64_t count = lanes->repeats * lanes->per_repeat + lanes->tail;
    *lanes = {.per_repeat = count, .repeats = spec.repeats, .runs = {{0, count}}};
    cost.repeats *= spec.repeats;
  }
  const LaneLayout to = LaneLayout::of_result(call, dst, *lanes);
  const LaneLayout from = LaneLayout::of(call, src, "src", *lanes);
  check_overlap(call, *lanes, to, from, "src");
  call.issue(CopyLanes(cost, std::move(*lanes), to, from));
}

}  // namespace ascsim
