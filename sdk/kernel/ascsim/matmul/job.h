// A product as the library sees it: what the object's type fixes, what its calls have set, and its tiles.
// Nothing here is a template, so one copy of the library serves all the objects of a kernel.
#pragma once

#include "ascsim/abi/matmul.h"
#include "ascsim/built_ins/forms.h"
#include "ascsim/matmul/types.h"

ASCSIM_ON_DEMAND(Job)
ASCSIM_ON_DEMAND(Slots)
namespace ascsim::matmul {

using namespace abi::cube;
using namespace abi::matmul;
using abi::ElementType;
using abi::PipeName;
using abi::cube::Operand;
using matmul_config::Policy;

inline constexpr bool kIsExtended = ASCSIM_HAS_EXTENDED_CUBE_API(ASCSIM_ARCH);
inline constexpr int32_t kL0cBytes = (kIsExtended ? 256 : 128) << 10;
inline constexpr int32_t kLines = 16;  // of a fractal
inline constexpr int32_t kLineBytes = 32;
inline constexpr int32_t kFractalBytes = kLines * kLineBytes;
// Along k, MX scales come in pairs for this many elements, and a sparse index has 8 bytes for as many.
inline constexpr int32_t kGroup = 64;

ASCSIM_INLINE constexpr int32_t parts_of(int32_t whole, int32_t part) { return (whole + part - 1) / part; }
ASCSIM_INLINE constexpr int32_t rounded_up(int32_t value, int32_t multiple) {
  return parts_of(value, multiple) * multiple;
}
ASCSIM_INLINE constexpr int32_t smaller(int32_t one, int32_t other) { return one < other ? one : other; }
ASCSIM_INLINE constexpr int32_t larger(int32_t one, int32_t other) { return one < other ? other : one; }
ASCSIM_API int64_t bytes_of(int64_t elements, ElementType type) { return elements * abi::bits_of(type) / 8; }
ASCSIM_API int32_t elements_in_line(ElementType type) { return kLineBytes * 8 / abi::bits_of(type); }

ASCSIM_INLINE Operand moved(Operand operand, int64_t bytes) {
  operand.at.address += bytes;
  return operand;
}
ASCSIM_INLINE Operand as(ElementType type, Operand operand) {
  operand.type = type;
  return operand;
}
ASCSIM_INLINE bool is_in_l1(const Operand& operand) {
  return operand.location == Location::L1 || operand.location == Location::SharedL1;
}

// A and B are treated alike: the rows of B are its n columns.
enum Side : uint8_t { kLeft, kRight };
inline constexpr Side kSides[] = {kLeft, kRight};

struct FactorKind {
  ElementType type;
  AscendC::TPosition position;
  CubeFormat format;
  LayoutMode layout;
  bool may_transpose;
  bool comes_from_ub;
  bool is_shared;  // between the two vector cores
  matmul_config::LoadCallback load;
  CubeFormat scale_format = CubeFormat::ND;
  bool may_transpose_scales = false;
};

struct Kind {
  FactorKind factors[2];
  FactorKind result;
  ElementType bias_type;
  Policy policy;
  bool is_scaled;
  bool is_sparse;
  matmul_config::StoreCallback store;
  MatmulApiStaticTiling fixed;

  // Both vector cores ask for one product together.
  ASCSIM_INLINE bool is_joint() const { return factors[kLeft].is_shared && factors[kRight].is_shared; }
  ASCSIM_INLINE bool shares(Side side) const { return factors[side].is_shared && !is_joint(); }
  ASCSIM_INLINE void spend(ScalarWork work) const { abi::matmul::spend(work, fixed.singleCoreM != -1); }
  ASCSIM_INLINE bool loads_many() const { return fixed.cfg.doMultiDataLoad || fixed.cfg.doSpecialMDL; }
  ASCSIM_INLINE ElementType sum_type() const {
    const ElementType type = factors[kLeft].type;
    return type == ElementType::Int8 || type == ElementType::Int4 ? ElementType::Int32 : ElementType::Float;
  }
};

// A tensor that a call has set.
struct Input {
  Operand at;
  uint32_t local_bytes = 0;
  bool is_set = false;
  bool is_transposed = false;
  bool is_packed = false;  // it holds the core's share alone, and not the whole matrix
  bool is_scalar = false;  // and `at` has its bits for an address
};

struct Factor {
  Input data;
  Input scales;  // or the index of a sparse B
  int32_t rows = 0;
  int32_t whole_rows = 0;
  int32_t whole_depth = 0;
};

struct Job {
  TCubeTiling tiling;
  Factor factors[2];
  int32_t depth = 0;
  int32_t whole_result_columns = 0;  // 0 for those of B
  Input bias;
  Input quantisers;  // one for each column, or a scalar
  uint64_t user_info = 0;
  uint64_t user_data = 0;
  uint8_t sub_block = 0;

