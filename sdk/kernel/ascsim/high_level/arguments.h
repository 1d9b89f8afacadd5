// Reduces the arguments of high-level calls to the plain values that the simulator takes.
#pragma once

#include "ascsim/abi/high_level.h"
#include "ascsim/ascendc/lane_operands.h"

namespace ascsim::high_level {

// The caller's sharedTmpBuffer or, by default, the UB that no buffer has taken.
struct Work : abi::WorkArea {
  ASCSIM_INLINE explicit Work() {}
  ASCSIM_INLINE Work(const AscendC::LocalTensor<uint8_t>& tensor) : WorkArea{true, tensor.ref(), tensor.GetLength()} {}
};

// A count that, left out, is the size of the source.
class Count {
 public:
  ASCSIM_INLINE Count() {}
  ASCSIM_INLINE Count(uint32_t count) : count_(count), given_(true) {}

  template <class A, class B = A>
  ASCSIM_INLINE uint32_t of(const A& first, const B& second) const {
    if constexpr (operands::kIsTensor<A>) {
      return given_ ? count_ : first.GetSize();
    } else {
      return of(second, second);
    }
  }

 private:
  uint32_t count_ = 0;
  bool given_ = false;
};

// A scalar is converted to S.
template <class S = float, class Value>
ASCSIM_INLINE abi::Argument arg(const Value& value) {
  return operands::either<S>(value, false);
}

template <class T>
ASCSIM_INLINE abi::Argument arg_if(bool is_used, const AscendC::LocalTensor<T>& tensor) {
  return is_used ? arg(tensor) : abi::Argument{};
}

}  // namespace ascsim::high_level
