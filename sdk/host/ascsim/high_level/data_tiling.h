// The scratch and the tiling of the calls that convert, rearrange or choose data. Of their tilings, only the fields
// that give the shape are filled in; the others plan the vendor's own instructions.
#pragma once

#include "ascsim/high_level/host_tiling.h"

namespace ascsim::host_tiling {

inline bool is_4_bit_float(ge::DataType type) { return type == ge::DT_FLOAT4_E2M1 || type == ge::DT_FLOAT4_E1M2; }

inline scratch::Sizes antiquant_sizes(const ge::Shape& src, const ge::Shape& scale, bool is_transposed,
                                      ge::DataType from, ge::DataType to) {
  if (is_4_bit_float(from)) return scratch::exactly(is_transposed ? 2 * scratch::round_up(count_of(scale), 32) : 0);
  if (to == ge::DT_FLOAT16) return {};
  return scratch::of_antiquantisation(rows_of(src, 1), count_of(scale), is_transposed);
}

// One source is a scalar.
inline scratch::Sizes select_sizes(const ge::Shape& src0, const ge::Shape& src1, const ge::Shape& mask,
                                   uint32_t mask_size, bool reuses_mask) {
  return scratch::of_byte_select(rows_of(count_of(src0) <= 1 ? src1 : src0, 1), last_axis(mask), mask_size,
                                 reuses_mask);
}

inline scratch::Sizes broadcast_sizes(const ge::Shape& src, const ge::Shape& dst, uint32_t size) {
  using scratch::kBlock, scratch::round_up;
  const uint32_t as_half = size == 1 ? 2 * (round_up(count_of(src), 16) + round_up(count_of(dst), 16)) : 0;
  if (count_of(src) == count_of(dst) || count_of(src) == 1) return scratch::exactly(size == 1 ? as_half + kBlock : 0);
  if (in_registers()) return {};
  if (axis(src, 1) != 1) return scratch::exactly(as_half + kBlock);
  const uint32_t lane = scratch::larger(size, 2);
  const uint32_t padded_row = axis(dst, 1) * lane % kBlock == 0 ? 0 : round_up(axis(dst, 1) * lane, kBlock);
  return {as_half + kBlock / lane * (kBlock + padded_row),
          as_half + round_up(axis(dst, 0), 8) * kBlock + axis(dst, 0) * padded_row};
}

}  // namespace ascsim::host_tiling

namespace AscendC {

#define ASCSIM_PLATFORM const platform_ascendc::PlatformAscendC&

#define ASCSIM_QUANT_API(Name)                                                               \
  inline void Get##Name##MaxMinTmpSize(const TensorShape& shape, uint32_t, ASCSIM_MAX_MIN) { \
    ASCSIM_ANSWER(of_quantisation(count_of(shape)));                                         \
  }                                                                                          \
  inline void Get##Name##TmpBufferFactorSize(ASCSIM_FACTORS) {                               \
    maxLiveNodeCount = 2;                                                                    \
    extraBuffer = 0;                                                                         \
  }

#define ASCSIM_DEQUANT_API(Name)                                                                                    \
  inline void Get##Name##MaxMinTmpSize(const TensorShape& shape, uint32_t, ASCSIM_MAX_MIN) {                        \
    ASCSIM_ANSWER(of_dequantisation(rows_of(shape, 4)));                                                            \
  }                                                                                                                 \
  inline void Get##Name##TmpBufferFactorSize(const TensorShape& shape, ASCSIM_FACTORS) {                            \
    maxLiveNodeCount = shape.GetDimNum() == 1 ? 2 : 1;                                                              \
    extraBuffer =                                                                                                   \
        ascsim::scratch::kFloatsPerBlock + ascsim::scratch::kFloatsPerRepeat + ascsim::host_tiling::axis(shape, 1); \
  }

ASCSIM_QUANT_API(AscendQuant)
ASCSIM_QUANT_API(Quantize)
ASCSIM_DEQUANT_API(AscendDequant)
ASCSIM_DEQUANT_API(Dequantize)

#define ASCSIM_ANTIQUANT \
  const TensorShape &src, const TensorShape &scale, bool isTranspose, TensorDataType from, TensorDataType to

