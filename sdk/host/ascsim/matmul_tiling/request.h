// What a Matmul tiler has been told, and the units that follow from it.
#pragma once

#include <cstdint>

#include "ascsim/matmul_tiling/types.h"

namespace ascsim::cube_plan {

using matmul_tiling::CubeFormat;
using matmul_tiling::DataType;
using matmul_tiling::ScheduleType;
using matmul_tiling::TPosition;

inline constexpr int64_t kFractalSide = 16;
inline constexpr int64_t kFractalLineBits = 256;

constexpr int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }
constexpr int64_t pieces(int64_t whole, int64_t piece) { return (whole + piece - 1) / piece; }
constexpr int64_t round_up(int64_t value, int64_t unit) { return pieces(value, unit) * unit; }
constexpr int64_t common_multiple(int64_t a, int64_t b) {
  int64_t multiple = greater(a, b);
  while (multiple % a != 0 || multiple % b != 0) multiple += greater(a, b);
  return multiple;
}

// 0 for a type that no matrix has.
constexpr int64_t bits_of(DataType type) {
  switch (type) {
    case DataType::DT_INT4:
    case DataType::DT_FLOAT4_E2M1:
    case DataType::DT_FLOAT4_E1M2: return 4;
    case DataType::DT_INT8:
    case DataType::DT_UINT8:
    case DataType::DT_HIFLOAT8:
    case DataType::DT_FLOAT8_E4M3FN:
    case DataType::DT_FLOAT8_E5M2: return 8;
    case DataType::DT_FLOAT16:
    case DataType::DT_BF16:
    case DataType::DT_BFLOAT16: return 16;
    case DataType::DT_FLOAT:
    case DataType::DT_INT32: return 32;
    default: return 0;
  }
}

struct Matrix {
  TPosition position = TPosition::GM;
  CubeFormat format = CubeFormat::ND;
  DataType type = DataType::DT_FLOAT;
  bool is_transposed = false;
  bool has_scales_in_l1 = false;
  bool may_double_buffer = true;

  int64_t bits() const { return bits_of(type); }
  int64_t c0() const { return kFractalLineBits / bits(); }
  bool is_in_l1() const { return position == TPosition::TSCM; }
  // Whether a row in memory is a column of the matrix.
  bool is_by_columns() const { return is_transposed != (format == CubeFormat::COLUMN_MAJOR); }
};

// A length that the caller may fix or bound. What is not positive is not given.
struct Choice {
  int64_t fixed = 0;
  int64_t least = 0;
  int64_t most = 0;
};

struct Axis {
  int64_t extent = 0;
  Choice share;  // of one core
  int64_t share_alignment = 0;
  Choice base;  // of one Mmad
};

// In bytes.
struct Memories {
  int64_t l1 = 0;
  int64_t l0a = 0;
  int64_t l0b = 0;
  int64_t l0c = 0;
  int64_t ub = 0;
  int64_t bias_table = 0;
};

struct Request {
  Matrix a, b, c, bias;
  Axis m, n, k;
  Memories whole, allowed;
  int64_t cores = 1;
  bool cores_come_in_pairs = false;
  bool may_split_k = false;
  bool has_bias = false;
  bool has_column_scales = false;
  bool is_mx = false;
  bool is_sparse = false;
  bool is_mdl = true;
  bool walks_n_first = false;
  ScheduleType schedule = ScheduleType::INNER_PRODUCT;

  // The lengths that fill whole fractals. Along the rows of memory that is C0 elements.
  int64_t m_unit() const { return a.is_by_columns() ? greater(kFractalSide, a.c0()) : kFractalSide; }
  int64_t n_unit() const {
    return greater(b.is_by_columns() ? kFractalSide : greater(kFractalSide, b.c0()),
                   c.format == CubeFormat::NZ ? c.c0() : 0);
  }
  int64_t k_unit() const { return is_mx || is_sparse ? 64 : greater(kFractalSide, greater(a.c0(), b.c0())); }
};

struct Shape {
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
};

}  // namespace ascsim::cube_plan
