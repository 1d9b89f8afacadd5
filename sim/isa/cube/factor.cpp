#include "sim/isa/cube/factor.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>

#include "sim/arith/convert.h"
#include "sim/arith/transpose.h"

namespace ascsim::cube {
namespace {

using arith::PanelLine;

// A fractal of scales has two for each of 16 rows, and one scale serves 32 elements.
constexpr int64_t kElementsPerScale = 32;
constexpr int64_t kIndexLineBytes = kBlockBytes / kBytesPerIndexByte;

Place scale_of(const Factor& factor, Place scales, int64_t row, int64_t group) {
  if (factor.is_flat()) return scales + group;
  const int64_t fractal = row / kLines * parts_of(factor.depth, 2 * kElementsPerScale) + group / 2;
  return scales + fractal * kBlockBytes + row % kLines * 2 + group % 2;
}

Place index_line_of(const Factor& factor, Place indices, int64_t row, int64_t line) {
  return indices + (factor.line(row, line).offset - factor.start.offset) / kBytesPerIndexByte;
}

// Reads elements as floats, which hold every one of them exactly.
class Widener {
 public:
  explicit Widener(ElementType type) : bits_(abi::bits_of(type)), convert_({type, ElementType::Float}) {
    if (bits_ <= 8) table_ = &table_of(type);
  }

  void operator()(float* to, const std::byte* from, int64_t count) const {
    if (bits_ == 32) return static_cast<void>(std::memcpy(to, from, count * sizeof *to));
    if (bits_ == 16) return convert_(to, from, count);
    const auto* bytes = reinterpret_cast<const uint8_t*>(from);
    for (int64_t i = 0; i < count; ++i) to[i] = (*table_)[bits_ == 8 ? bytes[i] : bytes[i / 2] >> i % 2 * 4 & 0xF];
  }

 private:
  using Table = std::array<float, 256>;

  template <ElementType type>
  static const Table& table() {
    static const Table values = [] {
      Table all{};
      for (uint64_t bits = 0; bits < uint64_t{1} << abi::bits_of(type); ++bits) {
        all[bits] = std::bit_cast<float>(static_cast<uint32_t>(arith::convert_bits({type, ElementType::Float}, bits)));
      }
      return all;
    }();
    return values;
  }

  static const Table& table_of(ElementType type) {
    using enum ElementType;
    switch (type) {
      case Fp8E4m3: return table<Fp8E4m3>();
      case Fp8E5m2: return table<Fp8E5m2>();
      case Hifloat8: return table<Hifloat8>();
      case Fp4E2m1: return table<Fp4E2m1>();
      case Fp4E1m2: return table<Fp4E1m2>();
      case Int4: return table<Int4>();
      default: return table<Int8>();
    }
  }

