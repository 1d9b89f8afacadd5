// DataCopy, DataCopyPad, their modes, and the fills of GM.
#pragma once

#include "ascsim/abi/copies.h"
#include "ascsim/ascendc/copy_params.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/cube/operands.h"
#include "ascsim/type_sets.h"

namespace ascsim {

template <class T>
ASCSIM_INLINE abi::CopyEnds copy_ends(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src) {
  return {abi::CopyPath::GmToUb, dst.ref(), src.copy_end(), sizeof(AscendC::PrimT<T>)};
}
template <class T>
ASCSIM_INLINE abi::CopyEnds copy_ends(const AscendC::GlobalTensor<T>& dst, const AscendC::LocalTensor<T>& src) {
  return {abi::CopyPath::UbToGm, dst.copy_end(), src.ref(), sizeof(AscendC::PrimT<T>)};
}
template <class T>
ASCSIM_INLINE abi::CopyEnds copy_ends(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src) {
  return {abi::CopyPath::UbToUb, dst.ref(), src.ref(), sizeof(AscendC::PrimT<T>)};
}

template <class Params>
ASCSIM_INLINE abi::BurstShape burst_shape(const Params& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

template <class Params>
ASCSIM_INLINE abi::CopyPadding copy_padding(AscendC::PaddingMode mode, const Params& params) {
  return {mode == AscendC::PaddingMode::Compact, params.isPad, params.leftPadding, params.rightPadding,
          abi::bits_from(params.paddingValue)};
}

ASCSIM_INLINE constexpr abi::CopyPath copy_path(AscendC::DataCopyMVType type) {
  return type == AscendC::DataCopyMVType::UB_TO_OUT ? abi::CopyPath::UbToGm : abi::CopyPath::GmToUb;
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_DATA_COPY_API(Dst, Src)                                                                       \
  template <class T>                                                                                         \
  ASCSIM_API void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count) {                           \
    if (ascsim::cube::holds(dst) || ascsim::cube::holds(src)) {                                              \
      return ascsim::cube::copy_bytes(ascsim::cube::ends("DataCopy", dst, src), ascsim::bytes_in<T>(count)); \
    }                                                                                                        \
    ascsim::abi::copy_count(ascsim::copy_ends(dst, src), count, ascsim::bytes_in<T>(count));                 \
  }                                                                                                          \
  template <class T>                                                                                         \
  ASCSIM_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params) {             \
    if (ascsim::cube::holds(dst) || ascsim::cube::holds(src)) {                                              \
      return ascsim::cube::copy(ascsim::cube::ends("DataCopy", dst, src), ascsim::burst_shape(params));      \
    }                                                                                                        \
    ascsim::abi::copy_blocks(ascsim::copy_ends(dst, src), ascsim::burst_shape(params));                      \
  }                                                                                                          \
  template <class T>                                                                                         \
  ASCSIM_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params,               \
                           const DataCopyEnhancedParams& /*unread*/) {                                       \
    DataCopy(dst, src, params);                                                                              \
  }

ASCSIM_DATA_COPY_API(LocalTensor, GlobalTensor)
ASCSIM_DATA_COPY_API(GlobalTensor, LocalTensor)
ASCSIM_DATA_COPY_API(LocalTensor, LocalTensor)
#undef ASCSIM_DATA_COPY_API

// Older chips convert between L0C and UB in this way. Ours have no such path, which the copy reports.
template <class T, class U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
                         const DataCopyEnhancedParams& /*unread*/) {
  if (!ascsim::cube::holds(dst) && !ascsim::cube::holds(src))
    ascsim::abi::unsupported("a copy within UB that converts");
  ascsim::cube::copy(ascsim::cube::ends("DataCopy", dst, src), ascsim::burst_shape(params));
}