inline void GetAscendAntiQuantMaxMinTmpSize(ASCSIM_ANTIQUANT, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(antiquant_sizes(src, scale, isTranspose, from, to));
}
inline uint32_t GetAscendAntiQuantMaxTmpSize(ASCSIM_ANTIQUANT) {
  return ascsim::host_tiling::antiquant_sizes(src, scale, isTranspose, from, to).most;
}
inline uint32_t GetAscendAntiQuantMinTmpSize(ASCSIM_ANTIQUANT) {
  return ascsim::host_tiling::antiquant_sizes(src, scale, isTranspose, from, to).least;
}
inline void GetAscendAntiQuantTmpBufferFactorSize(ASCSIM_ANTIQUANT, ASCSIM_FACTORS) {
  const bool by_lane = scale.GetShapeSize() == 1 && to != ge::DT_FLOAT16 && !ascsim::host_tiling::is_4_bit_float(from);
  maxLiveNodeCount = by_lane ? 1 : 0;
  extraBuffer = by_lane ? 0 : GetAscendAntiQuantMaxTmpSize(src, scale, isTranspose, from, to);
}
inline void GetAntiQuantizeMaxMinTmpSize(const TensorShape&, const TensorShape&, bool, TensorDataType, TensorDataType,
                                         ASCSIM_MAX_MIN) {
  maxValue = minValue = 0;
}
inline void GetAntiQuantizeTmpBufferFactorSize(const TensorShape&, const TensorShape&, TensorDataType, TensorDataType,
                                               ASCSIM_FACTORS) {
  maxLiveNodeCount = extraBuffer = 0;
}

#define ASCSIM_THREE_FORMS(Name, sizes, ...)                                  \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__, ASCSIM_MAX_MIN) {         \
    ascsim::host_tiling::answer(sizes, maxValue, minValue);                   \
  }                                                                           \
  inline uint32_t Get##Name##MaxTmpSize(__VA_ARGS__) { return (sizes).most; } \
  inline uint32_t Get##Name##MinTmpSize(__VA_ARGS__) { return (sizes).least; }

#define ASCSIM_SELECT_API(Name)                                                                           \
  ASCSIM_THREE_FORMS(Name, ascsim::host_tiling::select_sizes(src0, src1, mask, maskSize, isReuseMask),    \
                     const TensorShape& src0, const TensorShape& src1, uint32_t, const TensorShape& mask, \
                     uint32_t maskSize, bool isReuseMask)

ASCSIM_SELECT_API(Select)
ASCSIM_SELECT_API(SelectWithBytesMask)
ASCSIM_THREE_FORMS(DropOut, ascsim::scratch::of_drop_out(ascsim::host_tiling::count_of(shape)),
                   const TensorShape& shape, uint32_t, bool)

inline void GetBroadCastMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape& src, const TensorShape& dst,
                                      uint32_t typeSize, bool /*isReuseSource*/, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(broadcast_sizes(src, dst, typeSize));
}

// A record is a score and its index, in 8 bytes.
inline uint32_t GetSortTmpSize(ASCSIM_PLATFORM, uint32_t count, uint32_t /*typeSize*/) { return 8 * count; }
inline uint32_t GetConcatTmpSize(ASCSIM_PLATFORM, uint32_t /*count*/, uint32_t /*typeSize*/) { return 0; }

inline void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType type, TensorDataType indexType,
                                 bool isReuseSource, const SortConfig& config, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(config.type == SortType::MERGE_SORT
                    ? exactly(8 * count_of(shape))
                    : of_radix_sort(count_of(shape), size_of(type), size_of(indexType), config.hasSrcIndex,
                                    config.hasDstIndex, isReuseSource));
}

inline bool GetTopKMaxMinTmpSize(ASCSIM_PLATFORM, int32_t inner, int32_t outter, bool /*isReuseSource*/,
                                 bool isInitIndex, TopKMode mode, bool isLargest, uint32_t typeSize, ASCSIM_MAX_MIN) {
  const ascsim::scratch::Rows x{static_cast<uint32_t>(outter), static_cast<uint32_t>(inner), typeSize};
  ASCSIM_ANSWER(of_top_k(x, mode == TopKMode::TOPK_NSMALL, isInitIndex, isLargest, in_registers()));
  return true;
}

// Of RADIX_SELECT, which works on a copy whose bits rise with the rank.
inline bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool isReuseSource, bool isInitIndex,
                                 TopKMode mode, bool isLargest, TensorDataType type, const TopKConfig& config,
                                 ASCSIM_MAX_MIN) {
  const ascsim::scratch::Rows x{static_cast<uint32_t>(outter), static_cast<uint32_t>(inner),
                                ascsim::host_tiling::size_of(type)};
  const bool is_unsigned =
      type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 || type == ge::DT_UINT64;
  const bool copies = !isReuseSource && !(is_unsigned && isLargest);
  ASCSIM_ANSWER(exactly(of_radix_select(x, mode == TopKMode::TOPK_NSMALL, isInitIndex, copies) +
                        (config.sorted ? of_radix_sort(k, x.size, 4, true, true, false).most : 0)));
  return true;
}

