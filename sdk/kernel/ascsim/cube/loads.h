// LoadData in all its forms, and the registers of image to column.
#pragma once

#include "ascsim/cube/demand.h"
#include "ascsim/cube/load_params.h"
#include "ascsim/cube/operands.h"

ASCSIM_FOR_LOADS namespace ascsim::cube {
  ASCSIM_INLINE Window window_of(const AscendC::LoadData2DParamsV2& p) {
    return {p.mStartPosition, p.kStartPosition, p.mStep, p.kStep, p.srcStride, p.dstStride, p.ifTranspose};
  }

  ASCSIM_INLINE uint64_t image_register(uint64_t height, uint64_t width, const uint8_t* padding) {
    return width | height << 16 | uint64_t{padding[0]} << 32 | uint64_t{padding[1]} << 40 | uint64_t{padding[2]} << 48 |
           uint64_t{padding[3]} << 56;
  }

  ASCSIM_INLINE uint64_t repeat_register(const AscendC::LoadDataRepeatParam& p) {
    return p.repeatStride | uint64_t{p.repeatTime} << 16 | uint64_t{p.repeatMode} << 24 | uint64_t{p.dstStride} << 32;
  }

  template <class T>
  ASCSIM_INLINE ImageWindow window_of(const AscendC::LoadData3DParamsV2<T>& p, ImageWindow::Call call) {
    return {p.kExtension,
            p.mExtension,
            p.kStartPt,
            p.mStartPt,
            p.strideW,
            p.strideH,
            p.filterW + 256U * p.filterSizeW,
            p.filterH + 256U * p.filterSizeH,
            p.dilationFilterW,
            p.dilationFilterH,
            p.channelSize,
            p.enTranspose,
            p.fMatrixCtrl,
            call};
  }

  template <class T>
  ASCSIM_INLINE void set_and_load_image(const Ends& ends, const AscendC::LoadData3DParamsV2<T>& params,
                                        AscendC::IsResetLoad3dConfig config, ImageWindow::Call call) {
    if (config.isSetFMatrix) {
      set_register(ends.api, Register::LeftImage, image_register(params.l1H, params.l1W, params.padList));
    }
    if (config.isSetPadding) set_register(ends.api, Register::ImagePadding, abi::bits_from(params.padValue));
    load_image(ends, window_of(params, call));
  }

}  // namespace ascsim::cube

ASCSIM_FOR_LOADS namespace AscendC {
#define ASCSIM_LOAD_2D_API(Src)                                                                              \
  template <class T>                                                                                         \
  ASCSIM_API void LoadData(const LocalTensor<T>& dst, const Src<T>& src, const LoadData2DParams& p) {        \
    ascsim::cube::load_run(ascsim::cube::ends("LoadData", dst, src),                                         \
                           {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, p.ifTranspose,               \
                            p.addrMode != 0 && std::is_same_v<Src<T>, GlobalTensor<T>>});                    \
  }                                                                                                          \
  template <class T>                                                                                         \
  ASCSIM_API void LoadData(const LocalTensor<T>& dst, const Src<T>& src, const LoadData2DParamsV2& params) { \
    ascsim::cube::load_window(ascsim::cube::ends("LoadData", dst, src), ascsim::cube::window_of(params));    \
  }
  ASCSIM_LOAD_2D_API(LocalTensor)
  ASCSIM_LOAD_2D_API(GlobalTensor)
#undef ASCSIM_LOAD_2D_API

  template <class T, class U = T>
  ASCSIM_API void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
                           const LoadData2DParamsV2& params, const LoadData2DMxParams& p) {
    ascsim::cube::load_window(ascsim::cube::ends("LoadData", dst, src), ascsim::cube::window_of(params));
    ascsim::cube::load_scales(ascsim::cube::ends("LoadData", dst, scales),
                              {p.xStartPosition, p.yStartPosition, p.xStep, p.yStep, p.srcStride, p.dstStride});
  }

  // The vendor's code passes on no `addrMode` in these two.
  template <class T>
  ASCSIM_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                        const LoadData2dTransposeParams& p) {
    ascsim::cube::load_squares(ascsim::cube::ends("LoadDataWithTranspose", dst, src),
                               {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, p.dstFracGap});
  }
  // The parameter type is deduced, so that a braced list means the other form.
  template <class T, class Params, class = std::enable_if_t<std::is_same_v<Params, LoadData2dTransposeParamsV2>>>
  ASCSIM_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& p) {
    ascsim::cube::load_squares(ascsim::cube::ends("LoadDataWithTranspose", dst, src),
                               {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, p.dstFracGap, p.srcFracGap, true});
  }

  template <class T = int8_t, class U = uint8_t>
  ASCSIM_API void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& index,
                                     const LoadData2DParams& params) {
    static_assert(std::is_same_v<PrimT<T>, int8_t> && std::is_same_v<PrimT<U>, uint8_t>,
                  "LoadDataWithSparse takes int8_t, with an index of uint8_t");
    ascsim::cube::load_sparse(ascsim::cube::ends("LoadDataWithSparse", dst, src), ascsim::cube::operand(index),
                              params.startIndex, params.repeatTimes);
  }

