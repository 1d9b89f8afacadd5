// Plain values that cross from a kernel into the simulator. A change to anything under ascsim/abi makes ascsim
// rebuild older kernel binaries from the sources that they carry.
#pragma once

#include <cstddef>
#include <cstdint>

// ASCSIM_API marks a function that kernels call. It stays a call of its own, so that the return address names one
// source line, and it is not instrumented, so that it costs no scalar time. Take scalar operands by value: a read
// through a reference would happen here, unseen.
#if defined(__clang__)
#define ASCSIM_API __attribute__((noinline, nomerge, no_sanitize("thread", "coverage"))) inline
#else
#define ASCSIM_API inline
#endif
// For what ASCSIM_API functions call: inlined into them, it is not instrumented either.
#define ASCSIM_INLINE __attribute__((always_inline)) inline

namespace ascsim::abi {

enum class ElementType : uint8_t {
  Bool,
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Int64,
  Uint64,
  Half,
  Bfloat16,
  Float,
  Double,
  Fp8E4m3,
  Fp8E5m2,
  Fp8E8m0,
  Hifloat8,
  Int4,
  Fp4E2m1,
  Fp4E1m2,
};

constexpr uint32_t bits_of(ElementType type) {
  constexpr uint8_t kBits[] = {8, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 64, 8, 8, 8, 8, 4, 4, 4};
  return kBits[static_cast<size_t>(type)];
}

constexpr uint32_t bytes_of(ElementType type) { return (bits_of(type) + 7) / 8; }

constexpr const char* name_of(ElementType type) {
  constexpr const char* kNames[] = {"bool",       "int8_t",     "uint8_t", "int16_t",      "uint16_t",
                                    "int32_t",    "uint32_t",   "int64_t", "uint64_t",     "half",
                                    "bfloat16_t", "float",      "double",  "fp8_e4m3fn_t", "fp8_e5m2_t",
                                    "fp8_e8m0_t", "hifloat8_t", "int4b_t", "fp4x2_e2m1_t", "fp4x2_e1m2_t"};
  return kNames[static_cast<size_t>(type)];
}

// Each number type of the dialect specialises this beside its definition.
template <class T>
struct ElementTypeOf;

#define ASCSIM_ELEMENT_TYPE(Type, Name)                     \
  template <>                                               \
  struct ElementTypeOf<Type> {                              \
    static constexpr ElementType value = ElementType::Name; \
  }

ASCSIM_ELEMENT_TYPE(bool, Bool);
ASCSIM_ELEMENT_TYPE(char, Int8);
ASCSIM_ELEMENT_TYPE(int8_t, Int8);
ASCSIM_ELEMENT_TYPE(uint8_t, Uint8);
ASCSIM_ELEMENT_TYPE(int16_t, Int16);
ASCSIM_ELEMENT_TYPE(uint16_t, Uint16);
ASCSIM_ELEMENT_TYPE(int32_t, Int32);
ASCSIM_ELEMENT_TYPE(uint32_t, Uint32);
ASCSIM_ELEMENT_TYPE(int64_t, Int64);
ASCSIM_ELEMENT_TYPE(uint64_t, Uint64);
ASCSIM_ELEMENT_TYPE(long long, Int64);
ASCSIM_ELEMENT_TYPE(unsigned long long, Uint64);
ASCSIM_ELEMENT_TYPE(float, Float);
ASCSIM_ELEMENT_TYPE(double, Double);

template <class T>
inline constexpr ElementType kElementType = ElementTypeOf<T>::value;

// The memories that a LocalTensor can lie in.
enum class Memory : uint8_t { UB, L1, L0A, L0B, L0C, BT, FB };

// No scalar code can reach the cube unit's memories, so their addresses are only names, the same on every core. Like
// the device's, they fit in 32 bits. Each memory starts in the middle of its range, so that a stray address stays in
// it.
inline constexpr uintptr_t kCubeAddresses = 0x7000'0000;
inline constexpr uintptr_t kCubeRangeBytes = 0x0200'0000;

// Of any memory but UB.
ASCSIM_INLINE constexpr uintptr_t start_of(Memory memory) {
  return kCubeAddresses + (static_cast<uintptr_t>(memory) - 1) * kCubeRangeBytes + kCubeRangeBytes / 2;
}

// UB for an address in none of the others.
ASCSIM_INLINE constexpr Memory memory_at(uintptr_t address) {
  const uintptr_t range = (address - kCubeAddresses) / kCubeRangeBytes;
  return range < static_cast<uintptr_t>(Memory::FB) ? static_cast<Memory>(range + 1) : Memory::UB;
}

// Where a LocalTensor starts, and the buffer that it came from.
struct LocalRef {
  uintptr_t address = 0;
  uint32_t buffer = 0;
};

// The `buffer` of a tensor from a TBuf or queue that had no InitBuffer.
inline constexpr uint32_t kUndeclaredBuffer = UINT32_MAX;
// The `buffer` of the GM end of a copy that is to bring nothing into L2.
inline constexpr uint32_t kBypassesL2 = 1;

// The bits of a scalar operand, zero-extended.
template <class T>
ASCSIM_API uint64_t bits_from(T value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a scalar operand has at most 64 bits");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

}  // namespace ascsim::abi
