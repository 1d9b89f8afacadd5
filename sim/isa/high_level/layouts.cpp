// Padding rows, and changing the order of axes.
#include <array>

#include "ascsim/high_level/configs.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/high_level/composite.h"

namespace ascsim::high_level {
namespace {

using AscendC::TransposeType;
using scratch::round_up;

constexpr Types kMovable = kFloats | cross_lane::kInts16 | cross_lane::kInts32;

// Which element of the source each element of dst takes. The others take the fill, or are undefined without one.
class Rearrangement {
 public:
  Rearrangement(int64_t dst_count, int64_t src_count, std::optional<uint64_t> fill = {})
      : sources_(dst_count, kNone), src_count_(src_count), fill_(fill) {}

  void move(int64_t to, int64_t from) { sources_[to] = from; }

  void issue(const ApiCall& call, Sequence sequence, const abi::Argument& dst, const abi::Argument& src,
             const abi::WorkArea& work, scratch::Sizes sizes, Overlap overlap = Overlap::Forbidden) && {
    const abi::RowShape shape = one_row(static_cast<uint32_t>(sources_.size()));
    Composite composite(call, sequence, shape, abi::bytes_of(src.operand.type));
    const Matrix from = composite.input(src, "src", one_row(static_cast<uint32_t>(src_count_)));
    const Matrix to = composite.output(dst, "dst", shape);
    const auto plan = std::make_shared<const Rearrangement>(std::move(*this));
    composite.traces([=](Dataflow& flow) { plan->trace(flow, to, from); });
    if (!plan->fill_) composite.leaves_gaps();
    composite.check_overlap(to, from, overlap);
    composite.uses_scratch(work, sizes);
    composite.run([=] { plan->write(to, from); });
  }

 private:
  static constexpr int64_t kNone = -1;

  void trace(Dataflow& flow, const Matrix& to, const Matrix& from) const {
    for (int64_t i = 0; i < to.columns; ++i) {
      if (sources_[i] != kNone) {
        flow.copy(to.at(0, i), from.at(0, sources_[i]), to.size());
      } else if (!fill_) {
        flow.leave_undefined(to.at(0, i), to.size(), Undefined::Filler);
      }
    }
  }

  void write(const Matrix& to, const Matrix& from) const {
    for (int64_t i = 0; i < to.columns; ++i) {
      to.set_bits(0, i, sources_[i] == kNone ? fill_.value_or(UINT64_MAX) : from.bits_at(0, sources_[i]));
    }
  }

  std::vector<int64_t> sources_;
  int64_t src_count_;
  std::optional<uint64_t> fill_;
};

// False, after any report, unless a tensor with these axes has elements and fits in UB.
bool has_elements(const ApiCall& call, std::initializer_list<int64_t> axes, ElementType type) {
  int64_t bytes = abi::bytes_of(type);
  for (const int64_t axis : axes) bytes = std::min(bytes * axis, call.chip().ub_bytes() + 1);
  return call.require(bytes <= call.chip().ub_bytes(), "the shape exceeds the {} bytes of UB",
                      call.chip().ub_bytes()) &&
         bytes > 0;
}

// The NZ format stores a matrix as panels of 16 columns.
int64_t in_panels(int64_t rows, int64_t row, int64_t column) { return (column / 16 * rows + row) * 16 + column % 16; }

// Batches of heads, each a sequence of vectors. Apart, each head is a matrix; joined, they lie side by side in one.
struct Heads {
  int64_t batches, heads, sequence, width;

  int64_t padded_width() const { return cross_lane::units_in(width, 16) * 16; }
  int64_t joined_width() const { return cross_lane::units_in(heads * width, 16) * 16; }
  int64_t count(bool joined) const { return batches * sequence * (joined ? joined_width() : heads * padded_width()); }

