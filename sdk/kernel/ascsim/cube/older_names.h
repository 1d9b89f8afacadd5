// Deprecated forms, and names of the vendor's own implementation, that shipped cube kernels call.
#pragma once

#include "ascsim/built_ins/forms.h"
#include "ascsim/cube/copies.h"
#include "ascsim/cube/loads.h"
#include "ascsim/cube/products.h"
#include "ascsim/cube/results.h"

ASCSIM_ON_DEMAND(SizeOfBits)
namespace AscendC {

template <class T>
struct SizeOfBits {
  static constexpr uint32_t value = ascsim::kElementBits<T>;
};

}  // namespace AscendC

ASCSIM_ON_DEMAND(Load3DSetFMatrixCal)
ASCSIM_ON_DEMAND(Load3DSetFMatrixBCal)
ASCSIM_ON_DEMAND(Load3DSetPaddingCal)
namespace AscendC {

ASCSIM_API void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t padding[4]) {
  SetFmatrix(height, width, padding, FmatrixMode::FMATRIX_LEFT);
}
ASCSIM_API void Load3DSetFMatrixBCal(uint16_t height, uint16_t width, const uint8_t padding[4]) {
  SetFmatrix(height, width, padding, FmatrixMode::FMATRIX_RIGHT);
}
template <class T>
ASCSIM_API void Load3DSetPaddingCal(T value) {
  SetLoadDataPaddingValue(value);
}

}  // namespace AscendC

ASCSIM_ON_DEMAND(LoadDataImpl)
ASCSIM_ON_DEMAND(MmadImpl)
namespace AscendC {

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U>
ASCSIM_API void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                             const LoadData3DParamsV2<U>& params) {
  LoadData<T, config>(dst, src, params);
}
template <class T, class Src, class Params>
ASCSIM_API void LoadDataImpl(const LocalTensor<T>& dst, const Src& src, const Params& params) {
  LoadData(dst, src, params);
}
template <class... Arguments>
ASCSIM_API void MmadImpl(const Arguments&... arguments) {
  Mmad(arguments...);
}

}  // namespace AscendC

ASCSIM_ON_DEMAND(DataCopyUB2L1Impl)
ASCSIM_ON_DEMAND(CopyCbufToUbuf)
namespace AscendC {

template <class T>
ASCSIM_API void DataCopyUB2L1Impl(T* dst, T* src, const DataCopyParams& params) {
  namespace cube = ascsim::cube;
  cube::copy({"DataCopyUB2L1Impl", cube::operand(cube::Location::L1, dst), cube::operand(cube::Location::UB, src)},
             ascsim::burst_shape(params));
}
template <class T, uint8_t subBlockId = 0>
ASCSIM_API void CopyCbufToUbuf(T* dst, T* src, uint16_t bursts, uint16_t length, uint16_t src_gap, uint16_t dst_gap) {
  namespace cube = ascsim::cube;
  cube::Ends ends{"CopyCbufToUbuf", cube::operand(cube::Location::UB, dst), cube::operand(cube::Location::L1, src)};
  ends.dst.sub_block = subBlockId;
  cube::copy(ends, {bursts, length, src_gap, dst_gap});
}

}  // namespace AscendC

#if !ASCSIM_HAS_EXTENDED_CUBE_API(ASCSIM_ARCH)
ASCSIM_ON_DEMAND(FixpipeParams)
ASCSIM_ON_DEMAND(QuantParams)
namespace AscendC {

struct QuantParams {
  QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0) : quantPre(mode), deqScalar(scale) {}

  QuantMode_t quantPre;
  uint64_t deqScalar;
};

// It counts strips of 16 columns, their length in 32 bytes, and the gaps between them.
template <class Src = int32_t>
struct FixpipeParams {
  FixpipeParams(uint16_t strips = 1, uint16_t length = 1, uint16_t src_gap = 0, uint32_t dst_gap = 0)
      : cburstNum(strips), burstLen(length), dstStride(dst_gap), srcStride(src_gap) {}

  ASCSIM_INLINE FixpipeParamsV220 as_v220(uint32_t dst_bytes) const {
    const bool to_nd = nz2ndParams.nz2ndEn;
    const uint16_t rows = burstLen / 2;
    return FixpipeParamsV220(
        to_nd ? nz2ndParams.originalNSize : cburstNum * 16, rows, srcStride * 16 + (rows + 15) / 16 * 16,
        to_nd ? dstStride : dstStride + burstLen * dst_bytes / 4, reluEn, quantParams.quantPre, quantParams.deqScalar,
        nz2ndParams.ndNum, nz2ndParams.srcNdStride, nz2ndParams.dstNdStride, unitFlag);
  }

  uint16_t cburstNum, burstLen;
  uint32_t dstStride;
  uint16_t srcStride;
  QuantParams quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

template <class T, class U, template <class> class Dst, class V>
ASCSIM_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParams<V>& params) {
  const FixpipeParamsV220 newer = params.as_v220(sizeof(PrimT<T>));
  params.nz2ndParams.nz2ndEn ? Fixpipe<T, U, CFG_ROW_MAJOR>(dst, src, newer) : Fixpipe<T, U, CFG_NZ>(dst, src, newer);
}
template <class T, class U, template <class> class Dst, class V>
ASCSIM_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& scales,
                        const FixpipeParams<V>& params) {
  const FixpipeParamsV220 newer = params.as_v220(sizeof(PrimT<T>));
  params.nz2ndParams.nz2ndEn ? Fixpipe<T, U, CFG_ROW_MAJOR>(dst, src, scales, newer)
                             : Fixpipe<T, U, CFG_NZ>(dst, src, scales, newer);
}

}  // namespace AscendC
#endif
