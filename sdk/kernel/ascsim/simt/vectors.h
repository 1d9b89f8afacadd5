// The short vector types of SIMT code: float2, int4, half2 and the rest.
#pragma once

#include "ascsim/ascendc/number_types.h"

namespace ascsim {

template <class T>
struct alignas(2 * sizeof(T)) Vector2 {
  T x, y;
};
template <class T>
struct Vector3 {
  T x, y, z;
};
template <class T>
struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Vector4 {
  T x, y, z, w;
};

#define ASCSIM_VECTOR_OPERATOR(op)                                             \
  template <class T>                                                           \
  ASCSIM_INLINE constexpr Vector2<T> operator op(Vector2<T> a, Vector2<T> b) { \
    return {T(a.x op b.x), T(a.y op b.y)};                                     \
  }                                                                            \
  template <class T>                                                           \
  ASCSIM_INLINE constexpr Vector3<T> operator op(Vector3<T> a, Vector3<T> b) { \
    return {T(a.x op b.x), T(a.y op b.y), T(a.z op b.z)};                      \
  }                                                                            \
  template <class T>                                                           \
  ASCSIM_INLINE constexpr Vector4<T> operator op(Vector4<T> a, Vector4<T> b) { \
    return {T(a.x op b.x), T(a.y op b.y), T(a.z op b.z), T(a.w op b.w)};       \
  }
ASCSIM_VECTOR_OPERATOR(+)
ASCSIM_VECTOR_OPERATOR(-)
ASCSIM_VECTOR_OPERATOR(*)
ASCSIM_VECTOR_OPERATOR(/)
#undef ASCSIM_VECTOR_OPERATOR

}  // namespace ascsim

#define ASCSIM_VECTOR_TYPES(name, T)                                    \
  using name##2 = ascsim::Vector2<T>;                                   \
  using name##3 = ascsim::Vector3<T>;                                   \
  using name##4 = ascsim::Vector4<T>;                                   \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
ASCSIM_VECTOR_TYPES(char, signed char)
ASCSIM_VECTOR_TYPES(uchar, unsigned char)
ASCSIM_VECTOR_TYPES(short, short)
ASCSIM_VECTOR_TYPES(ushort, unsigned short)
ASCSIM_VECTOR_TYPES(int, int)
ASCSIM_VECTOR_TYPES(uint, unsigned)
ASCSIM_VECTOR_TYPES(long, long)
ASCSIM_VECTOR_TYPES(ulong, unsigned long)
ASCSIM_VECTOR_TYPES(longlong, long long)
ASCSIM_VECTOR_TYPES(ulonglong, unsigned long long)
ASCSIM_VECTOR_TYPES(float, float)
#undef ASCSIM_VECTOR_TYPES

using half2 = ascsim::Vector2<half>;
using bfloat16x2_t = ascsim::Vector2<bfloat16_t>;

constexpr half2 make_half2(half x, half y) { return {x, y}; }
constexpr bfloat16x2_t make_bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }
