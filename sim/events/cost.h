#pragma once

#include <cstdint>

namespace ascsim {

// What kind of work an instruction is. The chip profile turns it into cycles.
enum class CostClass : uint8_t {
  VectorAlu,
  VectorCast,
  VectorTranscendental,
  VectorDivide,
  VectorMultiplyAdd,
  ReduceRepeat,
  ReduceBlock,
  ReducePair,
  Gather,
  GatherMask,
  Sort,
  Transpose,
  Transfer,  // between GM and UB; the GM footprint gives its bursts
};

struct Cost {
  CostClass kind = CostClass::VectorAlu;
  uint8_t element_bytes = 4;  // of the widest operand
  uint32_t repeats = 1;       // of 256 bytes; unused for a transfer
};

}  // namespace ascsim