  int64_t index(bool joined, bool is_nz, int64_t b, int64_t n, int64_t s, int64_t d) const {
    const int64_t columns = joined ? joined_width() : padded_width();
    const int64_t column = joined ? n * width + d : d;
    return (joined ? b : b * heads + n) * sequence * columns +
           (is_nz ? in_panels(sequence, s, column) : s * columns + column);
  }
};

Heads heads_in(TransposeType type, const uint32_t* tiling) {
  if (type <= TransposeType::TRANSPOSE_NZ2NZ_0213) return {tiling[1], tiling[2], tiling[4], tiling[3]};
  return {tiling[1], tiling[2], 16 * int64_t{tiling[type == TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N ? 7 : 6]},
          tiling[3]};
}

Rearrangement regroup_heads(TransposeType type, const Heads& x) {
  using enum TransposeType;
  const bool splits = type == TRANSPOSE_NZ2NZ_012_WITH_N || type == TRANSPOSE_NZ2ND_012_WITH_N;
  const bool to_nz = type == TRANSPOSE_NZ2NZ_012_WITH_N || type == TRANSPOSE_NZ2NZ_012_WITHOUT_N;
  Rearrangement plan(x.count(!splits), x.count(splits));
  for (int64_t i = 0; i < x.batches * x.heads * x.sequence; ++i) {
    const int64_t b = i / x.sequence / x.heads, n = i / x.sequence % x.heads, s = i % x.sequence;
    for (int64_t d = 0; d < x.width; ++d) {
      const int64_t to = type == TRANSPOSE_NZ2NZ_0213
                             ? (b * x.sequence + s) * x.heads * x.width + in_panels(x.heads, n, d)
                             : x.index(!splits, to_nz, b, n, s, d);
      plan.move(to, x.index(splits, true, b, n, s, d));
    }
  }
  return plan;
}

// Axis i of dst is axis order[i] of the source.
Rearrangement permute_axes(std::array<int64_t, 3> sizes, std::array<size_t, 3> order) {
  const std::array<int64_t, 3> strides{sizes[1] * sizes[2], sizes[2], 1};
  const int64_t count = sizes[0] * strides[0], middle = sizes[order[1]], last = sizes[order[2]];
  Rearrangement plan(count, count);
  for (int64_t i = 0; i < count; ++i) {
    plan.move(i, i / last / middle * strides[order[0]] + i / last % middle * strides[order[1]] +
                     i % last * strides[order[2]]);
  }
  return plan;
}

}  // namespace
}  // namespace ascsim::high_level

