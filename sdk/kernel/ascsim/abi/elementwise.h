// Vector instructions whose lanes are independent, and the modes that change their results.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

// Named as the API is.
enum class Elementwise : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  And,
  Or,
  AddRelu,
  SubRelu,
  Prelu,
  FusedMulAdd,
  MulAddRelu,
  MulAddDst,
  Axpy,
  Adds,
  Subs,
  Muls,
  Divs,
  Maxs,
  Mins,
  Ands,
  Ors,
  LeakyRelu,
  ShiftLeft,
  ShiftRight,
  Abs,
  Neg,
  Relu,
  Not,
  Exp,
  Ln,
  Sqrt,
  Rsqrt,
  Reciprocal,
  Duplicate,
  Power,
  Log,
  Log2,
  Log10,
  End,  // no call: new ones go before it
};

struct LaneSource {
  enum class Kind : uint8_t {
    None,
    Tensor,
    Scalar,        // `bits` in every lane
    FirstElement,  // of `operand`, in every lane
  };

  Kind kind = Kind::None;
  VectorOperand operand{};
  uint64_t bits = 0;
};

struct ElementwiseOptions {
  bool keeps_subnormals = false;
  bool rounds = false;  // ShiftRight
  LocalRef work{};
  uint32_t work_bytes = 0;
};

void elementwise(Elementwise api, const LaneSpec& spec, const VectorOperand& dst, const LaneSource& src0,
                 const LaneSource& src1, const ElementwiseOptions& options);

// `round_mode` is an AscendC::RoundMode.
void cast(const LaneSpec& spec, const VectorOperand& dst, const VectorOperand& src, uint8_t round_mode);
void truncate(const LaneSpec& spec, const VectorOperand& dst, const VectorOperand& src, uint8_t round_mode);
void set_dequantisation_scale(float scale);

int64_t get_control_bits(int first, int last);
void set_control_bits(int first, int last, int64_t value);
void reset_control_bits(int first, int last);
bool get_saturation(bool of_floats);
void set_saturation(bool of_floats, bool on);

}  // namespace ascsim::abi
