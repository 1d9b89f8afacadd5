// Comparing lanes into mask bits, and choosing lanes by them.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

// In the order of AscendC::CMPMODE and AscendC::SELMODE.
enum class Relation : uint8_t { Less, Greater, Equal, LessOrEqual, GreaterOrEqual, NotEqual };
enum class SelectMode : uint8_t { RepeatedMask, TensorScalar, TensorTensor };

struct VectorOrScalar {
  enum class Kind : uint8_t {
    Vector,
    Immediate,     // `bits` in every lane
    FirstElement,  // of `operand`, in every lane
    MaskRegister,  // the first element of the compare mask register, in every lane
  };

  Kind kind;
  VectorOperand operand;  // its type holds for every kind
  uint64_t bits = 0;
};

struct Comparison {
  Relation relation;
  const LocalRef* dst;  // null for the compare mask register
  VectorOrScalar left;
  VectorOrScalar right;
  LaneSpec lanes;
};

struct Selection {
  SelectMode mode;
  VectorOperand dst;
  const LocalRef* mask;  // null if the compare mask register holds the bits, or their address
  VectorOrScalar if_set;
  VectorOrScalar if_clear;
  LaneSpec lanes;
};

void compare(const char* api, const Comparison& comparison);
void select(const Selection& selection);
void get_compare_mask(LocalRef dst);
void set_compare_mask(LocalRef src);

}  // namespace ascsim::abi