namespace ascsim::abi {

using namespace high_level;

void pad_rows(const Argument& dst, const Argument& src, const WorkArea& work, RowShape shape, uint32_t left,
              uint32_t right, uint64_t fill_bits) {
  const ApiCall call("Pad");
  call.will_write(dst.operand.start);
  const ElementType type = src.operand.type;
  if (!accepts(call, type, kMovable, kMovable) || !has_work(call, shape, type, 1)) return;
  // Rows that are whole blocks keep their length, and have their unused end filled.
  const bool keeps_length = shape.pitch * bytes_of(type) % kBlockBytes == 0;
  const int64_t width = keeps_length ? shape.pitch : left + shape.pitch + right;
  if (!call.require(width == round_up(shape.pitch, scratch::kBlock / bytes_of(type)) && (!keeps_length || left == 0),
                    "leftPad {} and rightPad {} do not fill rows of {} up to a multiple of 32 bytes", left, right,
                    shape.pitch)) {
    return;
  }
  Rearrangement plan(shape.rows * width, int64_t{shape.rows} * shape.pitch, fill_bits);
  for (int64_t r = 0; r < shape.rows; ++r) {
    for (int64_t c = 0; c < shape.pitch; ++c) {
      if (c < shape.columns || c >= shape.columns + right) plan.move(r * width + left + c, r * shape.pitch + c);
    }
  }
  const bool transposes = !keeps_length && !call.chip().features.high_level_uses_registers;
  std::move(plan).issue(call, {{transposes ? uint16_t{32} : uint16_t{2}}, Barriers::Between, transposes}, dst, src,
                        work,
                        transposes ? scratch::of_pad({shape.rows, shape.pitch, bytes_of(type)}) : scratch::Sizes{},
                        keeps_length ? Overlap::SameOrDisjoint : Overlap::Forbidden);
}

void unpad_rows(const Argument& dst, const Argument& src, RowShape shape, uint32_t right) {
  const ApiCall call("UnPad");
  call.will_write(dst.operand.start);
  if (!accepts(call, src.operand.type, kMovable, kMovable) || !has_work(call, shape, src.operand.type) ||
      !in_range(call, "rightPad", right, shape.pitch - 1)) {
    return;
  }
  const int64_t width = shape.pitch - right;
  Rearrangement plan(shape.rows * width, int64_t{shape.rows} * shape.pitch);
  for (int64_t i = 0; i < shape.rows * width; ++i) plan.move(i, i / width * shape.pitch + i % width);
  std::move(plan).issue(call, {{1}, Barriers::Between}, dst, src, {}, {}, Overlap::SameOrDisjoint);
}

void transpose_axes(const Argument& dst, const Argument& src, const WorkArea& work, uint8_t type,
                    const uint32_t* tiling) {
  using enum TransposeType;
  const ApiCall call("Transpose");
  call.will_write(dst.operand.start);
  const auto kind = static_cast<TransposeType>(type);
  const ElementType element = src.operand.type;
  const bool has_heads = kind >= TRANSPOSE_NZ2ND_0213 && kind <= TRANSPOSE_NZ2NZ_012_WITHOUT_N;
  const bool has_three_axes = kind >= TRANSPOSE_ND2ND_021 && kind <= TRANSPOSE_ND2ND_210;
  if (kind == TRANSPOSE_ND2NZ_WITH_INTLV) call.unsupported("Transpose with TRANSPOSE_ND2NZ_WITH_INTLV");
  if (!call.require(has_heads || has_three_axes || kind == TRANSPOSE_ND2ND_ONLY,
                    "the form with a tiling does not take the transposeType {}", type) ||
      !accepts(call, element, has_three_axes ? Types{} : kMovable, cross_lane::kNumbers16And32 | cross_lane::kInts8)) {
    return;
  }
  const Sequence sequence{{4}, Barriers::Before};
  if (has_heads) {
    const Heads x = heads_in(kind, tiling);
    if (!has_elements(call, {x.batches, x.heads, x.sequence, x.width}, element)) return;
    return regroup_heads(kind, x).issue(
        call, sequence, dst, src, work,
        scratch::of_transpose(type, static_cast<uint32_t>(x.sequence), bytes_of(element)));
  }
  const std::array<int64_t, 3> sizes{has_three_axes ? tiling[0] : 1, tiling[1], tiling[2]};
  if (!has_elements(call, {sizes[0], sizes[1], sizes[2]}, element)) return;
  using Order = std::array<size_t, 3>;
  const Order order = kind == TRANSPOSE_ND2ND_102   ? Order{1, 0, 2}
                      : kind == TRANSPOSE_ND2ND_210 ? Order{2, 1, 0}
                                                    : Order{0, 2, 1};
  permute_axes(sizes, order).issue(call, sequence, dst, src, work, {});
}

void convert_format(const Argument& dst, const Argument& src, const WorkArea& work, VolumeShape shape, bool is_fractal,
                    bool from_ncdhw) {
  const ApiCall call("TransData");
  call.will_write(dst.operand.start);
  constexpr Types k16Bits = cross_lane::kInts16 | Types{ElementType::Half, ElementType::Bfloat16};
  const ElementType type = src.operand.type;
  if (!accepts(call, type, k16Bits, k16Bits) ||
      !has_elements(call, {shape.n, shape.c, shape.d, shape.h, shape.w}, type))
    return;
  const int64_t plane = int64_t{shape.h} * shape.w, padded_plane = round_up(shape.h * shape.w, 16);
  const int64_t groups = cross_lane::units_in(shape.c, 16), batches = is_fractal ? round_up(shape.n, 16) : shape.n;
  const int64_t planes = int64_t{shape.n} * shape.c * shape.d, blocked_count = batches * shape.d * groups * plane * 16;
  // The channels and batches that fill out a block are zero.
  Rearrangement plan = from_ncdhw ? Rearrangement(blocked_count, planes * padded_plane, 0)
                                  : Rearrangement(planes * padded_plane, blocked_count);
  for (int64_t i = 0; i < planes * plane; ++i) {
    const int64_t point = i % plane, d = i / plane % shape.d, c = i / plane / shape.d % shape.c,
                  n = i / plane / shape.d / shape.c;
    const int64_t cell = (d * groups + c / 16) * plane + point;
    const int64_t blocked = (is_fractal ? cell * batches + n : n * shape.d * groups * plane + cell) * 16 + c % 16;
    const int64_t plain = i / plane * padded_plane + point;
    plan.move(from_ncdhw ? blocked : plain, from_ncdhw ? plain : blocked);
  }
  std::move(plan).issue(call, {{6}}, dst, src, work, scratch::of_format_conversion(shape, is_fractal, from_ncdhw));
}

}  // namespace ascsim::abi
