#include "sim/arith/transpose.h"

#include <cstring>
#include <utility>

namespace ascsim::arith {
namespace {

// Every host has vectors of 16 bytes.
template <class T>
struct SquareOf {
  static constexpr int64_t kSide = 16 / sizeof(T);
  using Line [[gnu::vector_size(16)]] = T;

  template <size_t kHalf, size_t... kLane>
  [[gnu::always_inline]] static Line interleave(Line a, Line b, std::index_sequence<kLane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (kHalf * kSide / 2 + kLane / 2 + kLane % 2 * kSide)...);
  }

  // Each round interleaves the upper lines with the lower ones, and log2(kSide) rounds transpose.
  template <size_t... kLine>
  [[gnu::always_inline]] static void transpose(std::byte* to, int64_t to_stride, const std::byte* from,
                                               int64_t from_stride, std::index_sequence<kLine...> each) {
    Line lines[kSide];
    (std::memcpy(&lines[kLine], from + kLine * from_stride, sizeof(Line)), ...);
#pragma GCC unroll 4
    for (int64_t done = 1; done < kSide; done *= 2) {
      const Line next[kSide] = {interleave<kLine % 2>(lines[kLine / 2], lines[kLine / 2 + kSide / 2], each)...};
      ((lines[kLine] = next[kLine]), ...);
    }
    (std::memcpy(to + kLine * to_stride, &lines[kLine], sizeof(Line)), ...);
  }
};

template <class T>
void transpose_elements(const Transposition matrix) {
  constexpr int64_t kSide = SquareOf<T>::kSide;
  const auto to = [&](int64_t line, int64_t column) {
    return matrix.to + column * matrix.to_stride + line * sizeof(T);
  };
  const auto from = [&](int64_t line, int64_t column) {
    return matrix.from + line * matrix.from_stride + column * sizeof(T);
  };
  const int64_t whole_lines = matrix.lines / kSide * kSide;
  const int64_t whole_width = matrix.width / kSide * kSide;
  for (int64_t line = 0; line < whole_lines; line += kSide) {
    for (int64_t column = 0; column < whole_width; column += kSide) {
      SquareOf<T>::transpose(to(line, column), matrix.to_stride, from(line, column), matrix.from_stride,
                             std::make_index_sequence<kSide>());
    }
  }
  for (int64_t line = whole_width == matrix.width ? whole_lines : 0; line < matrix.lines; ++line) {
    for (int64_t column = line < whole_lines ? whole_width : 0; column < matrix.width; ++column) {
      std::memcpy(to(line, column), from(line, column), sizeof(T));
    }
  }
}

void transpose_nibbles(const Transposition& matrix) {
  constexpr std::byte kLow{0x0F};
  for (int64_t line = 0; line < matrix.lines; line += 2) {
    for (int64_t column = 0; column < matrix.width; column += 2) {
      const std::byte upper = matrix.from[line * matrix.from_stride + column / 2];
      const std::byte lower = matrix.from[(line + 1) * matrix.from_stride + column / 2];
      matrix.to[column * matrix.to_stride + line / 2] = (upper & kLow) | lower << 4;
      matrix.to[(column + 1) * matrix.to_stride + line / 2] = upper >> 4 | (lower & ~kLow);
    }
  }
}

}  // namespace

void transpose(const Transposition& matrix, uint32_t element_bits) {
  switch (element_bits) {
    case 4: return transpose_nibbles(matrix);
    case 8: return transpose_elements<uint8_t>(matrix);
    case 16: return transpose_elements<uint16_t>(matrix);
    default: return transpose_elements<uint32_t>(matrix);
  }
}

}  // namespace ascsim::arith
