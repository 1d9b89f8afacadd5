// The compiler's names for the atomics of the scalar unit and of SIMT threads. Reports give the C API's names.
#pragma once

#include "ascsim/built_ins/forms.h"
#include "ascsim/simt/memory.h"

#define ASCSIM_ATOMIC(name, c_name)                                     \
  ASCSIM_ON_DEMAND(name)                                                \
  template <class T, class... Values>                                   \
  ASCSIM_INLINE ascsim::Operand<T> name(T* address, Values... values) { \
    return c_name(address, values...);                                  \
  }
ASCSIM_ATOMIC(atomicAdd, asc_atomic_add)
ASCSIM_ATOMIC(atomicAnd, asc_atomic_and)
ASCSIM_ATOMIC(atomicCAS, asc_atomic_cas)
ASCSIM_ATOMIC(atomicDec, asc_atomic_dec)
ASCSIM_ATOMIC(atomicExch, asc_atomic_exch)
ASCSIM_ATOMIC(atomicInc, asc_atomic_inc)
ASCSIM_ATOMIC(atomicMax, asc_atomic_max)
ASCSIM_ATOMIC(atomicMin, asc_atomic_min)
ASCSIM_ATOMIC(atomicOr, asc_atomic_or)
ASCSIM_ATOMIC(atomicSub, asc_atomic_sub)
ASCSIM_ATOMIC(atomicXOr, asc_atomic_xor)
#undef ASCSIM_ATOMIC
