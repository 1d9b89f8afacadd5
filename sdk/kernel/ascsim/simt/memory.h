// A SIMT thread's atomics and its control of the cache, in both spellings. The C API's serve the scalar unit too.
#pragma once

#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/abi/simt.h"
#include "ascsim/ascendc/number_types.h"

namespace ascsim {

// The address alone decides the type, as among the vendor's overloads.
template <class T>
using Operand = std::remove_cv_t<T>;

// Returns what was there.
template <class T, class Update>
ASCSIM_INLINE Operand<T> update_atomically(const char* api, T* address, bool adds, Update update) {
  const bool order_matters = adds && !std::is_integral_v<T>;
  abi::admit_thread_access(api, reinterpret_cast<uintptr_t>(address), sizeof(T),
                           order_matters ? abi::ThreadAccess::AtomicFloatAdd : abi::ThreadAccess::Atomic);
  auto* element = const_cast<Operand<T>*>(address);
  const Operand<T> old = *element;
  *element = static_cast<Operand<T>>(update(old));
  return old;
}

template <class T>
ASCSIM_INLINE Operand<T> load_by_thread(const char* api, T* address, abi::ThreadAccess kind) {
  abi::admit_thread_access(api, reinterpret_cast<uintptr_t>(address), sizeof(T), kind);
  return *const_cast<const Operand<T>*>(address);
}

template <class T>
ASCSIM_INLINE void store_by_thread(const char* api, T* address, const Operand<T>& value, abi::ThreadAccess kind) {
  abi::admit_thread_access(api, reinterpret_cast<uintptr_t>(address), sizeof(T), kind);
  *const_cast<Operand<T>*>(address) = value;
}

}  // namespace ascsim

#define ASCSIM_THREAD_ATOMIC_AS(name, adds, result)                                                            \
  template <class T>                                                                                           \
  ASCSIM_API ascsim::Operand<T> name(T* address, ascsim::Operand<T> value) {                                   \
    return ascsim::update_atomically(                                                                          \
        #name, address,                                                                                        \
        adds, [=]([[maybe_unused]] ascsim::Operand<T> old) __attribute__((always_inline)) { return result; }); \
  }
#define ASCSIM_THREAD_ATOMIC(c_name, Name, adds, result) \
  ASCSIM_THREAD_ATOMIC_AS(c_name, adds, result)          \
  namespace AscendC::Simt {                              \
  ASCSIM_THREAD_ATOMIC_AS(Name, adds, result)            \
  }

ASCSIM_THREAD_ATOMIC(asc_atomic_add, AtomicAdd, true, old + value)
ASCSIM_THREAD_ATOMIC(asc_atomic_sub, AtomicSub, true, old - value)
ASCSIM_THREAD_ATOMIC(asc_atomic_exch, AtomicExch, false, value)
ASCSIM_THREAD_ATOMIC(asc_atomic_max, AtomicMax, false, old < value ? value : old)
ASCSIM_THREAD_ATOMIC(asc_atomic_min, AtomicMin, false, value < old ? value : old)
ASCSIM_THREAD_ATOMIC(asc_atomic_inc, AtomicInc, false, old >= value ? 0 : old + 1)
ASCSIM_THREAD_ATOMIC(asc_atomic_dec, AtomicDec, false, old == 0 || old > value ? value : old - 1)
ASCSIM_THREAD_ATOMIC(asc_atomic_and, AtomicAnd, false, old& value)
ASCSIM_THREAD_ATOMIC(asc_atomic_or, AtomicOr, false, old | value)
ASCSIM_THREAD_ATOMIC(asc_atomic_xor, AtomicXor, false, old ^ value)

template <class T>
ASCSIM_API ascsim::Operand<T> asc_atomic_cas(T* address, ascsim::Operand<T> expected, ascsim::Operand<T> value) {
  return ascsim::update_atomically(
      "asc_atomic_cas", address,
      false, [=](ascsim::Operand<T> old) __attribute__((always_inline)) { return old == expected ? value : old; });
}

namespace AscendC::Simt {
template <class T>
ASCSIM_API ascsim::Operand<T> AtomicCas(T* address, ascsim::Operand<T> expected, ascsim::Operand<T> value) {
  return asc_atomic_cas(address, expected, value);
}
}  // namespace AscendC::Simt

template <class T>
ASCSIM_API ascsim::Operand<T> asc_ldca(T* address) {
  return ascsim::load_by_thread("asc_ldca", address, ascsim::abi::ThreadAccess::Load);
}
template <class T>
ASCSIM_API ascsim::Operand<T> asc_ldcg(T* address) {
  return ascsim::load_by_thread("asc_ldcg", address, ascsim::abi::ThreadAccess::UncachedLoad);
}
template <class T>
ASCSIM_API void asc_stwt(T* address, ascsim::Operand<T> value) {
  ascsim::store_by_thread("asc_stwt", address, value, ascsim::abi::ThreadAccess::Store);
}
template <class T>
ASCSIM_API void asc_stcg(T* address, ascsim::Operand<T> value) {
  ascsim::store_by_thread("asc_stcg", address, value, ascsim::abi::ThreadAccess::UncachedStore);
}

ASCSIM_API void asc_dcci_single(const volatile void* address) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  if (!ascsim::abi::in_thread()) return ascsim::abi::clean_and_invalidate_cache(at, false);
  ascsim::abi::invalidate_thread_cache("asc_dcci_single", at, false);
}
ASCSIM_API void asc_dcci_entire(const volatile void* address = nullptr) {
  ascsim::abi::invalidate_thread_cache("asc_dcci_entire", reinterpret_cast<uintptr_t>(address), true);
}
