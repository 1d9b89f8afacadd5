// The parameter structs of the loads into L1, L0A and L0B.
#pragma once

#include "ascsim/ascendc/copy_params.h"
#include "ascsim/cube/demand.h"

namespace ascsim::cube {

// What the vendor keeps in 16 bits on 910b.
template <class Wide>
using Widened = std::conditional_t<ASCSIM_HAS_EXTENDED_CUBE_API(ASCSIM_ARCH), Wide, uint16_t>;

}  // namespace ascsim::cube

namespace AscendC {

struct Nd2NzParams {
  Nd2NzParams() {}
  Nd2NzParams(uint16_t matrices, uint16_t rows, ascsim::cube::Widened<uint32_t> columns,
              ascsim::cube::Widened<uint64_t> src_matrix_stride, ascsim::cube::Widened<uint64_t> src_stride,
              uint16_t block_stride, uint16_t row_stride, ascsim::cube::Widened<uint32_t> dst_matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix_stride),
        srcDValue(src_stride),
        dstNzC0Stride(block_stride),
        dstNzNStride(row_stride),
        dstNzMatrixStride(dst_matrix_stride) {}

  uint16_t ndNum = 0, nValue = 0;
  ascsim::cube::Widened<uint32_t> dValue = 0;
  ascsim::cube::Widened<uint64_t> srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  ascsim::cube::Widened<uint32_t> dstNzMatrixStride = 0;
};

struct Dn2NzParams {
  Dn2NzParams() {}
  Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t src_matrix_stride, uint64_t src_stride,
              uint16_t block_stride, uint16_t row_stride, uint32_t dst_matrix_stride)
      : dnNum(matrices),
        nValue(rows),
        dValue(columns),
        srcDnMatrixStride(src_matrix_stride),
        srcDValue(src_stride),
        dstNzC0Stride(block_stride),
        dstNzNStride(row_stride),
        dstNzMatrixStride(dst_matrix_stride) {}

  uint16_t dnNum = 0, nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() {}
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t src_matrix_stride, uint16_t src_stride,
                  uint16_t dst_stride, uint16_t dst_matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix_stride),
        srcNStride(src_stride),
        dstDStride(dst_stride),
        dstNdMatrixStride(dst_matrix_stride) {}

  uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0,
           dstNdMatrixStride = 1;
};

template <class T>
struct InitConstValueParams {
  InitConstValueParams() {}
  InitConstValueParams(uint16_t count, T value) : repeatTimes(count), initValue(value) {}
  InitConstValueParams(uint16_t count, uint16_t length, uint16_t gap, T value)
      : repeatTimes(count), blockNum(length), dstGap(gap), initValue(value) {}

  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue{};
};

}  // namespace AscendC

ASCSIM_FOR_LOADS namespace AscendC {
  struct LoadData2DParams {
    LoadData2DParams() {}
    LoadData2DParams(uint16_t first, uint8_t count, uint16_t src_stride, uint8_t unused, uint16_t dst_gap,
                     bool transposes, uint8_t descends)
        : startIndex(first),
          dstGap(dst_gap),
          srcStride(src_stride),
          ifTranspose(transposes),
          repeatTimes(count),
          sid(unused),
          addrMode(descends) {}

    uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
    bool ifTranspose = false;
    uint8_t repeatTimes = 0, sid = 0, addrMode = 0;
  };
  using LoadData2dParams = LoadData2DParams;

  struct LoadData2DParamsV2 {
    LoadData2DParamsV2() {}
    LoadData2DParamsV2(uint32_t m_first, uint32_t k_first, uint16_t m_count, uint16_t k_count, int32_t src_stride,
                       uint16_t dst_stride, bool transposes, uint8_t unused)
        : mStartPosition(m_first),
          kStartPosition(k_first),
          mStep(m_count),
          kStep(k_count),
          srcStride(src_stride),
          dstStride(dst_stride),
          ifTranspose(transposes),
          sid(unused) {}

    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
  };

  struct LoadData2DMxParams {
    LoadData2DMxParams() {}
    LoadData2DMxParams(uint16_t x_first, uint16_t y_first, uint8_t x_count, uint8_t y_count, uint16_t src_stride,
                       uint16_t dst_stride)
        : xStartPosition(x_first),
          yStartPosition(y_first),
          xStep(x_count),
          yStep(y_count),
          srcStride(src_stride),
          dstStride(dst_stride) {}

    uint16_t xStartPosition = 0, yStartPosition = 0;
    uint8_t xStep = 0, yStep = 0;
    uint16_t srcStride = 0, dstStride = 0;
  };

  struct LoadData2dTransposeParams {
    LoadData2dTransposeParams() {}
    LoadData2dTransposeParams(uint16_t first, uint8_t count, uint16_t src_stride, uint16_t dst_gap,
                              uint16_t dst_fractal_gap, uint8_t descends = 0)
        : startIndex(first),
          repeatTimes(count),
          srcStride(src_stride),
          dstGap(dst_gap),
          dstFracGap(dst_fractal_gap),
          addrMode(descends) {}

    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t addrMode = 0;
  };

  struct LoadData2dTransposeParamsV2 {
    LoadData2dTransposeParamsV2() {}
    LoadData2dTransposeParamsV2(uint16_t first, uint8_t count, uint16_t src_stride, uint16_t dst_gap,
                                uint16_t dst_fractal_gap, uint16_t src_fractal_gap, uint8_t descends = 0)
        : startIndex(first),
          repeatTimes(count),
          srcStride(src_stride),
          dstGap(dst_gap),
          dstFracGap(dst_fractal_gap),
          srcFracGap(src_fractal_gap),
          addrMode(descends) {}

    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
    uint8_t addrMode = 0;
  };

  // Neither chip has this form.
  template <class T>
  struct LoadData3DParamsV1 {
    LoadData3DParamsV1() {}
    template <class... Rest>
    LoadData3DParamsV1(const uint8_t* /*padding*/, Rest... /*rest*/) {}

    uint8_t padList[4] = {}, strideW = 0, strideH = 0, filterW = 0, filterH = 0, dilationFilterW = 0,
            dilationFilterH = 0, jumpStride = 0, repeatMode = 0, repeatTime = 0, cSize = 0, fetchFilterW = 0,
            fetchFilterH = 0;
    ascsim::PadValue<T> padValue{};
    uint16_t l1H = 0, l1W = 0, c1Index = 0;
    int16_t leftTopW = 0, leftTopH = 0;
  };

  template <class T>
  struct LoadData3DParamsV2 {
    LoadData3DParamsV2() {}
    LoadData3DParamsV2(const uint8_t padding[4], uint16_t height, uint16_t width, uint16_t channels, uint16_t k_count,
                       uint16_t m_count, uint16_t k_first, uint16_t m_first, uint8_t stride_w, uint8_t stride_h,
                       uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool transposes,
                       bool small_k, ascsim::PadValue<T> value, bool wide_filter = false, bool tall_filter = false,
                       bool of_right_image = false)
        : padList{padding[0], padding[1], padding[2], padding[3]},
          l1H(height),
          l1W(width),
          channelSize(channels),
          kExtension(k_count),
          mExtension(m_count),
          kStartPt(k_first),
          mStartPt(m_first),
          strideW(stride_w),
          strideH(stride_h),
          filterW(filter_w),
          filterH(filter_h),
          dilationFilterW(dilation_w),
          dilationFilterH(dilation_h),
          enTranspose(transposes),
          enSmallK(small_k),
          padValue(value),
          filterSizeW(wide_filter),
          filterSizeH(tall_filter),
          fMatrixCtrl(of_right_image) {}

    uint8_t padList[4] = {};
    uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    ascsim::PadValue<T> padValue{};
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  };

  struct LoadData3DParamsV2Pro {
    LoadData3DParamsV2Pro() {}
    LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool small_k, bool wide_filter, bool tall_filter,
                          bool of_right_image, uint64_t window, uint64_t filter)
        : channelSize(channels),
          enTranspose(transposes),
          enSmallK(small_k),
          filterSizeW(wide_filter),
          filterSizeH(tall_filter),
          fMatrixCtrl(of_right_image),
          extConfig(window),
          filterConfig(filter) {}

    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0, filterConfig = 0x010101010101;
  };

  struct IsResetLoad3dConfig {
    constexpr IsResetLoad3dConfig(bool sets_image, bool sets_padding)
        : isSetFMatrix(sets_image), isSetPadding(sets_padding) {}

    bool isSetFMatrix, isSetPadding;
  };
  inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG{true, true};

  enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

  struct LoadDataRepeatParam {
    LoadDataRepeatParam() {}
    LoadDataRepeatParam(uint16_t stride, uint8_t count, uint8_t along_k, uint16_t dst_stride = 0)
        : repeatStride(stride), repeatTime(count), repeatMode(along_k), dstStride(dst_stride) {}

    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0, reserved = 0;
    uint16_t dstStride = 0;
  };
  struct LoadDataRepeatParamWithStride : LoadDataRepeatParam {
    using LoadDataRepeatParam::LoadDataRepeatParam;
  };

}  // namespace AscendC
