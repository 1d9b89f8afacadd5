// The atomic mode of copies to GM, and the scalar unit's atomics.
#pragma once

#include "ascsim/abi/atomics.h"
#include "ascsim/type_sets.h"

namespace ascsim {

template <class T>
ASCSIM_INLINE T scalar_atomic(const char* api, abi::AtomicOp op, T* address, T value, T expected = T{}) {
  T old{};
  abi::scalar_atomic(api, op, abi::kElementType<T>, reinterpret_cast<uintptr_t>(address), abi::bits_from(value),
                     abi::bits_from(expected), &old);
  return old;
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_ATOMIC_API(Op)                                                                               \
  template <class T>                                                                                        \
  ASCSIM_API void SetAtomic##Op() {                                                                         \
    ASCSIM_TAKES("SetAtomic" #Op, T, if_extended(kAllFloats | (kSignedInts - kInts64)))                     \
    ascsim::abi::set_copy_atomic("SetAtomic" #Op, ascsim::abi::AtomicOp::Op, ascsim::abi::kElementType<T>); \
  }                                                                                                         \
  template <class T>                                                                                        \
  ASCSIM_API T Atomic##Op(T* address, T value) {                                                            \
    ASCSIM_TAKES("Atomic" #Op, T, if_extended(kOnlyFloat | kInts32 | kInts64))                              \
    return ascsim::scalar_atomic("Atomic" #Op, ascsim::abi::AtomicOp::Op, address, value);                  \
  }

ASCSIM_ATOMIC_API(Add)
ASCSIM_ATOMIC_API(Max)
ASCSIM_ATOMIC_API(Min)
#undef ASCSIM_ATOMIC_API

template <class T>
ASCSIM_API void SetAtomicType() {
  ASCSIM_TAKES("SetAtomicType", T, if_extended(kAllFloats | (kSignedInts - kInts64)))
  ascsim::abi::set_copy_atomic_type(ascsim::abi::kElementType<T>);
}

ASCSIM_API void SetAtomicNone() { ascsim::abi::clear_copy_atomic("SetAtomicNone"); }
ASCSIM_API void DisableDmaAtomic() { ascsim::abi::clear_copy_atomic("DisableDmaAtomic"); }

template <class T>
ASCSIM_API T AtomicExch(T* address, T value) {
  ASCSIM_TAKES("AtomicExch", T, if_extended(kUnsigned - kInts8 - kInts16))
  return ascsim::scalar_atomic("AtomicExch", ascsim::abi::AtomicOp::Exchange, address, value);
}

template <class T>
ASCSIM_API T AtomicCas(T* address, T expected, T value) {
  ASCSIM_TAKES("AtomicCas", T, if_extended(kUnsigned - kInts8 - kInts16))
  return ascsim::scalar_atomic("AtomicCas", ascsim::abi::AtomicOp::CompareAndSwap, address, value, expected);
}

}  // namespace AscendC
