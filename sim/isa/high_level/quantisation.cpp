// Scaling to and from narrow types.
#include <array>

#include "sim/isa/high_level/composite.h"

namespace ascsim::high_level {
namespace {

using ScalingKind = abi::ScalingCall::Kind;
using cross_lane::units_in;

// The scales or offsets of a matrix, one for each group of its rows and columns.
struct Factors {
  Matrix list;
  int64_t group_rows;
  int64_t group_columns;
  int64_t per_row;

  int64_t index(int64_t row, int64_t column) const { return row / group_rows * per_row + column / group_columns; }

  void trace(Dataflow& flow, const Matrix& dst) const {
    if (!list.is_in_memory()) return;
    const int64_t step = list.rows > 1 ? list.pitch * list.size() : list.size();
    for (int64_t r = 0; r < dst.rows; ++r) {
      if (group_columns == 1 && list.rows == 1) {
        flow.lanes(dst.at(r), dst.bits(), list.at(0, index(r, 0)), list.bits(), dst.columns);
        continue;
      }
      for (int64_t c = 0; c < dst.columns; c += group_columns) {
        flow.mix(dst.at(r, c), dst.slice(c, std::min(group_columns, dst.columns - c)).row_bytes(),
                 list.start + index(r, c) * step, list.size());
      }
    }
  }
};

Factors factors_of(Composite& composite, const abi::ScalingCall& arguments, abi::Argument given, const char* name) {
  const abi::RowShape shape = arguments.shape;
  const int64_t rows = arguments.group_rows == 0 ? shape.rows : arguments.group_rows;
  const int64_t columns = arguments.group_columns == 0 ? shape.columns : arguments.group_columns;
  const int64_t per_row = units_in(shape.columns, columns);
  const auto count = static_cast<uint32_t>(units_in(shape.rows, rows) * per_row);
  // A scale of 64 bits is the float in its low half.
  const bool is_spaced = given.kind == abi::Argument::Kind::Tensor && given.operand.type == ElementType::Uint64;
  if (is_spaced) given.operand.type = ElementType::Float;
  return {composite.input(given, name, is_spaced ? abi::RowShape{count, 1, 2} : one_row(count)), rows, columns,
          per_row};
}

// A mode that the type lacks falls back on its default.
abi::Rounding rounding_to(ElementType type, uint8_t round_mode) {
  using enum abi::Rounding;
  constexpr std::array kModes{NearestEven, NearestEven, Down, Up, NearestAway, TowardZero, NearestEven, Hybrid};
  const abi::Rounding asked = round_mode < kModes.size() ? kModes[round_mode] : NearestEven;
  if (type == ElementType::Hifloat8) return asked == Hybrid ? Hybrid : NearestAway;
  return asked != Hybrid && (type == ElementType::Int8 || abi::bits_of(type) == 4) ? asked : NearestEven;
}

bool has_scalable_types(const ApiCall& call, const abi::ScalingCall& arguments) {
  constexpr Types kInt8{ElementType::Int8}, kInt32{ElementType::Int32}, kInt4{ElementType::Int4};
  constexpr Types kNarrow = kInt8 | Types{ElementType::Fp8E4m3, ElementType::Fp8E5m2, ElementType::Hifloat8,
                                          ElementType::Fp4E2m1, ElementType::Fp4E1m2};
  constexpr Types k16Bits{ElementType::Half, ElementType::Bfloat16};
  const ElementType from = arguments.src.operand.type, to = arguments.dst.operand.type;
  switch (arguments.kind) {
    case ScalingKind::Dequantise:
      return accepts(call, from, kInt32, kInt32 | kOnlyFloat) && accepts(call, to, kAllFloats, kAllFloats);
    case ScalingKind::Antiquantise:
      return accepts(call, from, kInt8 | kInt4, kNarrow) && accepts(call, to, k16Bits, kAllFloats);
    default: return accepts(call, from, kFloats, kAllFloats) && accepts(call, to, kInt8, kNarrow);
  }
}

scratch::Sizes scaling_scratch_in_ub(const abi::ScalingCall& arguments, const Factors& scales) {
  const scratch::Rows x{arguments.shape.rows, arguments.shape.pitch, scratch::kFloat};
  if (arguments.kind == ScalingKind::Dequantise) return scratch::of_dequantisation(x);
  if (arguments.kind != ScalingKind::Antiquantise) return scratch::of_quantisation(x.count());
  if (arguments.dst.operand.type == ElementType::Half) return {};
  const auto count = static_cast<uint32_t>(std::max<int64_t>(scales.list.columns, 1));
  return scratch::of_antiquantisation(x, count, arguments.group_rows == 1 && arguments.group_columns != 1);
}

void scale_values(bool adds_first, bool in_halves, const Matrix& dst, const Matrix& src, const Factors& scales,
                  const Factors& offsets) {
  const auto rounded = [&](Values values) {
    values.round_to(in_halves ? ElementType::Half : ElementType::Float);
    return values;
  };
  const auto combined = [&](Values x, bool adds) {
    const Factors& factors = adds ? offsets : scales;
    if (!factors.list.is_present()) return x;
    const Values list = rounded(factors.list.read());
    for (int64_t r = 0; r < dst.rows; ++r) {
      for (int64_t c = 0; c < dst.columns; ++c) {
        const int64_t i = factors.index(r, c);
        x(r, c) = adds ? x(r, c) + list(i, i) : x(r, c) * list(i, i);
      }
    }
    return rounded(std::move(x));
  };
  dst.write(combined(combined(rounded(src.read()), adds_first), !adds_first));
}

}  // namespace
}  // namespace ascsim::high_level

