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
  Transfer,   // between GM and UB, L1 or L0; the GM footprint gives its bursts
  Threads,    // a SIMT call, or a part of one
  Registers,  // a register vector function
  Product,    // Mmad
  CubeMove,   // a copy or fill on the chip, into or out of L1, L0A, L0B, BT or FB; its accesses name the memories
  ImageLoad,  // image to column
  ResultOut,  // out of L0C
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

// What the time of a cube core's instruction depends on.
struct CubeWork {
  enum class Form : uint8_t {
    Plain,  // also Nz out of L0C
    Fill,
    Transposed,  // by LoadData
    Squares,     // LoadDataWithTranspose
    NdToNz,
    DnToNz,
    ToNd,
    ToDn,
    ToDnWithGaps,  // srcNzC0Stride is above 1
    Hf32,
    Scaled,  // an MX product
    Sparse,
  };

  Form form = Form::Plain;
  uint8_t element_bits = 0;    // of a product's inputs, or of what any other instruction writes
  uint8_t window_stride = 1;   // ImageLoad: strideW
  uint8_t window_rows = 1;     // ImageLoad: the rows of the output image that one fractal spans
  bool to_both_cores = false;  // ResultOut: half goes to each vector core
  // As the kernel gave them. A conversion to Nz or out of L0C has m rows of n elements, over all its matrices.
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
  uint32_t bytes = 0;  // written; 0 for a product
};

struct Cost {
  CostClass kind = CostClass::VectorAlu;
  uint8_t element_bytes = 4;  // of the widest operand
  uint32_t repeats = 1;       // of 256 bytes; unused for a transfer
  Passes passes{};
  const RegisterTrace* registers = nullptr;  // lasts only while the step is announced
  std::array<BlockWalk, 4> operands{};
  bool of_integers = false;
  CubeWork cube{};
};

}  // namespace ascsim
