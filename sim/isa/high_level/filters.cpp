// Choosing lanes by a mask.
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
  if (!call.chip().is_950()) {
    const scratch::Rows x{shape.rows, shape.columns, choice.dst.size()};
    composite.uses_scratch(arguments.work,
                           scratch::of_byte_select(x, shape.pitch, choice.mask.size(), arguments.reuses_mask));
    if (arguments.reuses_mask && shape.pitch != shape.columns) composite.overwrites(choice.mask);
  }
  run_choice(composite, choice);
}

void select_where(const ChoiceCall& arguments) {
  const ApiCall call("Where");
  constexpr Types kBool{ElementType::Bool};
  const ElementType type = arguments.dst.operand.type;
  if (!accepts(call, type, {}, cross_lane::kNumbers | kBool) ||
      !accepts(call, arguments.mask.operand.type, {}, kBool) || !has_work(call, arguments.shape, type)) {
    return;
  }
  Composite composite(call, {{3}}, arguments.shape, bytes_of(type));
  run_choice(composite, operands_of_choice(composite, arguments));
}

}  // namespace ascsim::abi