  uint32_t bits_;
  arith::Converter convert_;
  const Table* table_ = nullptr;
};

float scale_from(std::byte bits) {
  return bits == std::byte{0xFF} ? std::numeric_limits<float>::quiet_NaN()
                                 : std::ldexp(1.0F, std::to_integer<int>(bits) - 127);
}

void apply_scales(const Factor& factor, Place scales, int64_t first_row, PanelLine* panel) {
  for (int64_t group = 0; group < factor.depth / kElementsPerScale; ++group) {
    PanelLine scale{};
    for (int64_t row = 0; row < kLines; ++row)
      scale.values[row] = scale_from(*scale_of(factor, scales, first_row + row, group).data());
    for (PanelLine* line = panel + group * kElementsPerScale; line < panel + (group + 1) * kElementsPerScale; ++line) {
      for (int64_t row = 0; row < kLines; ++row) line->values[row] *= scale.values[row];
    }
  }
}

// Each pair of elements stands for two of four. The first index counts from the first of them, the second from the
// second.
void spread_out(const Factor& factor, Place indices, int64_t first_row, PanelLine* panel) {
  const int64_t per_line = line_elements(factor.type);
  for (int64_t pair = parts_of(factor.depth, 2) - 1; pair >= 0; --pair) {
    const std::array<PanelLine, 2> dense{panel[2 * pair], panel[2 * pair + 1]};
    std::fill_n(panel + 4 * pair, 4, PanelLine{});
    for (int64_t row = 0; row < kLines; ++row) {
      const Place line = index_line_of(factor, indices, first_row + row, 2 * pair / per_line);
      const int both = std::to_integer<int>(line.data()[2 * pair % per_line / 4]) >> pair % 2 * 4;
      panel[4 * pair + (both & 3)].values[row] += dense[0].values[row];
      panel[4 * pair + (1 + (both >> 2 & 3)) % 4].values[row] += dense[1].values[row];
    }
  }
}

void shorten_fractions(PanelLine* panel, int64_t lines, const Factor::Rounding& rounding) {
  constexpr uint32_t kExponent = 0x7F800000;
  const int dropped = 23 - rounding.fraction_bits;
  const uint32_t below_half = (1U << (dropped - 1)) - 1;
  const uint32_t takes_odd = rounding.ties_to_zero ? 0 : 1;
  for (PanelLine* line = panel; line < panel + lines; ++line) {
    for (float& value : line->values) {
      const auto bits = std::bit_cast<uint32_t>(value);
      const uint32_t rounded = (bits + below_half + (bits >> dropped & takes_odd)) >> dropped << dropped;
      value = std::bit_cast<float>((bits & kExponent) == kExponent ? bits : rounded);
    }
  }
}

}  // namespace

Footprint Factor::footprint() const {
  if (is_flat()) return Footprint(start.range(lines_in_row() * kBlockBytes));
  Footprint fractals;
  fractals.add(depth_stride == kFractalBytes
                   ? Stripe{start.offset, lines_in_row() * kFractalBytes, row_block_stride, row_blocks()}
                   : Stripe{start.offset, row_blocks() * kFractalBytes, depth_stride, lines_in_row()});
  return fractals;
}

Footprint Factor::footprint_of_scales() const {
  if (!scales) return {};
  return Footprint(scales->range((is_flat() ? 1 : row_blocks() * kLines) * depth / kElementsPerScale));
}

Footprint Factor::footprint_of_indices() const {
  if (!indices) return {};
  return Footprint(indices->range(footprint().hull().size() / kBytesPerIndexByte));
}

std::vector<Factor::Flaw> Factor::flaws(Dataflow& flow) const {
  std::vector<Flaw> found;
  const auto look_at = [&](int64_t row, Place at, int64_t bytes) {
    if (flow.undefined_bytes(at, bytes) == 0) return;
    found.resize(row_blocks() * kLines);
    found[row] = {at, bytes};
  };
  const int64_t row_bytes = parts_of(depth * abi::bits_of(type), 8);
  const int64_t rows_in_block = is_flat() ? 1 : kLines;
  for (int64_t block = 0; block < rows; block += kLines) {
    for (int64_t index = 0; index < lines_in_row(); ++index) {
      const int64_t bytes = std::min(kBlockBytes, row_bytes - index * kBlockBytes);
      const bool has_flaw = flow.undefined_bytes(line(block, index), rows_in_block * kBlockBytes) > 0;
      for (int64_t row = block; row < block + rows_in_block; ++row) {
        if (has_flaw) look_at(row, line(row, index), bytes);
        if (indices)
          look_at(row, index_line_of(*this, *indices, row, index), parts_of(bytes * kIndexLineBytes, kBlockBytes));
      }
    }
  }
  if (scales && flow.undefined_bytes(*scales, footprint_of_scales().hull().size()) > 0) {
    for (int64_t row = 0; row < row_blocks() * rows_in_block; ++row) {
      for (int64_t group = 0; group < depth / kElementsPerScale; group += 2)
        look_at(row, scale_of(*this, *scales, row, group), 2);
    }
  }
  return found;
}

void Factor::unpack(PanelLine* panels, int64_t panel_lines, const Rounding& rounding) const {
  const Widener widen(type);
  const int64_t per_line = line_elements(type);
  // A flat vector fills only the first line, and the others stay zero.
  alignas(PanelLine) std::array<float, 2 * kFractalBytes> fractal{};
  for (int64_t block = 0; block < row_blocks(); ++block) {
    PanelLine* panel = panels + block * panel_lines;
    for (int64_t index = 0; index < lines_in_row(); ++index) {
      widen(fractal.data(), line(block * kLines, index).data(), is_flat() ? per_line : kLines * per_line);
      arith::transpose({reinterpret_cast<std::byte*>(panel + index * per_line), sizeof(PanelLine),
                        reinterpret_cast<const std::byte*>(fractal.data()), per_line * 4, kLines, per_line},
                       32);
    }
    if (scales) apply_scales(*this, *scales, block * kLines, panel);
    if (indices) spread_out(*this, *indices, block * kLines, panel);
    if (rounding.fraction_bits < 23) shorten_fractions(panel, depth, rounding);
    if (rounding.saturates)
      arith::lane_function(arith::Op::Saturate, ElementType::Float)(panel, {{{panel}}}, depth * kLines);
  }
}

}  // namespace ascsim::cube
