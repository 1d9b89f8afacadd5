// Choosing lanes by a mask.
#include "sim/isa/argument_ranges.h"
#include "sim/isa/high_level/composite.h"

namespace ascsim::high_level {
namespace {

// Only the source that a lane takes can make it undefined.
struct Choice {
  Matrix where_zero;
  Matrix elsewhere;
  Matrix mask;
  Matrix dst;

  template <class Visit>
  void for_each_lane(Visit visit) const {
    for (int64_t r = 0; r < dst.rows; ++r) {
      for (int64_t c = 0; c < dst.columns; ++c) visit(r, c, mask.bits_at(r, c) == 0 ? where_zero : elsewhere);
    }
  }
};

Choice operands_of_choice(Composite& composite, const abi::ChoiceCall& arguments) {
  const abi::RowShape shape{arguments.shape.rows, arguments.shape.columns, arguments.shape.columns};
  const Matrix mask = composite.input(arguments.mask, "mask", arguments.shape);
  const Choice choice{composite.input(arguments.where_zero, "src", shape),
                      composite.input(arguments.elsewhere, "src", shape), mask,
                      composite.output(arguments.dst, "dst", shape)};
  composite.check_overlap(choice.dst, choice.where_zero, Overlap::SameOrDisjoint);
  composite.check_overlap(choice.dst, choice.elsewhere, Overlap::SameOrDisjoint);
  return choice;
}

void run_choice(Composite& composite, const Choice& choice) {
  composite.by_lane(choice.dst, {choice.mask});
  composite.traces([choice](Dataflow& flow) {
    choice.for_each_lane([&](int64_t r, int64_t c, const Matrix& from) {
      if (from.is_in_memory()) flow.copy(choice.dst.at(r, c), from.at(r, c), from.size());
    });
  });
  composite.run([choice] {
    choice.for_each_lane(
        [&](int64_t r, int64_t c, const Matrix& from) { choice.dst.set_bits(r, c, from.bits_at(r, c)); });
  });
}

}  // namespace
}  // namespace ascsim::high_level

namespace ascsim::abi {

using namespace high_level;

void select_by_bytes(const char* api, const ChoiceCall& arguments) {
  const ApiCall call(api);
  call.will_write(arguments.dst.operand.start);
  constexpr Types kMasks = cross_lane::kInts8 | cross_lane::kInts16 | cross_lane::kInts32 | Types{ElementType::Bool};
  const RowShape shape = arguments.shape;
  if (!accepts(call, arguments.dst.operand.type, kFloats, kFloats) ||
      !accepts(call, arguments.mask.operand.type, kMasks, kMasks) ||
      !has_work(call, {shape.rows, shape.columns, shape.columns}, arguments.dst.operand.type) ||
      !has_work(call, shape, arguments.mask.operand.type, shape.pitch == shape.columns ? 1 : kBlockBytes)) {
    return;
  }
  Composite composite(call, {{3}}, shape);
  const Choice choice = operands_of_choice(composite, arguments);
  if (!call.chip().features.high_level_uses_registers) {
    const scratch::Rows x{shape.rows, shape.columns, choice.dst.size()};
    composite.uses_scratch(arguments.work,
                           scratch::of_byte_select(x, shape.pitch, choice.mask.size(), arguments.reuses_mask));
    if (arguments.reuses_mask && shape.pitch != shape.columns) composite.overwrites(choice.mask);
  }
  run_choice(composite, choice);
}

void select_where(const ChoiceCall& arguments) {
  const ApiCall call("Where");
  call.will_write(arguments.dst.operand.start);
  constexpr Types kBool{ElementType::Bool};
  const ElementType type = arguments.dst.operand.type;
  if (!accepts(call, type, {}, cross_lane::kNumbers | kBool) ||
      !accepts(call, arguments.mask.operand.type, {}, kBool) || !has_work(call, arguments.shape, type)) {
    return;
  }
  Composite composite(call, {{3}}, arguments.shape, bytes_of(type));
  run_choice(composite, operands_of_choice(composite, arguments));
}

void drop_out(const Argument& dst, const Argument& src, const Argument& mask, const WorkArea& work, RowShape shape,
              float keep_probability, uint32_t mode) {
  const ApiCall call("DropOut");
  call.will_write(dst.operand.start);
  const bool by_bits = mode == 0 ? shape.pitch < shape.columns : mode >= 3;
  const bool is_packed = mode == 0 ? shape.pitch * (by_bits ? 8 : 1) == shape.columns : mode == 2 || mode == 3;
  const RowShape lanes =
      is_packed ? one_row(shape.rows * shape.columns) : RowShape{shape.rows, shape.columns, shape.columns};
  const uint32_t mask_bytes = by_bits ? (lanes.columns + 7) / 8 : lanes.columns;
  const RowShape mask_shape{lanes.rows, mask_bytes, is_packed ? mask_bytes : shape.pitch};
  if (!accepts(call, src.operand.type, kFloats, kAllFloats) || !in_range(call, "dropOutMode", mode, 4) ||
      !call.require(keep_probability > 0 && keep_probability <= 1, "keepProb is {}, but must be above 0 and at most 1",
                    keep_probability) ||
      !has_work(call, lanes, src.operand.type) || !has_work(call, mask_shape, ElementType::Uint8, 1)) {
    return;
  }
  Composite composite(call, {{by_bits ? uint16_t{2} : uint16_t{4}}}, lanes);
  const Matrix kept = composite.input(mask, "mask", mask_shape);
  const Matrix from = composite.input(src, "src", lanes);
  const Matrix to = composite.output(dst, "dst", lanes);
  composite.by_lane(to, {from});
  composite.traces([=](Dataflow& flow) {
    for (int64_t r = 0; r < to.rows; ++r) flow.lanes(to.at(r), to.bits(), kept.at(r), by_bits ? 1 : 8, to.columns);
  });
  composite.check_overlap(to, from, Overlap::SameOrDisjoint);
  if (!call.chip().features.high_level_uses_registers) {
    if (!by_bits)
      composite.uses_scratch(work, scratch::of_drop_out(lanes.rows * lanes.columns), ScratchUse::Throughout);
    if (!is_packed) composite.overwrites(kept);
  }
  composite.run([=] {
    Values factor(1, 1, 1 / keep_probability);
    factor.round_to(to.type);
    Values x = from.read();
    for (int64_t r = 0; r < to.rows; ++r) {
      for (int64_t c = 0; c < to.columns; ++c) {
        const bool keeps = (by_bits ? kept.bits_at(r, c / 8) >> c % 8 & 1 : kept.bits_at(r, c)) != 0;
        x(r, c) = keeps ? x(r, c) * factor(0) : 0;
      }
    }
    to.write(x);
  });
}

}  // namespace ascsim::abi
