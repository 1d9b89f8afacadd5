// The scratch and the tiling of LayerNorm and its relatives. A shape is [B, S, H], with H before its padding as a
// fourth axis where the tiling needs it; or it is [A, R].
#pragma once

#include "ascsim/high_level/host_tiling.h"

namespace ascsim::host_tiling {

using scratch::kFloat;
using scratch::round_up;

inline scratch::Rows sequence_rows(const ge::Shape& shape, uint32_t size) {
  return {axis(shape, 0) * axis(shape, 1), axis(shape, 2), size};
}

inline scratch::Rows padded_rows(const ge::Shape& shape, uint32_t size) {
  const scratch::Rows x = rows_of(shape, size);
  return {x.rows, round_up(x.columns, scratch::kBlock / size), size};
}

// Rows taken `each` at a time.
struct Rounds {
  scratch::Rows x;
  uint32_t each;

  static Rounds within(scratch::Rows x, uint32_t floats) {
    return {x, x.columns == 0 ? 0 : scratch::smaller(floats / x.columns, x.rows)};
  }
  uint32_t count() const { return each == 0 ? 0 : x.rows / each; }
  uint32_t tail() const { return x.rows - count() * each; }
  uint32_t elements() const { return each * x.columns; }
  uint32_t tail_elements() const { return tail() * x.columns; }
  uint32_t tail_start() const { return x.count() - tail_elements(); }
};

template <class Plain>
Plain with_lengths(const ge::Shape& shape, uint32_t columns) {
  Plain tiling;
  tiling.bLength = axis(shape, 0);
  tiling.sLength = axis(shape, 1);
  tiling.hLength = axis(shape, 2);
  tiling.originalHLength = columns;
  return tiling;
}

// The scratch holds `statistics` floats, and then equal temporaries. Returns the rows of a round.
template <class Plain>
uint32_t plan_rounds(Plain& tiling, scratch::Rows x, uint32_t bytes, uint32_t statistics, uint32_t temporaries,
                     uint32_t row_unit = 1) {
  tiling.tmpBufSize = bytes / kFloat;
  Rounds rounds = Rounds::within(x, (tiling.tmpBufSize - statistics) / temporaries);
  if (rounds.each >= row_unit) rounds.each -= rounds.each % row_unit;
  tiling.inputXSize = x.count();
  tiling.meanVarSize = x.rows;
  tiling.numberOfTmpBuf = temporaries;
  tiling.varianceTmpTensorSize = round_up(x.rows, 8);
  tiling.oneTmpSize = tiling.inputRoundSize = rounds.elements();
  tiling.firstTmpStartPos = statistics;
  tiling.secondTmpStartPos = statistics + rounds.elements();
  tiling.loopRound = rounds.count();
  tiling.inputTailSize = rounds.tail_elements();
  tiling.inputTailPos = rounds.tail_start();
  tiling.meanVarRoundSize = rounds.each;
  tiling.meanVarTailSize = rounds.tail();
  tiling.meanVarTailPos = x.rows - rounds.tail();
  return rounds.each;
}

template <class Plain>
Plain layer_norm_tiling(const ge::Shape& shape, uint32_t columns, uint32_t bytes, uint32_t size, bool reuses_source,
                        uint32_t row_unit = 1) {
  const scratch::Rows x = sequence_rows(shape, size);
  auto tiling = with_lengths<Plain>(shape, columns);
  tiling.meanTmpTensorSize = tiling.varianceTmpTensorPos = round_up(x.rows, 8);
  tiling.bsCurLength = plan_rounds(tiling, x, bytes, x.is_float() ? 0 : 2 * tiling.meanTmpTensorSize,
                                   scratch::layer_norm_temporaries(x, reuses_source), row_unit);
  tiling.bshCurLength = tiling.oneTmpSize;
  tiling.thirdTmpStartPos = tiling.secondTmpStartPos + tiling.oneTmpSize;
  tiling.lastDimValueBack = 1.0F / static_cast<float>(columns);
  return tiling;
}

inline bool is_basic_block(scratch::Rows x) { return x.columns > 0 && x.columns % 64 == 0 && x.rows % 8 == 0; }

inline bool is_padded_form(const ge::Shape& padded, const ge::Shape& original, uint32_t size) {
  return axis(padded, 0) == axis(original, 0) && axis(padded, 1) == axis(original, 1) && axis(original, 2) > 0 &&
         axis(original, 2) <= axis(padded, 2) && axis(padded, 2) * size % scratch::kBlock == 0;
}

}  // namespace ascsim::host_tiling

namespace AscendC {

inline void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_layer_norm(sequence_rows(shape, typeSize), isReuseSource));
}
inline void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                                      bool isComputeRstd, bool /*isOnlyOutput*/, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_separate_layer_norm(padded_rows(shape, typeSize), isComputeRstd, in_registers()));
}
inline void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t weightSize, uint32_t typeSize,
                                      bool /*isReuseSource*/, bool /*isComputeRstd*/, bool /*isOnlyOutput*/,
                                      ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_normalize(padded_rows(shape, typeSize), weightSize, in_registers()));
}
inline void GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource,
                                          ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_layer_norm_gradient(sequence_rows(shape, typeSize), isReuseSource, in_registers()));
}
inline void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                                              ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_layer_norm_parameter_gradients(sequence_rows(shape, typeSize)));
}
inline void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t /*momentSize*/,
                                          bool isReuseSource, bool /*isInplace*/, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_welford_update(rows_of(shape, typeSize), isReuseSource, in_registers()));
}
inline void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                            ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_welford_finalize(in_registers() ? last_axis(shape) : axis(shape, 0), in_registers()));
}

