#include "sim/reg/lanes.h"

#include <cstring>
#include <utility>

#include "sim/isa/cross_lane/folds.h"

namespace ascsim::reg {
namespace {

using Bytes = std::array<std::byte, kBytes>;

constexpr std::byte kTrue{0xFF};

// Gives the lane width to `visit` as a constant, so that its copies compile to single moves.
template <class Visit>
void with_width(int width, Visit&& visit) {
  switch (width) {
    case 1: return visit(std::integral_constant<size_t, 1>());
    case 2: return visit(std::integral_constant<size_t, 2>());
    case 4: return visit(std::integral_constant<size_t, 4>());
    case 8: return visit(std::integral_constant<size_t, 8>());
    default: return visit(std::integral_constant<size_t, kBlockBytes>());
  }
}

void set_lane(Value& value, int lane, int width, uint64_t bits) {
  std::memcpy(&value.bytes[static_cast<size_t>(lane) * width], &bits, width);
}

void copy_lanes(std::byte* to, size_t to_step, const std::byte* from, size_t from_step, int size, size_t count) {
  with_width(size, [=](auto bytes) {
    for (size_t lane = 0; lane < count; ++lane) std::memcpy(to + lane * to_step, from + lane * from_step, bytes);
  });
}

void convert(const Step& step, const Value& src, Value& out) {
  const size_t lanes = kBytes / step.width;
  const arith::Converter converter(
      {step.from, step.type, static_cast<abi::Rounding>(step.variant), step.saturates, step.keeps_nan});
  const size_t count = lanes * step.reads.size * 8 / abi::bits_of(step.from);
  Bytes packed;
  if (step.reads.size < step.width) {
    copy_lanes(packed.data(), step.reads.size, &src.bytes[step.reads.at], step.width, step.reads.size, lanes);
    converter(out.bytes.data(), packed.data(), count);
  } else if (step.writes.size < step.width) {
    converter(packed.data(), src.bytes.data(), count);
    out.bytes = {};
    copy_lanes(&out.bytes[step.writes.at], step.width, packed.data(), step.writes.size, step.writes.size, lanes);
  } else {
    converter(out.bytes.data(), src.bytes.data(), count);
  }
}

void compare(const Step& step, const arith::Sources& sources, Value& out) {
  const auto side = [&](int i) {
    return Strided{static_cast<const std::byte*>(sources[i].data), static_cast<int64_t>(sources[i].step * step.width)};
  };
  std::array<std::byte, kBytes / 8> bits{};
  const int lanes = kBytes / step.width;
  compare_lanes(step.from, static_cast<abi::Relation>(step.variant), side(0), side(1), lanes, bits.data(), 0);
  out.bytes = {};
  for (int lane = 0; lane < lanes; ++lane) {
    out.bytes[static_cast<size_t>(lane) * step.width] =
        static_cast<std::byte>(-std::to_integer<int>(bits[lane / 8] >> lane % 8 & std::byte{1}));
  }
}

void multiply_high(const Step& step, const Inputs& in, Value& out) {
  for (int lane = 0; lane < kBytes / 4; ++lane) {
    const uint64_t a = lane_of(*in[kFirst], lane, 4);
    const uint64_t b = lane_of(*in[kSecond], lane, 4);
    const int64_t signed_product = int64_t{static_cast<int32_t>(a)} * static_cast<int32_t>(b);
    set_lane(out, lane, 4, (step.type == ElementType::Int32 ? static_cast<uint64_t>(signed_product) : a * b) >> 32);
  }
}

void apply_function(const Step& step, arith::Sources& sources, Value& out) {
  const size_t lanes = kBytes >> std::countr_zero(step.width);
  const auto apply = [&](arith::Op op, Bytes& to, arith::Source from) {
    arith::lane_function(op, step.type)(to.data(), {from}, lanes);
    return arith::Source{to.data()};
  };
  std::array<Bytes, 2> flushed;
  if (step.flushes_subnormals && step.op != RegOp::Exp) {
    sources[0] = apply(arith::Op::FlushSubnormal, flushed[0], sources[0]);
    if (step.op == RegOp::Div) sources[1] = apply(arith::Op::FlushSubnormal, flushed[1], sources[1]);
  }
  step.function(out.bytes.data(), sources, lanes);
  if (step.flushes_subnormals) apply(arith::Op::FlushSubnormal, out.bytes, {out.bytes.data()});
  if (step.saturates) apply(arith::Op::Saturate, out.bytes, {out.bytes.data()});
}

void compute_all_lanes(const Step& step, const Inputs& in, Value& out) {
  const arith::Splat scalar = step.scalar == 0 ? arith::Splat(0, 8) : arith::Splat(step.scalar, step.width);
  arith::Sources sources;
  for (size_t i = 0; i < sources.size(); ++i) {
    sources[i] = in[i] != nullptr ? arith::Source{in[i]->bytes.data()} : scalar.source();
  }
  if (step.function != nullptr) return apply_function(step, sources, out);
  const int lanes = kBytes / step.width;
  switch (step.op) {
    case RegOp::Move:
      for (int at = 0; at < kBytes; at += 64) {
        std::memcpy(&out.bytes[at], static_cast<const std::byte*>(sources[0].data) + at * sources[0].step, 64);
      }
      return;
    case RegOp::Xor:
      for (int at = 0; at < kBytes; ++at) out.bytes[at] = in[kFirst]->bytes[at] ^ in[kSecond]->bytes[at];
      return;
    case RegOp::Arange:
      for (int lane = 0; lane < lanes; ++lane) {
        const int64_t steps = step.offset + (step.variant == 0 ? lane : lanes - 1 - lane);
        set_lane(out, lane, step.width, advanced(step.type, step.scalar, steps));
      }
      return;
    case RegOp::Cast: return convert(step, *in[kFirst], out);
    case RegOp::Compare: return compare(step, sources, out);
    case RegOp::MulHigh: return multiply_high(step, in, out);
    default: return apply_function(step, sources, out);
  }
}

UndefinedTag worst_of(const Value* value, const ByteSet& bytes, const Origins& origins) {
  UndefinedTag worst = kDefinedTag;
  if (value == nullptr) return worst;
  (value->undefined & bytes).for_each([&](int byte) {
    if (value->tags[byte] != worst) worst = origins.worst(worst, value->tags[byte]);
  });
  return worst;
}

// The `writes` of each of these lanes take the worst of what `reads` holds in that lane of `source`.
void mark_lanes_undefined(const Step& step, const Value* source, Window reads, Window writes, const ByteSet& lanes,
                          Value& out, const Origins& origins) {
  if (source == nullptr || !source->undefined.any()) return;
  const ByteSet undefined_lanes = (source->undefined & step.bytes_in(reads) & lanes).whole_lanes(step.width);
  (undefined_lanes & ByteSet::in_each_lane(step.width)).for_each([&](int lane) {
    UndefinedTag worst = out.tag(lane + writes.at);
    for (int byte = lane + reads.at; byte < lane + reads.at + reads.size; ++byte) {
      if (source->tag(byte) != worst) worst = origins.worst(worst, source->tag(byte));
    }
    for (int byte = 0; byte < writes.size; ++byte)
      out.set_tag(lane + writes.at + byte, with_undefined_bits(worst, 0xFF));
  });
}

// AND with a defined 0 and OR with a defined 1 are defined.
void trace_bitwise(const Step& step, const Inputs& in, Value& out, const Origins& origins) {
  const Value& a = *in[kFirst];
  const Value& b = in[kSecond] != nullptr ? *in[kSecond] : a;
  const auto decided_by = [&](const Value& value, int byte) {
    const std::byte bits = step.op == RegOp::And ? ~value.bytes[byte] : value.bytes[byte];
    const bool can_decide = step.op == RegOp::And || step.op == RegOp::Or;
    return can_decide ? std::to_integer<int>(bits) & ~undefined_bits_of(value.tag(byte)) : 0;
  };
  ((a.undefined | b.undefined) & step.active).for_each([&](int byte) {
    const UndefinedTag worst = origins.worst(a.tag(byte), b.tag(byte));
    out.set_tag(byte,
                with_undefined_bits(worst, undefined_bits_of(worst) & ~decided_by(a, byte) & ~decided_by(b, byte)));
  });
}

// The undefined bits shift as the bits do.
void trace_shift(const Step& step, const Inputs& in, Value& out, const Origins& origins) {
  Value bits;
  for (int byte = 0; byte < kBytes; ++byte) bits.bytes[byte] = std::byte{undefined_bits_of(in[kFirst]->tag(byte))};
  Value shifted;
  compute_all_lanes(step, {&bits, in[kSecond]}, shifted);
  mark_lanes_undefined(step, in[kFirst], step.reads, step.writes, step.active, out, origins);
  std::exchange(out.undefined, {}).for_each([&](int byte) {
    out.set_tag(byte, with_undefined_bits(out.tags[byte], std::to_integer<uint8_t>(shifted.bytes[byte])));
  });
  mark_lanes_undefined(step, in[kSecond], step.reads, step.writes, step.active, out, origins);
}

void copy_tags(const Value* source, const ByteSet& bytes, Value& out) {
  if (source == nullptr) return;
  const ByteSet undefined = source->undefined & bytes;
  undefined.for_each_run([&](int begin, int end) { std::copy_n(&source->tags[begin], end - begin, &out.tags[begin]); });
  out.undefined |= undefined;
}

void trace_active_lanes(const Step& step, const Inputs& in, Value& out, const Origins& origins) {
  switch (step.op) {
    case RegOp::Move: return copy_tags(in[kFirst], step.active, out);
    case RegOp::And:
    case RegOp::Or:
    case RegOp::Xor:
    case RegOp::Not: return trace_bitwise(step, in, out, origins);
    case RegOp::ShiftLeft:
    case RegOp::ShiftRight: return trace_shift(step, in, out, origins);
    default:
      for (const Input source : {kFirst, kSecond, kThird}) {
        mark_lanes_undefined(step, in[source], step.reads, step.writes, step.active, out, origins);
      }
  }
}

uint64_t reduce_group(const Step& step, const std::byte* zeroed, int begin, uint64_t& index) {
  const auto fold = static_cast<abi::Fold>(step.variant);
  if (fold == abi::Fold::Sum) return tree_sum(step.from, zeroed + begin, step.length / step.width, step.saturates);
  Extreme extreme(step.from, fold);
  (step.active & ByteSet::range(begin, begin + static_cast<int>(step.length))).for_each_run([&](int first, int end) {
    extreme.scan(zeroed + first, (end - first) / step.width, first / step.width);
  });
  index = extreme.index();
  return extreme.bits();
}

// An undefined mask bit leaves in doubt where all later lanes go.
void mark_rest_undefined(const Step& step, const Value& mask, int first_byte, Value& out) {
  const int doubtful = (mask.undefined & step.mask_bits()).next(0);
  if (doubtful < kBytes) out.set_tags(first_byte, kBytes, with_undefined_bits(mask.tags[doubtful], 0xFF));
}

}  // namespace

uint64_t lane_of(const Value& value, int lane, int width) {
  uint64_t bits = 0;
  with_width(width, [&](auto bytes) { std::memcpy(&bits, &value.bytes[lane * bytes], std::min<size_t>(bytes, 8)); });
  return bits;
}

const ByteSet& Value::as_mask() {
  if (std::exchange(knows_truth, true)) return truth;
  for (int word = 0; word < ByteSet::kWords; ++word) {
    uint64_t bits = 0;
    // The product gathers the lowest bits of eight bytes in its top byte.
    for (int i = 0; i < 8; ++i) {
      bits |= (lane_of(*this, word * 8 + i, 8) & 0x0101010101010101) * 0x0102040810204080 >> 56 << 8 * i;
    }
    truth.set_word(word, bits);
  }
  return truth;
}

void run_pattern(const Step& step, Value& out) {
  out.truth = step.active;
  out.knows_truth = true;
  for (int width = 8; width > 0 && (step.active | ~ByteSet::in_each_lane(width)).full(); width /= 2) {
    out.all_on_from_width = static_cast<uint8_t>(width);
  }
  for (int at = 0; at < kBytes; at += 8) {
    // Each byte of the product keeps one bit, and the sum carries that bit to the byte's top.
    const uint64_t bits = step.active.eight_at(at) * 0x0101010101010101 & 0x8040201008040201;
    set_lane(out, at / 8, 8, ((bits + 0x7F7F7F7F7F7F7F7F) >> 7 & 0x0101010101010101) * 0xFF);
  }
}

void run_lanewise(Step& step, const Inputs& in, Value& out, const Origins& origins) {
  const bool all_on = leaves_all_lanes_on(step, in[kMask]);
  step.active = all_on ? ByteSet::all() : active_lanes(step, in[kMask]);
  compute_all_lanes(step, in, out);
  const auto has_undefined = [&](Input source) {
    return in[source] != nullptr && (in[source]->undefined & step.active).any();
  };
  if (has_undefined(kFirst) || has_undefined(kSecond) || has_undefined(kThird))
    trace_active_lanes(step, in, out, origins);
  if (all_on) return;
  if (!step.active.full()) {
    (~step.active).for_each_run([&](int begin, int end) {
      if (in[kOld] == nullptr) std::memset(&out.bytes[begin], 0, end - begin);
      if (in[kOld] != nullptr) std::memcpy(&out.bytes[begin], &in[kOld]->bytes[begin], end - begin);
    });
    copy_tags(in[kOld], ~step.active, out);
  }
  mark_lanes_undefined(step, in[kMask], {step.reads.at, 1}, step.writes, ByteSet::all(), out, origins);
}

void run_reduce(Step& step, const Inputs& in, Value& out, const Origins& origins) {
  step.active = active_lanes(step, in[kMask]);
  Bytes zeroed = in[kFirst]->bytes;
  (~step.active).for_each_run([&](int begin, int end) { std::memset(&zeroed[begin], 0, end - begin); });
  out.bytes = {};
  const int result_bytes = static_cast<int>(abi::bytes_of(step.type));
  const auto group_bytes = static_cast<int>(step.length);
  for (int group = 0; group * group_bytes < kBytes; ++group) {
    uint64_t index = 0;
    set_lane(out, group, result_bytes, reduce_group(step, zeroed.data(), group * group_bytes, index));
    if (step.writes.size > result_bytes) set_lane(out, 1, result_bytes, index);
    const ByteSet bytes = ByteSet::range(group * group_bytes, (group + 1) * group_bytes);
    const UndefinedTag worst = origins.worst(worst_of(in[kFirst], bytes & step.active, origins),
                                             worst_of(in[kMask], bytes & step.mask_bits(), origins));
    if (worst == kDefinedTag) continue;
    out.set_tags(group * step.writes.size, (group + 1) * step.writes.size, with_undefined_bits(worst, 0xFF));
  }
}

void run_count_active(const Step& step, const Inputs& in, Value& out) {
  const ByteSet& mask = in[kMask]->as_mask();
  uint64_t count = 0;
  for (int lane = 0; lane < kBytes / step.width; ++lane) {
    set_lane(out, lane, step.width, count);
    if (mask.has(lane * step.width)) ++count;
  }
  const int doubtful = (in[kMask]->undefined & step.mask_bits()).next(0);
  mark_rest_undefined(step, *in[kMask], doubtful + step.width, out);
}

void run_route(const Route& route, const Inputs& in, Value& out) {
  // The zeros lie just before the first source, where kZero points.
  std::array<std::byte, kBlockBytes + 2 * kBytes> joined;
  std::byte* const sources = joined.data() + kBlockBytes;
  std::memset(joined.data(), 0, kBlockBytes);
  bool any_undefined = false;
  for (const Input source : {kFirst, kSecond}) {
    std::byte* to = sources + ptrdiff_t{source} * kBytes;
    if (in[source] == nullptr) std::memset(to, 0, kBytes);
    if (in[source] != nullptr) std::memcpy(to, in[source]->bytes.data(), kBytes);
    any_undefined |= in[source] != nullptr && in[source]->undefined.any();
  }
  with_width(route.width(), [&](auto width) {
    for (size_t lane = 0; lane < kBytes / width; ++lane) {
      std::memcpy(&out.bytes[lane * width], sources + route.from_lane(lane) * static_cast<ptrdiff_t>(width), width);
    }
  });
  if (!any_undefined) return;
  for (int lane = 0, byte = 0; byte < kBytes; ++lane, byte += route.width()) {
    const int from = route.from_lane(lane) * route.width();
    const Value* source = from < 0 ? nullptr : in[from / kBytes];
    for (int i = 0; source != nullptr && i < route.width(); ++i) out.set_tag(byte + i, source->tag(from % kBytes + i));
  }
}

void run_bits_to_mask(const Step& step, const Value& bits, Value& out) {
  for (int byte = 0; byte < kBytes; ++byte) {
    const int bit = step.source_bit(byte);
    out.bytes[byte] = (std::to_integer<int>(bits.bytes[bit / 8]) >> bit % 8 & 1) != 0 ? kTrue : std::byte{};
    const UndefinedTag tag = bits.tag(bit / 8);
    if ((undefined_bits_of(tag) >> bit % 8 & 1) != 0) out.set_tag(byte, with_undefined_bits(tag, 0xFF));
  }
}

void run_mask_to_bits(const Step& step, const Value& mask, Value& out) {
  out.bytes = {};
  for (int bit = 0; step.source_bit(bit) < kBytes; ++bit) {
    const int from = step.source_bit(bit);
    const auto one = static_cast<uint8_t>(1U << bit % 8);
    out.bytes[bit / 8] |= mask.bytes[from] & std::byte{one};
    if (!mask.undefined.has(from)) continue;
    out.set_tag(bit / 8, with_undefined_bits(mask.tags[from], undefined_bits_of(out.tag(bit / 8)) | one));
  }
}

Route run_permute(const Step& step, const Inputs& in, Value& out) {
  const Value& indices = *in[kSecond];
  const Route route(step.width, [&](int lane) { return lane_of(indices, lane, step.width) % (kBytes / step.width); });
  run_route(route, {in[kFirst]}, out);
  indices.undefined.for_each([&](int byte) {
    const int lane = byte / step.width * step.width;
    out.set_tags(lane, lane + step.width, with_undefined_bits(indices.tags[byte], 0xFF));
  });
  return route;
}

Route run_squeeze(Step& step, const Inputs& in, Value& out) {
  const ByteSet kept = in[kMask]->as_mask() & step.mask_bits();
  const int doubtful = (in[kMask]->undefined & step.mask_bits()).next(0);
  int certain = 0;
  int next = 0;
  step.length = 0;
  const Route route(step.width, [&](int /*lane*/) -> int {
    next = kept.next(next);
    if (next == kBytes) return Route::kZero;
    step.length += step.width;
    if (next < doubtful) certain += step.width;
    return next++ / step.width;
  });
  run_route(route, {in[kFirst]}, out);
  mark_rest_undefined(step, *in[kMask], certain, out);
  return route;
}

}  // namespace ascsim::reg