void ascsim::abi::scale_lanes(const char* api, const ScalingCall& arguments) {
  using namespace high_level;
  const ApiCall call(api);
  call.will_write(arguments.dst.operand.start);
  const ElementType narrow =
      arguments.kind == ScalingKind::Antiquantise ? arguments.src.operand.type : arguments.dst.operand.type;
  if (!has_scalable_types(call, arguments) || !has_work(call, arguments.shape, arguments.src.operand.type) ||
      !call.require(bits_of(narrow) >= 8 || arguments.shape.columns % 2 == 0, "a row of {} has an odd length, {}",
                    name_of(narrow), arguments.shape.columns)) {
    return;
  }
  RowShape dst_shape = arguments.shape;
  if (arguments.kind == ScalingKind::Dequantise)
    dst_shape.pitch = scratch::round_up(dst_shape.pitch, 32 / bytes_of(narrow));

  Composite composite(call, {{4}}, arguments.shape);
  const Matrix src = composite.input(arguments.src, "src", arguments.shape);
  const Factors scales = factors_of(composite, arguments, arguments.scale, "scale");
  const bool takes_offset = bits_of(narrow) >= 8 || narrow == ElementType::Int4;
  const Factors offsets = factors_of(composite, arguments, takes_offset ? arguments.offset : Argument{}, "offset");
  Matrix dst = composite.output(arguments.dst, "dst", dst_shape);
  if (arguments.kind <= ScalingKind::QuantiseInHalves) {
    dst.rounding = rounding_to(dst.type, arguments.round_mode);
    dst.saturates = true;
  }
  composite.by_lane(dst, {src});
  composite.traces([=](Dataflow& flow) {
    scales.trace(flow, dst);
    offsets.trace(flow, dst);
  });
  if (!call.chip().features.high_level_uses_registers)
    composite.uses_scratch(arguments.work, scaling_scratch_in_ub(arguments, scales));
  const bool adds_first = arguments.kind == ScalingKind::Antiquantise;
  const bool in_halves =
      arguments.kind == ScalingKind::QuantiseInHalves ||
      (adds_first && dst.type == ElementType::Half && !call.chip().features.high_level_uses_registers);
  composite.run([=] { scale_values(adds_first, in_halves, dst, src, scales, offsets); });
}