#define ASCSIM_LOAD_3D_API(Name, kind)                                                                              \
  template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>        \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) { \
    static_assert(std::is_same_v<PrimT<T>, U>, "the parameters must have the tensors' element type");               \
    constexpr IsResetLoad3dConfig kConfig = config; /* clang 14 crashes on the address of a template's static */    \
    ascsim::cube::set_and_load_image(ascsim::cube::ends(#Name, dst, src), params, kConfig,                          \
                                     ascsim::cube::ImageWindow::Call::kind);                                        \
  }                                                                                                                 \
  template <const IsResetLoad3dConfig& config>                                                                      \
  ASCSIM_API void Name(const LocalTensor<bfloat16_t>& dst, const LocalTensor<bfloat16_t>& src,                      \
                       const LoadData3DParamsV2<bfloat16_t>& params) {                                              \
    Name<bfloat16_t, config>(dst, src, params);                                                                     \
  }
  ASCSIM_LOAD_3D_API(LoadData, LoadData)
  ASCSIM_LOAD_3D_API(LoadDataWithStride, WithStride)
#undef ASCSIM_LOAD_3D_API

  template <class T, const IsResetLoad3dConfig& = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U>
  ASCSIM_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData3DParamsV1<U>& /*params*/) {
    ascsim::cube::ImageWindow window{};
    window.call = ascsim::cube::ImageWindow::Call::FirstVersion;
    ascsim::cube::load_image(ascsim::cube::ends("LoadData", dst, src), window);
  }

  template <class T>
  ASCSIM_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& p) {
    const auto window = [&](int field) { return static_cast<uint32_t>(p.extConfig >> 16 * field & 0xFFFF); };
    const auto filter = [&](int field) { return static_cast<uint32_t>(p.filterConfig >> 8 * field & 0xFF); };
    ascsim::cube::load_image(
        ascsim::cube::ends("LoadData", dst, src),
        {window(0), window(1), window(2), window(3), filter(0), filter(1), filter(2) + 256 * p.filterSizeW,
         filter(3) + 256 * p.filterSizeH, filter(4), filter(5), p.channelSize, p.enTranspose, p.fMatrixCtrl});
  }

  ASCSIM_API void SetFmatrix(uint16_t height, uint16_t width, const uint8_t padding[4], FmatrixMode mode) {
    using ascsim::cube::Register;
    ascsim::cube::set_register("SetFmatrix",
                               mode == FmatrixMode::FMATRIX_LEFT ? Register::LeftImage : Register::RightImage,
                               ascsim::cube::image_register(height, width, padding));
  }
  template <class T>
  ASCSIM_API void SetLoadDataPaddingValue(T value) {
    ascsim::cube::set_register("SetLoadDataPaddingValue", ascsim::cube::Register::ImagePadding,
                               ascsim::abi::bits_from(value));
  }
  ASCSIM_API void SetLoadDataBoundary(uint32_t bytes) {
    ascsim::cube::set_register("SetLoadDataBoundary", ascsim::cube::Register::ImageBoundary, bytes);
  }
  ASCSIM_API void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
    ascsim::cube::set_register("SetLoadDataRepeat", ascsim::cube::Register::LoadDataRepeat,
                               ascsim::cube::repeat_register(params));
  }
  ASCSIM_API void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) {
    ascsim::cube::set_register("SetLoadDataRepeatWithStride", ascsim::cube::Register::ImageRepeat,
                               ascsim::cube::repeat_register(params));
  }

}  // namespace AscendC
