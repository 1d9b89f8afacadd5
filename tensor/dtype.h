// The dtypes of tensors: their names, and how their values are stored.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ascsim/abi/types.h"

namespace ascsim::tool {

using DType = abi::ElementType;

// Holds every value of every dtype exactly, 64-bit integers included.
using Number = long double;

// A dtype as users name it. Its data is a row of lanes of a DType: an element is one lane, or two if it is complex,
// and eight `uint1` share one. Cases take the plain dtypes, operators' tables all but `int2`, and the macros of a
// kernel all that have a `kernel_type`.
struct NamedDType {
  std::string_view name;  // as NumPy spells it: float16
  DType lane;
  uint32_t bits;                 // of an element
  uint64_t id;                   // the vendor's number for it
  std::string_view macro;        // DT_FLOAT16
  std::string_view kernel_type;  // half
  std::array<std::string_view, 3> other_names{};

  bool is_plain() const { return lane <= DType::Double && bits == abi::bits_of(lane); }
  bool is_complex() const { return bits > abi::bits_of(lane); }
};

std::span<const NamedDType> all_dtypes();
// Takes the spellings of NumPy, PyTorch, C++ and the vendor, in any letter case. Null if tables have no such dtype.
const NamedDType* find_dtype(std::string_view spelling);
// Throws an InputError that lists them instead.
const NamedDType& named_dtype(std::string_view spelling);
// The same for cases, which have only the plain ones.
std::optional<DType> plain_dtype(std::string_view spelling);
std::string plain_dtype_names();
std::string_view dtype_name(DType dtype);

constexpr bool is_floating(DType dtype) { return dtype > DType::Uint64 && dtype != DType::Int4; }
// Both are finite.
Number largest_value(DType dtype);
Number lowest_value(DType dtype);
// A floating type takes whatever does not overflow; an integer type only its own values.
bool can_hold(DType dtype, Number value);

Number decode(DType dtype, uint64_t bits);
// Floats round to nearest even. Integers drop the fraction and stop at their limits.
uint64_t encode(DType dtype, Number value);
// Of the element at `position`. Those of 4 bits are packed low half first.
uint64_t load_bits(DType dtype, const std::byte* data, int64_t position);
void store_bits(DType dtype, std::byte* data, int64_t position, uint64_t bits);
inline Number load_element(DType dtype, const std::byte* from) { return decode(dtype, load_bits(dtype, from, 0)); }

// The shortest text that tells the value from its neighbours.
std::string element_text(DType dtype, Number value);

}  // namespace ascsim::tool