inline bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                                     ASCSIM_MAX_MIN) {
  using namespace ascsim::host_tiling;
  if (isBasicBlock && !is_basic_block(sequence_rows(shape, typeSize))) return false;
  GetLayerNormMaxMinTmpSize(shape, typeSize, isReuseSource, maxValue, minValue);
  return true;
}

inline bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, ASCSIM_MAX_MIN,
                                    bool isBasicBlock = false) {
  const ascsim::scratch::Rows x = ascsim::host_tiling::sequence_rows(shape, typeSize);
  if (isBasicBlock && (!ascsim::host_tiling::is_basic_block(x) || x.columns >= 2048)) return false;
  ASCSIM_ANSWER(of_rms_norm(x));
  return true;
}

// A Tiling is the struct that kernels read, or its class in optiling.
template <class Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize, bool isReuseSource,
                              Tiling& tiling) {
  using namespace ascsim::host_tiling;
  tiling = layer_norm_tiling<AscendC::tiling::LayerNormTiling>(shape, axis(shape, 3), bytes, typeSize, isReuseSource);
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize, bool /*isReuseSource*/,
                              bool /*isComputeRstd*/, Tiling& tiling) {
  using namespace ascsim::host_tiling;
  AscendC::tiling::LayerNormSeparateTiling plain;
  plain.rLength = last_axis(shape);
  if (in_registers()) {  // it sums a power of two and the rest, each scaled by a power of two
    plain.rHeadLength = ascsim::scratch::larger(ascsim::scratch::power_of_two_within(plain.rLength), 64);
    plain.oneTmpSize = __builtin_ctz(plain.rHeadLength);
    const auto bound = static_cast<float>(plain.rHeadLength * (plain.rHeadLength < plain.rLength ? 2 : 1));
    plain.k2Rec = 1 / bound;
    plain.k2RRec = bound / static_cast<float>(plain.rLength);
  } else {
    plain.aLength = axis(shape, 0);
    plain.aCurLength = plan_rounds(plain, padded_rows(shape, typeSize), bytes, round_up(plain.aLength, 8), 2);
    plain.arCurLength = plain.oneTmpSize;
    plain.rValueBack = 1 / static_cast<float>(plain.rLength);
  }
  tiling = plain;
}

template <class Tiling>
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t bytes, uint32_t typeSize,
                           bool isReuseSource, bool isBasicBlock, Tiling& tiling) {
  using namespace ascsim::host_tiling;
  uint32_t most = 0, least = 0;
  if (!GetDeepNormMaxMinTmpSize(shape, typeSize, isReuseSource, isBasicBlock, most, least) || bytes < least ||
      !is_padded_form(shape, original, typeSize) || axis(shape, 2) > 2040 ||
      (isBasicBlock && axis(original, 2) != axis(shape, 2))) {
    return false;
  }
  tiling = layer_norm_tiling<AscendC::tiling::DeepNormTiling>(shape, axis(original, 2), bytes, typeSize, isReuseSource,
                                                              isBasicBlock ? 8 : 1);
  return true;
}

template <class Tiling>
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t bytes, uint32_t typeSize,
                          Tiling& tiling, bool isBasicBlock = false) {
  using namespace ascsim::host_tiling;
  using ascsim::scratch::kFloat;  // PyTorch has one too, which a source may have made visible
  uint32_t most = 0, least = 0;
  if (!is_padded_form(shape, original, typeSize) ||
      !GetRmsNormMaxMinTmpSize(shape, typeSize, most, least, isBasicBlock) || bytes < least) {
    return false;
  }
  Rounds rounds{sequence_rows(shape, typeSize), 1};
  const auto fits = [&](uint32_t rows) {
    return rows * rounds.x.columns * kFloat / typeSize + round_up(rows, 8) <= bytes / kFloat;
  };
  while (rounds.each < rounds.x.rows && fits(rounds.each + 1)) ++rounds.each;
  if (isBasicBlock && rounds.each >= 8) rounds.each -= rounds.each % 8;
  if (!isBasicBlock) rounds.each = ascsim::scratch::smaller(rounds.each, 255);
  auto plain = with_lengths<AscendC::tiling::RmsNormTiling>(shape, axis(original, 2));
  plain.reciprocalOfHLength = 1 / static_cast<float>(plain.originalHLength);
  plain.mainBshLength = rounds.elements();
  plain.mainBsLength = rounds.each;
  plain.mainBsLengthAlign = round_up(rounds.each, 8);
  plain.loopRound = rounds.count();
  plain.inputTailPos = rounds.tail_start();
  plain.tailBshLength = rounds.tail_elements();
  plain.tailBsLength = rounds.tail();
  tiling = plain;
  return true;
}

// Of the gradients' tilings, only the lengths are filled in. The other fields plan the vendor's own instructions.
template <class Tiling>
void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t /*bytes*/, uint32_t /*typeSize*/,
                                  bool /*isReuseSource*/, Tiling& tiling) {
  tiling = ascsim::host_tiling::with_lengths<AscendC::tiling::LayerNormGradTiling>(shape,
                                                                                   ascsim::host_tiling::axis(shape, 3));
}
template <class Tiling>
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t /*bytes*/, uint32_t /*typeSize*/,
                                      bool /*isReuseSource*/, Tiling& tiling) {
  tiling = ascsim::host_tiling::with_lengths<AscendC::tiling::LayerNormGradBetaTiling>(
      shape, ascsim::host_tiling::axis(shape, 3));
}

}  // namespace AscendC
