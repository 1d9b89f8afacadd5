// Fixpipe, DataCopy out of L0C, and their registers.
#pragma once

#include "ascsim/cube/demand.h"
#include "ascsim/cube/operands.h"
#include "ascsim/features.h"

// What follows quantisation in a copy of results. The vendor's pages allow only this.
enum unit_flag_t : uint8_t { UFMode0, UFMode2 = 2, UFMode3 };
enum QuantMode_post : uint8_t { NoConv };

// The device compiler's own. The numbers are those of abi::cube::Quantisation.
enum QuantMode_t : uint8_t {
  NoQuant,
  F322F16,
  VQF322HIF8_PRE,
  QF322HIF8_PRE,
  VQF322HIF8_PRE_HYBRID,
  QF322HIF8_PRE_HYBRID,
  VREQ8 = 8,
  REQ8,
  VDEQF16,
  DEQF16,
  VQF322FP8_PRE,
  QF322FP8_PRE,
  VQF322F32_PRE,
  QF322F32_PRE,
  F322BF16,
  VQF322B8_PRE = 23,
  QF322B8_PRE,
  VQF322F16_PRE = 31,
  QF322F16_PRE,
  VQF322BF16_PRE,
  QF322BF16_PRE,
  VQS322BF16_PRE,
  QS322BF16_PRE,
};

namespace AscendC {

using ::QuantMode_t;

}  // namespace AscendC

ASCSIM_FOR_RESULTS namespace AscendC {
  enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
  enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
  enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

  struct FixpipeConfig {
    constexpr FixpipeConfig(CO2Layout layout, bool to_ub = false, bool /*unread*/ = false)
        : format(layout), isToUB(to_ub) {}

    CO2Layout format;
    bool isToUB;
  };
  inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
  inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
  inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

  struct FixpipeParamsV220 {
    FixpipeParamsV220() {}
    FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride, bool relu)
        : nSize(columns), mSize(rows), srcStride(src_stride), dstStride(dst_stride), reluEn(relu) {}
    FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride, bool relu,
                      QuantMode_t mode, int64_t scale, uint16_t matrices, uint16_t src_matrix_stride,
                      uint16_t dst_matrix_stride, uint8_t unit_flag, bool splits_channels = false)
        : nSize(columns),
          mSize(rows),
          srcStride(src_stride),
          dstStride(dst_stride),
          quantPre(mode),
          deqScalar(scale),
          ndNum(matrices),
          srcNdStride(src_matrix_stride),
          dstNdStride(dst_matrix_stride),
          reluEn(relu),
          unitFlag(unit_flag),
          isChannelSplit(splits_channels) {}

    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
    bool reluEn = false;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
  };
  using FixpipeParamsM300 = FixpipeParamsV220;
  using FixpipeParamsM310 = FixpipeParamsV220;

  struct Nz2NdParams {
    Nz2NdParams() {}
    Nz2NdParams(uint16_t matrices, uint16_t src_stride, uint32_t dst_stride)
        : ndNum(matrices), srcNdStride(src_stride), dstNdStride(dst_stride) {}
    Nz2NdParams(bool is_on, uint16_t matrices, uint16_t src_stride, uint16_t dst_stride, uint16_t columns)
        : ndNum(matrices), srcNdStride(src_stride), dstNdStride(dst_stride), nz2ndEn(is_on), originalNSize(columns) {}

    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;
    // These two serve the deprecated FixpipeParams of 910b.
    bool nz2ndEn = false;
    uint16_t originalNSize = 0;
  };

  struct Nz2DnParams {
    Nz2DnParams() {}
    Nz2DnParams(uint16_t matrices, uint16_t src_stride, uint32_t dst_stride, uint16_t row_stride)
        : dnNum(matrices), srcNzMatrixStride(src_stride), dstDnMatrixStride(dst_stride), srcNzC0Stride(row_stride) {}

    uint16_t dnNum = 1, srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;
  };

  template <CO2Layout format>
  struct TransformParams {
    using PARAMS = std::conditional_t<format == CO2Layout::NZ, uint8_t,
                                      std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
  };

  template <CO2Layout format = CO2Layout::ROW_MAJOR>
  struct FixpipeParamsArch3510 {
    FixpipeParamsArch3510() {}
    FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride)
        : nSize(columns), mSize(rows), srcStride(src_stride), dstStride(dst_stride) {}

    // The vendor's code for 950 reads none of these four.
    ReluMode preReluMode = ReluMode::NO_RELU;
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    uint64_t reluScalar = 0, vectorRelu = 0;
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    bool reluEn = false;
    uint8_t unitFlag = 0, dualDstCtl = 0;
    bool subBlockId = false;
    typename TransformParams<format>::PARAMS params{};
    bool isChannelSplit = false;
  };
  template <CO2Layout format = CO2Layout::ROW_MAJOR>
  struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
    using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
  };

  struct DataCopyCO12DstParams {
    DataCopyCO12DstParams() {}
    DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride, QuantMode_t mode,
                          uint8_t relu, bool splits_channels, bool to_nd)
        : nSize(columns),
          mSize(rows),
          dstStride(dst_stride),
          srcStride(src_stride),
          quantPre(mode),
          reluPre(relu),
          channelSplit(splits_channels),
          nz2ndEn(to_nd) {}

    uint8_t sid = 0;
    uint16_t nSize = 0, mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    uint8_t unitFlag = 0;
    uint8_t clipReluPre = 0, eltWiseOp = 0;  // read by neither chip
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;
  };

}  // namespace AscendC

