#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/arith/convert.h"
#include "sim/isa/cube/operands.h"

namespace ascsim::cube {

struct QuantisationMode {
  enum class Scale : uint8_t { None, One, ByColumn };

  Quantisation id;
  const char* name;
  ElementType from;
  ElementType to;  // Int8 stands for both kinds of byte
  Scale scale;
  bool is_extended;  // only 950 has it
  abi::Rounding rounding = abi::Rounding::NearestEven;
};

// Reports a mode that the chip lacks, or that does not go between these types, and then returns null.
const QuantisationMode* find_mode(const ApiCall& call, Quantisation id, ElementType from, ElementType to);

// What becomes of each element on its way out of L0C.
class Quantiser {
 public:
  Quantiser(const ApiCall& call, const QuantisationMode& mode, bool relu);

  // Converts lines of 16 elements. A mode with a scale has a word in `words` for each of the 16.
  void operator()(std::byte* to, const std::byte* from, int64_t lines, const uint64_t* words) const;

 private:
  void convert_line(std::byte* to, const std::byte* from, const uint64_t* words) const;
  float scaled(const std::byte* element, uint64_t word) const;

  const QuantisationMode* mode_;
  bool relu_;
  bool may_shift_;
  arith::Converter narrow_;
};

}  // namespace ascsim::cube
