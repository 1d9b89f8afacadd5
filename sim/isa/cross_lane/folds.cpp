#include "sim/isa/cross_lane/folds.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "ascsim/ascendc/number_types.h"

namespace ascsim {
namespace {

using abi::ElementType;

template <class Visit>
auto with_type(ElementType type, Visit visit) {
  switch (type) {
    case ElementType::Int8: return visit(int8_t{});
    case ElementType::Uint8: return visit(uint8_t{});
    case ElementType::Int16: return visit(int16_t{});
    case ElementType::Uint16: return visit(uint16_t{});
    case ElementType::Int32: return visit(int32_t{});
    case ElementType::Uint32: return visit(uint32_t{});
    case ElementType::Int64: return visit(int64_t{});
    case ElementType::Uint64: return visit(uint64_t{});
    case ElementType::Half: return visit(half{});
    case ElementType::Bfloat16: return visit(bfloat16_t{});
    case ElementType::Float: return visit(float{});
    case ElementType::Double: return visit(double{});
    default: throw std::logic_error(std::string("no cross-lane arithmetic on ") + abi::name_of(type));
  }
}

// Holds every T exactly. A float is also wide enough for the sum of two halves to round as if only once.
template <class T>
using Host = std::conditional_t<std::is_arithmetic_v<T>, T, float>;

template <class T>
T load(const void* values, int64_t index = 0) {
  T value;
  std::memcpy(static_cast<void*>(&value), static_cast<const std::byte*>(values) + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
Host<T> number(const void* values, int64_t index = 0) {
  return static_cast<Host<T>>(load<T>(values, index));
}

template <class T>
T add(T a, T b, [[maybe_unused]] bool saturates) {
  if constexpr (std::is_same_v<T, half>) {
    constexpr float kLargest = 65504;
    const float sum = static_cast<float>(a) + static_cast<float>(b);
    if (saturates) return static_cast<T>(std::isnan(sum) ? 0 : std::clamp(sum, -kLargest, kLargest));
  }
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  } else {
    return static_cast<T>(static_cast<Host<T>>(a) + static_cast<Host<T>>(b));
  }
}

using Float4 = float __attribute__((vector_size(16)));

// Four sums, each of kVectors neighbouring floats.
template <int kVectors>
[[gnu::always_inline]] inline Float4 quarter_sums(const std::byte* values) {
  if constexpr (kVectors == 1) {
    return load<Float4>(values);
  } else {
    const Float4 low = quarter_sums<kVectors / 2>(values);
    const Float4 high = quarter_sums<kVectors / 2>(values + kVectors / 2 * sizeof(Float4));
    return __builtin_shufflevector(low, high, 0, 2, 4, 6) + __builtin_shufflevector(low, high, 1, 3, 5, 7);
  }
}

template <int kCount>
float float_tree(const std::byte* values) {
  const Float4 sums = quarter_sums<kCount / 4>(values);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <class T>
T tree(const std::byte* values, int64_t count, bool saturates) {
  if constexpr (std::is_same_v<T, float>) {
    if (count == 64) return float_tree<64>(values);
    if (count == 8) return float_tree<8>(values);
  }
  if (count == 1) return load<T>(values);
  const auto left = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(count - 1)));
  return add(tree<T>(values, left, saturates), tree<T>(values + left * sizeof(T), count - left, saturates), saturates);
}

}  // namespace

uint64_t tree_sum(ElementType type, const std::byte* values, int64_t count, bool saturates) {
  return with_type(type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      return sequential_sum(type, values, count);
    } else {
      return abi::bits_from(tree<T>(values, count, saturates));
    }
  });
}

uint64_t sequential_sum(ElementType type, const std::byte* values, int64_t count, bool saturates) {
  return with_type(type, [&]<class T>(T) {
    using Sum = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
    auto sum = static_cast<Sum>(+number<T>(values));
    for (int64_t i = 1; i < count; ++i) sum = add(sum, static_cast<Sum>(+number<T>(values, i)), saturates);
    return abi::bits_from(sum);
  });
}

void sum_rows(ElementType type, std::byte* matrix, int64_t rows, int64_t columns, bool saturates) {
  with_type(type, [&]<class T>(T) {
    for (int64_t gap = 1; gap < rows; gap *= 2) {
      for (int64_t row = 0; row + gap < rows; row += 2 * gap) {
        for (int64_t at = row * columns; at < (row + 1) * columns; ++at) {
          const T sum = add(load<T>(matrix, at), load<T>(matrix, at + gap * columns), saturates);
          std::memcpy(matrix + at * sizeof(T), &sum, sizeof(T));
        }
      }
    }
  });
}

Extreme::Extreme(ElementType type, abi::Fold fold) : type_(type), largest_(fold == abi::Fold::Max) {
  bits_ = with_type(type, [&]<class T>(T) {
    using Limits = std::numeric_limits<Host<T>>;
    if constexpr (Limits::has_infinity) {
      return abi::bits_from(static_cast<T>(largest_ ? -Limits::infinity() : Limits::infinity()));
    } else {
      return abi::bits_from(largest_ ? Limits::min() : Limits::max());
    }
  });
}

void Extreme::scan(const std::byte* values, int64_t count, int64_t first_index) {
  if (index_ < 0) index_ = first_index;
  with_type(type_, [&]<class T>(T) {
    Host<T> best = number<T>(&bits_);
    if (std::isnan(best)) return;
    int64_t found = -1;
    for (int64_t i = 0; i < count; ++i) {
      const Host<T> value = number<T>(values, i);
      if (largest_ ? value <= best : value >= best) continue;
      best = value;
      found = i;
      if (std::isnan(value)) break;
    }
    if (found < 0) return;
    bits_ = abi::bits_from(load<T>(values, found));
    index_ = first_index + found;
  });
}

void compare_lanes(ElementType type, abi::Relation relation, Strided left, Strided right, int64_t count,
                   std::byte* bits, int64_t first_bit) {
  // For each relation, whether it holds when the lanes are unordered (bit 0), less, equal or greater (bit 3).
  constexpr std::array<unsigned, 6> kTruth{0b0010, 0b1000, 0b0100, 0b0110, 0b1100, 0b1011};
  const unsigned truth = kTruth.at(static_cast<size_t>(relation));
  with_type(type, [&]<class T>(T) {
    for (int64_t i = 0, bit = first_bit; i < count; ++i, ++bit) {
      const Host<T> a = number<T>(left.values + i * left.step);
      const Host<T> b = number<T>(right.values + i * right.step);
      const int outcome = int{a < b} + 2 * int{a == b} + 3 * int{a > b};
      bits[bit >> 3] |= static_cast<std::byte>((truth >> outcome & 1U) << (bit & 7));
    }
  });
}

uint64_t advanced(ElementType type, uint64_t first, int64_t steps) {
  return with_type(type, [&]<class T>(T) -> uint64_t {
    if constexpr (std::is_integral_v<T>) {
      return first + steps;
    } else {
      return abi::bits_from(static_cast<T>(number<T>(&first) + static_cast<Host<T>>(steps)));
    }
  });
}

uint64_t sort_key(ElementType type, const std::byte* value) {
  return with_type(type, [&]<class T>(T) -> uint64_t {
    constexpr uint64_t kSign = uint64_t{1} << (sizeof(T) * 8 - 1);
    const uint64_t bits = abi::bits_from(load<T>(value));
    if constexpr (std::is_integral_v<T>) {
      return std::is_signed_v<T> ? bits ^ kSign : bits;
    } else {
      return (bits & kSign) != 0 ? kSign - (bits ^ kSign) : kSign + bits;
    }
  });
}

}  // namespace ascsim