#define ASCSIM_DATA_COPY_PAD_API(Params, PadParams)                                                                   \
  template <class T, PaddingMode mode = PaddingMode::Normal>                                                          \
  ASCSIM_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,            \
                              const PadParams& padding) {                                                             \
    if (ascsim::cube::holds(dst)) {                                                                                   \
      return ascsim::cube::copy_padded(ascsim::cube::ends("DataCopyPad", dst, src), ascsim::burst_shape(params),      \
                                       ascsim::copy_padding(mode, padding));                                          \
    }                                                                                                                 \
    ascsim::abi::copy_padded(ascsim::copy_ends(dst, src), ascsim::burst_shape(params),                                \
                             ascsim::copy_padding(mode, padding));                                                    \
  }                                                                                                                   \
  template <class T, PaddingMode mode = PaddingMode::Normal>                                                          \
  ASCSIM_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {          \
    if (ascsim::cube::holds(src)) {                                                                                   \
      return ascsim::cube::copy_padded(ascsim::cube::ends("DataCopyPad", dst, src), ascsim::burst_shape(params), {}); \
    }                                                                                                                 \
    ascsim::abi::copy_padded(ascsim::copy_ends(dst, src), ascsim::burst_shape(params),                                \
                             {mode == PaddingMode::Compact});                                                         \
  }

ASCSIM_DATA_COPY_PAD_API(DataCopyParams, DataCopyPadParams)
ASCSIM_DATA_COPY_PAD_API(DataCopyExtParams, DataCopyPadExtParams<T>)
#undef ASCSIM_DATA_COPY_PAD_API

template <class T, TPosition position = TPosition::MAX>
ASCSIM_API void SetPadValue(T value) {
  ascsim::abi::set_pad_value(ascsim::abi::bits_from(value));
}

ASCSIM_API void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType type) {
  ascsim::abi::set_copy_loops("SetLoopModePara", ascsim::copy_path(type),
                              {loops.loop1Size, loops.loop1SrcStride, loops.loop1DstStride},
                              {loops.loop2Size, loops.loop2SrcStride, loops.loop2DstStride});
}

ASCSIM_API void ResetLoopModePara(DataCopyMVType type) {
  ascsim::abi::set_copy_loops("ResetLoopModePara", ascsim::copy_path(type), {}, {});
}

template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const MultiCopyParams<T, dim>& params) {
  ASCSIM_RULE(sizeof(T) < 8 || !config.isNearestValueMode, "64-bit elements cannot be padded with the nearest")
  ASCSIM_RULE((config.loopLpSize <= 255 || config.loopLpSize == NdDmaConfig::unsetPad) &&
                  (config.loopRpSize <= 255 || config.loopRpSize == NdDmaConfig::unsetPad),
              "a padding is at most 255 elements")
  const auto& loops = params.loopInfo;
  ascsim::abi::CopyBox box{{}, dim, config.isNearestValueMode, ascsim::abi::bits_from(params.constantValue)};
  for (uint8_t i = 0; i < dim; ++i) {
    box.dimensions[i] = {
        loops.loopSrcStride[i], loops.loopDstStride[i], loops.loopSize[i],
        static_cast<uint8_t>(config.loopLpSize == NdDmaConfig::unsetPad ? loops.loopLpSize[i] : config.loopLpSize),
        static_cast<uint8_t>(config.loopRpSize == NdDmaConfig::unsetPad ? loops.loopRpSize[i] : config.loopRpSize)};
  }
  ascsim::abi::copy_box(ascsim::copy_ends(dst, src), box);
}

ASCSIM_API void NdDmaDci() { ascsim::abi::invalidate_box_cache(); }

template <class T>
ASCSIM_API void InitOutput(GlobalTensor<T> dst, uint32_t count, T value = T{}) {
  ascsim::abi::fill_global(ascsim::abi::GmFill::InitOutput, dst.address(), count, sizeof(PrimT<T>),
                           ascsim::abi::bits_from(value));
}

template <class T>
ASCSIM_API void InitGlobalMemory(GlobalTensor<T>& dst, uint64_t count, T value) {
  ascsim::abi::fill_global(ascsim::abi::GmFill::InitGlobalMemory, dst.address(), count, sizeof(PrimT<T>),
                           ascsim::abi::bits_from(value));
}

template <class T>
ASCSIM_API void Fill(GlobalTensor<T>& dst, uint64_t count, T value) {
  ascsim::abi::fill_global(ascsim::abi::GmFill::Fill, dst.address(), count, sizeof(PrimT<T>),
                           ascsim::abi::bits_from(value));
}

ASCSIM_API void InitSocState() { ascsim::abi::init_soc_state(); }

}  // namespace AscendC