  ASCSIM_INLINE void set_whole_shape(int32_t m, int32_t n, int32_t k_of_a, int32_t k_of_b, int32_t n_of_c) {
    factors[kLeft].whole_rows = m;
    factors[kRight].whole_rows = n;
    factors[kLeft].whole_depth = k_of_a;
    factors[kRight].whole_depth = k_of_b;
    whole_result_columns = n_of_c;
  }
  // -1 leaves an extent as it is.
  ASCSIM_INLINE void set_shape(int32_t m, int32_t n, int32_t k) {
    if (m != -1) factors[kLeft].rows = m;
    if (n != -1) factors[kRight].rows = n;
    if (k != -1) depth = k;
  }

  ASCSIM_INLINE int32_t base_rows(Side side) const { return side == kLeft ? tiling.baseM : tiling.baseN; }
  ASCSIM_INLINE int32_t step_rows(Side side) const { return side == kLeft ? tiling.stepM : tiling.stepN; }
  ASCSIM_INLINE int32_t step_k(Side side) const { return side == kLeft ? tiling.stepKa : tiling.stepKb; }
  ASCSIM_INLINE int32_t blocks(Side side) const { return parts_of(factors[side].rows, base_rows(side)); }
};

// Some rows of a factor, over some of its depth. Both count in elements of the dense matrix.
struct Part {
  int32_t row;
  int32_t k;
  int32_t rows;
  int32_t depth;
};

// What one Iterate computes.
struct Tile {
  int32_t first[2];  // row and column
  int32_t size[2];
  int32_t k_begin;
  int32_t k_end;
};

ASCSIM_INLINE int32_t steps_in_tile(const Kind& kind, const Job& job) {
  return kind.fixed.cfg.isPartialOutput ? parts_of(job.depth, job.tiling.baseK) : 1;
}

ASCSIM_API int32_t steps_of(const Kind& kind, const Job& job) {
  if (job.factors[kLeft].rows <= 0 || job.factors[kRight].rows <= 0 || job.depth <= 0) return 0;
  return job.blocks(kLeft) * job.blocks(kRight) * steps_in_tile(kind, job);
}

ASCSIM_INLINE bool is_order_n(const Kind& kind, const Job& job) {
  const IterateOrder fixed = kind.fixed.cfg.iterateOrder;
  return fixed == IterateOrder::UNDEF ? job.tiling.iterateOrder == 1 : fixed == IterateOrder::ORDER_N;
}

// In order M, a band of stepN blocks of columns is walked row by row, and then the next band. Order N is its mirror.
ASCSIM_API Tile tile_at(const Kind& kind, const Job& job, int32_t step) {
  const Side along = is_order_n(kind, job) ? kRight : kLeft;
  const Side across = along == kRight ? kLeft : kRight;
  const int32_t index = step / steps_in_tile(kind, job);
  const int32_t band = smaller(job.step_rows(across), job.blocks(across));
  const int32_t start = index / (band * job.blocks(along)) * band;
  const int32_t width = smaller(band, job.blocks(across) - start);
  const int32_t in_band = index - start * job.blocks(along);

  Tile tile{{}, {}, 0, job.depth};
  tile.first[along] = in_band / width * job.base_rows(along);
  tile.first[across] = (start + in_band % width) * job.base_rows(across);
  tile.size[kLeft] = smaller(job.tiling.baseM, job.factors[kLeft].rows - tile.first[kLeft]);
  tile.size[kRight] = smaller(job.tiling.baseN, job.factors[kRight].rows - tile.first[kRight]);
  if (kind.fixed.cfg.isPartialOutput) {
    tile.k_begin = step % steps_in_tile(kind, job) * job.tiling.baseK;
    tile.k_end = smaller(tile.k_begin + job.tiling.baseK, job.depth);
  }
  return tile;
}

// With OUTER_PRODUCT, one Iterate also computes the next tile across the band, if there is one.
ASCSIM_API bool is_paired_with_next(const Kind& kind, const Job& job, int32_t step) {
  if (kind.fixed.cfg.scheduleType != ScheduleType::OUTER_PRODUCT) return false;
  const Side across = is_order_n(kind, job) ? kLeft : kRight;
  const int32_t next = tile_at(kind, job, step).first[across] / job.base_rows(across) + 1;
  return next < job.blocks(across) && next % job.step_rows(across) != 0;
}

// The first step from this one on that the policy computes, or the number of steps.
ASCSIM_API int32_t wanted_step(const Kind& kind, const Job& job, int32_t step) {
  if (kind.policy != Policy::UpperTriangle && kind.policy != Policy::LowerTriangle) return step;
  for (; step < steps_of(kind, job); ++step) {
    const Tile tile = tile_at(kind, job, step);
    const int32_t above = tile.first[kRight] / job.tiling.baseN - tile.first[kLeft] / job.tiling.baseM;
    if (kind.policy == Policy::UpperTriangle ? above >= 0 : above <= 0) break;
  }
  return step;
}

// Where results go.
struct Output {
  Operand at;
  uint8_t atomic = 0;
  bool is_sequential = false;
  int64_t room = INT64_MAX;  // in bytes
};

}  // namespace ascsim::matmul
