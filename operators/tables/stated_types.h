// The dtypes of system tests, which outnumber the host's own: 8-bit floats, packed and complex types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "operators/tables/system_case.h"
#include "tensor/dtype.h"

namespace ascsim::tool {

// A tensor's bytes are a row of lanes. An element is one lane, or two if it is complex; eight `uint1` share a lane.
struct StatedType {
  std::string_view name;
  DType lane;
  uint32_t bits;  // of an element

  bool is_complex() const { return bits > abi::bits_of(lane); }
  bool is_whole() const;  // an integer or bool
  int64_t lanes_in(int64_t elements) const;
  Number largest() const;  // finite value
  Number lowest() const;

  // Lanes of 4 bits are packed low half first.
  uint64_t load_bits(std::span<const std::byte> data, int64_t index) const;
  void store_bits(std::span<std::byte> data, int64_t index, uint64_t lane_bits) const;
  Number decode(uint64_t lane_bits) const;
  // Floats round to nearest. Integers drop the fraction and stop at their limits.
  uint64_t encode(Number value) const;
};

// Takes the spellings of dtype_named() and the vendor's. Null if there is no such type.
const StatedType* find_stated_type(std::string_view name);
// Throws InputError instead.
const StatedType& stated_type(std::string_view name);

// These stop at the largest int64_t.
int64_t elements_of(const Shape& shape);
int64_t bytes_of(const StatedTensor& tensor);
int64_t input_elements(const SystemCase& call);
int64_t output_elements(const SystemCase& call);

// "float16[3, 4]"
std::string type_text(const StatedTensor& tensor);

}  // namespace ascsim::tool
