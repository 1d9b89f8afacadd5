// The scratch and the tiling of the softmax family.
#pragma once

#include "ascsim/high_level/host_tiling.h"

namespace ascsim::host_tiling {

// How many rows a round takes: as many as fit, in whole tiles of `unit` unless that is all.
inline uint32_t rows_in_round(scratch::Rows x, uint32_t bytes, uint32_t floats_per_row, uint32_t unit = 8) {
  const uint32_t fitting = bytes / scratch::kFloat / floats_per_row;
  if (fitting >= x.rows) return x.rows;
  return fitting > unit ? fitting / unit * unit : fitting;
}

// Basic blocks divide the rows evenly, and stay below 256 repeats.
inline uint32_t as_basic_block(scratch::Rows x, uint32_t rows) {
  if (rows <= 8 || x.rows % 8 != 0 || x.columns % 64 != 0) return rows;
  for (rows = rows / 8 * 8; x.rows % rows != 0;) rows -= 8;
  while (rows * x.columns >= 64 * 256) rows /= 2;
  return rows;
}

template <class Plain = AscendC::tiling::SoftMaxTiling>
Plain softmax_tiling(scratch::Rows x, uint32_t statistic_size, uint32_t rows) {
  const uint32_t block = scratch::kBlock / statistic_size;
  const uint32_t rounds = rows == 0 ? 0 : x.rows / rows;
  const uint32_t tail = rows == 0 ? 0 : x.rows % rows;
  // clang-format off
  return {x.rows, x.columns, x.count(),
          x.rows, block, x.rows * block,
          rows, x.columns, rows * x.columns,
          rows, block, rows * block,
          rounds, tail, tail * x.columns, tail * block};
  // clang-format on
}

template <class Plain = AscendC::tiling::SoftMaxTiling>
Plain blocked_softmax_tiling(scratch::Rows x, uint32_t bytes, uint32_t floats_per_row) {
  return softmax_tiling<Plain>(x, x.size, as_basic_block(x, rows_in_round(x, bytes, floats_per_row)));
}

}  // namespace ascsim::host_tiling

namespace AscendC {

#define ASCSIM_ROWS ascsim::host_tiling::rows_of(shape, typeSize)
#define ASCSIM_IN_REGISTERS ascsim::host_tiling::in_registers()
#define ASCSIM_MAX_AND_MIN(Name, sizes, ...)                                                        \
  inline uint32_t Get##Name##MaxTmpSize(const TensorShape& shape, uint32_t typeSize, __VA_ARGS__) { \
    return ascsim::scratch::sizes.most;                                                             \
  }                                                                                                 \
  inline uint32_t Get##Name##MinTmpSize(const TensorShape& shape, uint32_t typeSize, __VA_ARGS__) { \
    return ascsim::scratch::sizes.least;                                                            \
  }

ASCSIM_MAX_AND_MIN(SoftMax, of_softmax(ASCSIM_ROWS, ASCSIM_IN_REGISTERS), bool /*isReuseSource*/)
ASCSIM_MAX_AND_MIN(LogSoftMax, of_softmax(ASCSIM_ROWS, ASCSIM_IN_REGISTERS), bool /*isReuseSource*/)
ASCSIM_MAX_AND_MIN(SoftMaxFlash, of_flash(ASCSIM_ROWS, isUpdate, ASCSIM_IN_REGISTERS), bool isUpdate,
                   bool /*isReuseSource*/)
ASCSIM_MAX_AND_MIN(SoftMaxGrad, of_softmax_gradient(ASCSIM_ROWS, isFront, ASCSIM_IN_REGISTERS), bool isFront,
                   bool /*isReuseSource*/)
ASCSIM_MAX_AND_MIN(SoftMaxFlashV2,
                   of_flash_v2(ASCSIM_ROWS, statisticSize, isUpdate, isBasicBlock, isFlashOutputBrc,
                               ASCSIM_IN_REGISTERS),
                   uint32_t statisticSize, bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false)

inline void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t statisticSize,
                                           ASCSIM_MAX_MIN, bool isUpdate, bool /*isBasicBlock*/ = false) {
  ASCSIM_ANSWER(of_flash_v3(ASCSIM_ROWS, statisticSize, isUpdate, in_registers()));
}

// A Tiling is the struct that kernels read, or its class in optiling.
template <class Tiling>
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t bytes, Tiling& tiling) {
  tiling = ascsim::host_tiling::blocked_softmax_tiling(ASCSIM_ROWS, bytes, ascsim::scratch::softmax_row(ASCSIM_ROWS));
}

template <class Tiling>
void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t bytes, Tiling& tiling) {
  tiling = ascsim::host_tiling::blocked_softmax_tiling<AscendC::tiling::LogSoftMaxTiling>(
      ASCSIM_ROWS, bytes, ascsim::scratch::softmax_row(ASCSIM_ROWS));
}

template <class Tiling>
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t bytes, Tiling& tiling,
                            bool isUpdate = false) {
  using namespace ascsim::scratch;
  tiling = ascsim::host_tiling::blocked_softmax_tiling(ASCSIM_ROWS, bytes,
                                                       (isUpdate ? flash_update_row : softmax_row)(ASCSIM_ROWS));
}

template <class Tiling>
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t bytes, Tiling& tiling,
                           bool isFront = false) {
  tiling = ascsim::host_tiling::blocked_softmax_tiling(ASCSIM_ROWS, bytes,
                                                       ascsim::scratch::softmax_gradient_row(ASCSIM_ROWS, isFront));
}

template <class Tiling>
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t statisticSize, uint32_t bytes,
                              Tiling& tiling, bool /*isUpdate*/, bool isBasicBlock = false,
                              bool isFlashOutputBrc = false) {
  using namespace ascsim::host_tiling;
  const ascsim::scratch::Rows x = ASCSIM_ROWS;
  const bool blocked = isBasicBlock && x.columns % 64 == 0 && x.rows % 8 == 0;
  const uint32_t fitting = rows_in_round(x, bytes, ascsim::scratch::flash_v2_row(x, statisticSize, blocked), 1);
  const uint32_t rows = blocked ? as_basic_block(x, fitting) : fitting;
  const uint32_t unit = isFlashOutputBrc && !x.is_float() ? 16 : 8;
  tiling = softmax_tiling(x, statisticSize, rows < x.rows && rows > unit ? rows / unit * unit : rows);
}

template <class Tiling>
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t statisticSize, uint32_t bytes,
                              Tiling& tiling, bool /*isUpdate*/, bool /*isBasicBlock*/ = false) {
  using namespace ascsim::host_tiling;
  const ascsim::scratch::Rows x = ASCSIM_ROWS;
  tiling = softmax_tiling(x, statisticSize, rows_in_round(x, bytes, ascsim::scratch::flash_v3_row(x, statisticSize)));
}

inline bool IsBasicBlockInSoftMax(const AscendC::tiling::SoftMaxTiling& tiling, uint32_t typeSize = 2) {
  return tiling.tailM == 0 && tiling.srcK % 64 == 0 && tiling.srcK * typeSize >= 256 && tiling.srcK < 2048;
}
inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t typeSize = 2) {
  AscendC::tiling::SoftMaxTiling plain;
  tiling.SaveToBuffer(&plain, sizeof plain);
  return IsBasicBlockInSoftMax(plain, typeSize);
}

#undef ASCSIM_ROWS
#undef ASCSIM_IN_REGISTERS
#undef ASCSIM_MAX_AND_MIN

}  // namespace AscendC