ASCSIM_FOR_RESULTS namespace ascsim::cube {
  ASCSIM_INLINE uint64_t matrices_register(uint64_t count, uint64_t src_stride, uint64_t dst_stride) {
    return count | src_stride << 16 | dst_stride << 32;
  }

  template <class Params>
  ASCSIM_INLINE ResultCopy result_copy(AscendC::CO2Layout layout, const Params& p) {
    return {static_cast<Layout>(layout),           p.nSize,  p.mSize,    p.srcStride,     p.dstStride,
            static_cast<Quantisation>(p.quantPre), p.reluEn, p.unitFlag, p.isChannelSplit};
  }

  // On 950 the vendor's code hands these strides on as they are, so they have that chip's units.
  template <AscendC::CO2Layout layout>
  ASCSIM_INLINE void fixpipe_by(const AscendC::FixpipeParamsV220& p, const Ends& ends, const Operand* scales) {
    fixpipe(ends, result_copy(layout, p),
            {matrices_register(p.ndNum, p.srcNdStride, p.dstNdStride), 0, p.deqScalar, scales});
  }

  template <AscendC::CO2Layout layout>
  ASCSIM_INLINE void fixpipe_by(const AscendC::FixpipeParamsArch3510<layout>& p, Ends ends, const Operand* scales) {
    ResultCopy copy = result_copy(layout, p);
    ResultSettings settings{1, 0, p.deqScalar, scales};
    if constexpr (layout == AscendC::CO2Layout::ROW_MAJOR) {
      settings.matrices = matrices_register(p.params.ndNum, p.params.srcNdStride, p.params.dstNdStride);
    } else if constexpr (layout == AscendC::CO2Layout::COLUMN_MAJOR) {
      settings.matrices = matrices_register(p.params.dnNum, p.params.srcNzMatrixStride, p.params.dstDnMatrixStride);
      settings.row_stride = p.params.srcNzC0Stride;
    }
    copy.halves = p.dualDstCtl;
    ends.dst.sub_block = p.subBlockId;
    fixpipe(ends, copy, settings);
  }

}  // namespace ascsim::cube

ASCSIM_FOR_RESULTS namespace AscendC {
#define ASCSIM_FIXPIPE_API(Dst, Params)                                                                \
  template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>                             \
  ASCSIM_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const Params& params) {        \
    ascsim::cube::fixpipe_by<config.format>(params, ascsim::cube::ends("Fixpipe", dst, src), nullptr); \
  }                                                                                                    \
  template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t>         \
  ASCSIM_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales,  \
                          const Params& params) {                                                      \
    static_assert(std::is_same_v<PrimT<S>, uint64_t>, "the scales of Fixpipe are uint64_t");           \
    const ascsim::cube::Operand in_l1 = ascsim::cube::operand(scales);                                 \
    ascsim::cube::fixpipe_by<config.format>(params, ascsim::cube::ends("Fixpipe", dst, src), &in_l1);  \
  }
  ASCSIM_FIXPIPE_API(GlobalTensor, FixpipeParamsV220)
  ASCSIM_FIXPIPE_API(LocalTensor, FixpipeParamsV220)
#if ASCSIM_HAS_EXTENDED_CUBE_API(ASCSIM_ARCH)
  ASCSIM_FIXPIPE_API(GlobalTensor, FixpipeParamsArch3510<config.format>)
  ASCSIM_FIXPIPE_API(LocalTensor, FixpipeParamsArch3510<config.format>)
#endif
#undef ASCSIM_FIXPIPE_API

#define ASCSIM_RESULT_COPY_API(Dst)                                                                                   \
  template <class T, class U>                                                                                         \
  ASCSIM_API void DataCopy(const Dst<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& p) {            \
    namespace cube = ascsim::cube;                                                                                    \
    cube::copy_result(cube::ends("DataCopy", dst, src),                                                               \
                      {p.nz2ndEn ? cube::Layout::Nd : cube::Layout::Nz, p.nSize, p.mSize, p.srcStride, p.dstStride,   \
                       static_cast<cube::Quantisation>(p.quantPre), p.reluPre, p.unitFlag, p.channelSplit, 0, true}); \
  }
  ASCSIM_RESULT_COPY_API(GlobalTensor)
  ASCSIM_RESULT_COPY_API(LocalTensor)
#undef ASCSIM_RESULT_COPY_API

  ASCSIM_API void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t src_stride, uint32_t dst_stride) {
    ascsim::cube::set_register("SetFixpipeNz2ndFlag", ascsim::cube::Register::ResultMatrices,
                               ascsim::cube::matrices_register(matrices, src_stride, dst_stride));
  }
  ASCSIM_API void SetFixpipePreQuantFlag(uint64_t scale) {
    ascsim::cube::set_register("SetFixpipePreQuantFlag", ascsim::cube::Register::ResultScale, scale);
  }

  // A kernel that only wants the unit flags cleared may pass any tensor.
  template <class T, bool setRelu = false>
  ASCSIM_API void SetFixPipeConfig(const LocalTensor<T>& scales, bool clears_unit_flags = false) {
    namespace cube = ascsim::cube;
    const cube::Operand given = cube::operand(scales);
    cube::set_register("SetFixPipeConfig", cube::Register::ScaleAddress,
                       !setRelu && given.location == cube::Location::FB ? given.at.address : 0);
    if (clears_unit_flags) cube::clear_unit_flags("SetFixPipeConfig");
  }
  template <class T>
  ASCSIM_API void SetFixPipeConfig(const LocalTensor<T>& /*relu*/, const LocalTensor<T>& scales,
                                   bool clears_unit_flags = false) {
    SetFixPipeConfig(scales, clears_unit_flags);
  }

}  // namespace AscendC
