#pragma once

#include <array>
#include <cstdint>

namespace ascsim {

struct RegisterTrace;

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
  Transfer,   // between GM and UB; the GM footprint gives its bursts
  Threads,    // a SIMT call, or a part of one
  Registers,  // a register vector function
};

// The further instructions that one step of a high-level call stands for. Each passes over all of the step's repeats.
struct Passes {
  uint16_t arithmetic = 0;
  uint16_t transcendental = 0;
  uint16_t divisions = 0;
  uint16_t reductions = 0;
  uint32_t drains = 0;  // the barriers between them
};

// How an operand of a vector instruction steps through UB, in blocks of 32 bytes. This decides its bank conflicts.
struct BlockWalk {
  uint16_t first = 0;
  uint16_t block_stride = 1;
  uint16_t repeat_stride = 8;
  uint8_t blocks = 0;  // of each repeat; 0 for no operand
  bool writes = false;
};

struct Cost {
  CostClass kind = CostClass::VectorAlu;
  uint8_t element_bytes = 4;  // of the widest operand
  uint32_t repeats = 1;       // of 256 bytes; unused for a transfer
  Passes passes{};
  const RegisterTrace* registers = nullptr;  // lasts only while the step is announced
  std::array<BlockWalk, 4> operands{};
  bool of_integers = false;
};

}  // namespace ascsim
