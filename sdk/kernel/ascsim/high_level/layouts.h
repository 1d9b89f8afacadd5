// Padding rows, and changing the order of axes.
#pragma once

#include "ascsim/abi/high_level_data.h"
#include "ascsim/ascendc/layout.h"
#include "ascsim/high_level/arguments.h"
#include "ascsim/high_level/configs.h"
#include "ascsim/high_level/tiling_structs.h"
#include "ascsim/type_sets.h"

namespace AscendC {

struct PadParams {
  constexpr PadParams() = default;
  constexpr PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  constexpr UnPadParams() = default;
  constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0;  // the chips ignore it
  uint16_t rightPad = 0;
};

template <class From, class To>
struct TransDataParams {
  From srcLayout;
  To dstLayout;
};

#define ASCSIM_TENSORS const LocalTensor<T>&dst, const LocalTensor<T>&src
#define ASCSIM_WORK ascsim::high_level::Work

template <class T>
ASCSIM_API void Pad(ASCSIM_TENSORS, const PadParams& pad, ASCSIM_WORK work, const PadTiling& tiling) {
  ASCSIM_TAKES("Pad", T, if_extended(kNumbers16And32 - kBfloat16))
  using ascsim::high_level::arg;
  ascsim::abi::pad_rows(arg(dst), arg(src), work, {tiling.srcHeight, tiling.srcOriWidth, tiling.srcWidth}, pad.leftPad,
                        pad.rightPad, ascsim::abi::bits_from(static_cast<T>(pad.padValue)));
}
template <class T>
ASCSIM_API void Pad(ASCSIM_TENSORS, const PadParams& pad, const PadTiling& tiling) {
  Pad(dst, src, pad, ASCSIM_WORK(), tiling);
}

template <class T>
ASCSIM_API void UnPad(ASCSIM_TENSORS, const UnPadParams& pad, const UnPadTiling& tiling) {
  ASCSIM_TAKES("UnPad", T, if_extended(kNumbers16And32 - kBfloat16))
  using ascsim::high_level::arg;
  ascsim::abi::unpad_rows(arg(dst), arg(src), {tiling.srcHeight, tiling.srcWidth, tiling.srcWidth}, pad.rightPad);
}
template <class T>
ASCSIM_API void UnPad(ASCSIM_TENSORS, const UnPadParams& pad, const LocalTensor<uint8_t>& /*work*/,
                      const UnPadTiling& tiling) {
  UnPad(dst, src, pad, tiling);
}

#define ASCSIM_TRANSPOSE_API(Name)                                                                                \
  template <class T>                                                                                              \
  ASCSIM_API void Name(ASCSIM_TENSORS, ASCSIM_WORK work, TransposeType type, const ConfusionTransposeTiling& t) { \
    ASCSIM_TAKES(#Name, T, if_extended(kNumbers - kInts64))                                                       \
    using ascsim::high_level::arg;                                                                                \
    const uint32_t fields[] = {t.param0, t.param1, t.param2, t.param3, t.param4, t.param5, t.param6, t.param7};   \
    ascsim::abi::transpose_axes(arg(dst), arg(src), work, static_cast<uint8_t>(type), fields);                    \
  }                                                                                                               \
  template <class T>                                                                                              \
  ASCSIM_API void Name(ASCSIM_TENSORS, TransposeType type, const ConfusionTransposeTiling& tiling) {              \
    Name(dst, src, ASCSIM_WORK(), type, tiling);                                                                  \
  }

ASCSIM_TRANSPOSE_API(Transpose)
ASCSIM_TRANSPOSE_API(ConfusionTranspose)

template <const TransDataConfig& config, class T, class From, class To>
ASCSIM_API void TransData(ASCSIM_TENSORS, ASCSIM_WORK work, const TransDataParams<From, To>& layouts) {
  ASCSIM_TAKES("TransData", T, on_both(kInts16 | kOnlyHalf | kBfloat16))
  constexpr bool kFromPlain = config.srcFormat == DataFormat::NCDHW;
  constexpr DataFormat kBlocked = kFromPlain ? config.dstFormat : config.srcFormat;
  static_assert((kFromPlain || config.dstFormat == DataFormat::NCDHW) &&
                    (kBlocked == DataFormat::NDC1HWC0 || kBlocked == DataFormat::FRACTAL_Z_3D),
                "TransData converts between NCDHW, and NDC1HWC0 or FRACTAL_Z_3D");
  const auto convert = [&](const auto& plain) {
    const auto size = [](auto axis) { return static_cast<uint32_t>(axis); };
    ascsim::abi::convert_format(ascsim::high_level::arg(dst), ascsim::high_level::arg(src), work,
                                {size(Std::get<0>(plain)), size(Std::get<1>(plain)), size(Std::get<2>(plain)),
                                 size(Std::get<3>(plain)), size(Std::get<4>(plain))},
                                kBlocked == DataFormat::FRACTAL_Z_3D, kFromPlain);
  };
  if constexpr (kFromPlain) {
    convert(layouts.srcLayout.GetShape());
  } else {
    convert(layouts.dstLayout.GetShape());
  }
}
template <const TransDataConfig& config, class T, class From, class To>
ASCSIM_API void TransData(ASCSIM_TENSORS, const TransDataParams<From, To>& layouts) {
  TransData<config>(dst, src, ASCSIM_WORK(), layouts);
}

#undef ASCSIM_TENSORS
#undef ASCSIM_WORK
#undef ASCSIM_TRANSPOSE_API

}  // namespace AscendC