// A Tiling is the struct that kernels read, or its class in optiling.
template <class Tiling>
bool TopKTilingFunc(ASCSIM_PLATFORM, int32_t inner, int32_t outter, int32_t k, uint32_t typeSize, bool isInitIndex,
                    TopKMode mode, bool isLargest, Tiling& tiling) {
  if (typeSize == 0) return false;
  using namespace ascsim::scratch;
  const Rows x{static_cast<uint32_t>(outter), static_cast<uint32_t>(inner), typeSize};
  AscendC::tiling::TopkTiling plain;
  plain.tmpLocalSize = static_cast<int32_t>(
      of_top_k(x, mode == TopKMode::TOPK_NSMALL, isInitIndex, isLargest, ascsim::host_tiling::in_registers()).most /
      typeSize);
  plain.allDataSize = inner * outter;
  plain.kAlignFourBytes = static_cast<int32_t>(round_up(k, 8));
  plain.kAlignTwoBytes = static_cast<int32_t>(round_up(k, 16));
  tiling = plain;
  return true;
}

inline void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_pad(rows_of(shape, typeSize)));
}
inline void GetUnPadMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape&, uint32_t, ASCSIM_MAX_MIN) {
  maxValue = minValue = 0;
}

template <class Tiling>
void PadTilingFunc(const TensorShape& shape, const TensorShape& original, uint32_t /*bytes*/, uint32_t /*typeSize*/,
                   Tiling& tiling) {
  using ascsim::host_tiling::axis;
  tiling = AscendC::tiling::PadTiling{axis(shape, 0), axis(shape, 1), axis(original, 1)};
}
template <class Tiling>
void UnPadTilingFunc(const TensorShape& shape, uint32_t /*bytes*/, uint32_t /*typeSize*/, Tiling& tiling) {
  tiling = AscendC::tiling::UnPadTiling{ascsim::host_tiling::axis(shape, 0), ascsim::host_tiling::axis(shape, 1)};
}

inline void GetTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t type, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_transpose(type, axis(shape, 2), typeSize));
}
inline void GetConfusionTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t type,
                                               ASCSIM_MAX_MIN) {
  GetTransposeMaxMinTmpSize(shape, typeSize, type, maxValue, minValue);
}

template <class Tiling>
void GetTransposeTilingInfo(const TensorShape& shape, uint32_t /*bytes*/, uint32_t typeSize, uint32_t type,
                            Tiling& tiling) {
  using ascsim::host_tiling::axis, ascsim::scratch::round_up;
  const auto kind = static_cast<TransposeType>(type);
  const uint32_t block = ascsim::scratch::kBlock / ascsim::host_tiling::rows_of(shape, typeSize).size;
  AscendC::tiling::ConfusionTransposeTiling plain{block, axis(shape, 0), axis(shape, 1), axis(shape, 3)};
  if (kind <= TransposeType::TRANSPOSE_NZ2NZ_0213) {
    plain.param3 = round_up(axis(shape, 3), 16);
    plain.param4 = round_up(axis(shape, 2), 16);
  } else if (kind <= TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N) {
    (kind == TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N ? plain.param7 : plain.param6) =
        round_up(axis(shape, 2), 16) / 16;
  } else if (shape.GetDimNum() == 3) {
    plain = {axis(shape, 0), axis(shape, 1), axis(shape, 2)};
  } else if (kind != TransposeType::TRANSPOSE_ND2ND_ONLY) {
    plain.param0 = 1;
  }
  tiling = plain;
}
template <class Tiling>
void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize, uint32_t type,
                                     Tiling& tiling) {
  GetTransposeTilingInfo(shape, bytes, typeSize, type, tiling);
}

inline bool GetTransDataMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape& src, const TensorShape& dst,
                                      TensorDataType /*type*/, const TransDataConfig& config, ASCSIM_MAX_MIN) {
  const bool from_plain = config.srcFormat == DataFormat::NCDHW;
  const bool is_fractal = (from_plain ? config.dstFormat : config.srcFormat) == DataFormat::FRACTAL_Z_3D;
  const TensorShape& plain = from_plain ? src : dst;
  if (plain.GetDimNum() != 5) return false;
  ASCSIM_ANSWER(of_format_conversion({axis(plain, 0), axis(plain, 1), axis(plain, 2), axis(plain, 3), axis(plain, 4)},
                                     is_fractal, from_plain));
  return true;
}

#undef ASCSIM_PLATFORM
#undef ASCSIM_QUANT_API
#undef ASCSIM_DEQUANT_API
#undef ASCSIM_ANTIQUANT
#undef ASCSIM_THREE_FORMS
#undef ASCSIM_SELECT_API

}  // namespace AscendC
