// The steps of a product of 16-bit matrices, for both chips. In L1 a matrix is Nz: columns of 16 x 16 fractals.
#pragma once

#include "kernel.h"

namespace port {

inline constexpr int64_t kFractalSide = 16;
inline constexpr int64_t kFractalElements = kFractalSide * kFractalSide;

constexpr int64_t fractals_along(int64_t length) { return ceil_div(length, kFractalSide); }

// A matrix in L1, or its part from some row and column on.
template <class T>
struct Fractals {
  LocalTensor<T> first;
  int64_t height;  // in fractals, of the whole matrix

  __aicore__ Fractals from(int64_t row, int64_t column) const {
    return {first[(fractals_along(column) * height + fractals_along(row)) * kFractalElements], height};
  }
};

// In GM, a row starts `pitch` elements after the one before.
template <class T>
__aicore__ inline Fractals<T> copy_to_l1(const LocalTensor<T>& to, const GlobalTensor<T>& from, int64_t rows,
                                         int64_t columns, int64_t pitch) {
  Nd2NzParams params;
  params.ndNum = 1;
  params.nValue = rows;
  params.dValue = columns;
  params.srcDValue = pitch;
  params.dstNzC0Stride = round_up(rows, kFractalSide);
  params.dstNzNStride = 1;
  DataCopy(to, from, params);
  return {to, fractals_along(rows)};
}

// The order in which a matrix's fractals are to lie in L0.
enum class FractalOrder : uint8_t { ByColumns, ByRows, ByRowsTransposed };

template <FractalOrder order, class T>
__aicore__ inline void load_to_l0(const LocalTensor<T>& to, const Fractals<T>& from, int64_t rows, int64_t columns) {
  constexpr bool kTransposes = order == FractalOrder::ByRowsTransposed;
  const int64_t down = fractals_along(rows);
  const int64_t across = fractals_along(columns);
#if __NPU_ARCH__ == 2201
  constexpr bool kByColumns = order == FractalOrder::ByColumns;
  LoadData2DParams line;
  line.repeatTimes = kByColumns ? down : across;
  line.srcStride = kByColumns ? 1 : from.height;
  line.ifTranspose = kTransposes;
  for (int64_t i = 0; i < (kByColumns ? across : down); ++i) {
    line.startIndex = kByColumns ? i * from.height : i;
    LoadData(to[i * line.repeatTimes * kFractalElements], from.first, line);
  }
#else
  LoadData2DParamsV2 window;
  window.mStep = down;
  window.kStep = across;
  window.srcStride = from.height;
  window.dstStride = kTransposes ? across : down;
  window.ifTranspose = kTransposes;
  LoadData(to, from.first, window);
#endif
}

// L0A is Zz on 910b, and Nz on 950.
template <class T>
__aicore__ inline void load_left(const LocalTensor<T>& to, const Fractals<T>& from, int64_t m, int64_t k) {
  load_to_l0<__NPU_ARCH__ == 2201 ? FractalOrder::ByRows : FractalOrder::ByColumns>(to, from, m, k);
}

// L0B is Zn, which is the Nz of the transpose. So it is a matrix of k rows that has to be turned, not one of n.
template <class T>
__aicore__ inline void load_right(const LocalTensor<T>& to, const Fractals<T>& from, int64_t k, int64_t n,
                                  bool is_transposed) {
  if (is_transposed) return load_to_l0<FractalOrder::ByColumns>(to, from, n, k);
  load_to_l0<FractalOrder::ByRowsTransposed>(to, from, k, n);
}

// With the unit flag, Mmad and Fixpipe hand L0C over a fractal at a time.
enum class UnitFlag : uint8_t { Off = 0, Keep = 2, HandOver = 3 };

template <class T>
__aicore__ inline void multiply(const LocalTensor<float>& sums, const LocalTensor<T>& left, const LocalTensor<T>& right,
                                int64_t m, int64_t n, int64_t k, bool is_first, UnitFlag flag = UnitFlag::Off) {
  MmadParams params;
  params.m = round_up(m, kFractalSide);  // a single row would be read as a flat vector
  params.n = n;
  params.k = k;
  params.cmatrixInitVal = is_first;
  params.unitFlag = static_cast<uint8_t>(flag);
  Mmad(sums, left, right, params);
}

template <class T>
__aicore__ inline void copy_from_l0c(const GlobalTensor<T>& to, const LocalTensor<float>& sums, int64_t m, int64_t n,
                                     int64_t pitch, UnitFlag flag = UnitFlag::Off) {
  FixpipeParamsV220 params;
  params.mSize = m;
  params.nSize = n;
  params.srcStride = round_up(m, kFractalSide);
  params.dstStride = pitch;
  params.unitFlag = static_cast<uint8_t>(flag);
  if constexpr (!kIsFloat<T>) params.quantPre = IsSameType<T, half>::value ? F322F16 : F322BF16;
  Fixpipe(to, sums, params);
}

}  // namespace port
