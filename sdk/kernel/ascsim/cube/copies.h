// The forms of DataCopy that change the layout or serve the cube unit, and its fills. Plain copies are in
// ascendc/data_copy.h.
#pragma once

#include "ascsim/ascendc/data_copy.h"
#include "ascsim/cube/load_params.h"

namespace ascsim::cube {

template <class T>
ASCSIM_INLINE ToNz to_nz_of(const AscendC::Nd2NzParams& p, bool small_c0) {
  constexpr int64_t kBytes = sizeof(AscendC::PrimT<T>);
  return {p.ndNum,
          p.nValue,
          p.dValue,
          static_cast<int64_t>(p.srcNdMatrixStride) * kBytes,
          static_cast<int64_t>(p.srcDValue) * kBytes,
          p.dstNzC0Stride,
          p.dstNzNStride,
          p.dstNzMatrixStride * kBytes,
          false,
          small_c0};
}

}  // namespace ascsim::cube

namespace AscendC {

template <class T, bool enableSmallC0 = false>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
  ascsim::cube::to_nz(ascsim::cube::ends("DataCopy", dst, src), ascsim::cube::to_nz_of<T>(params, enableSmallC0));
}
template <class T>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params) {
  ascsim::cube::to_nz(ascsim::cube::ends("DataCopy", dst, src), ascsim::cube::to_nz_of<T>(params, false));
}

// The parameter type is deduced, so that a braced list means Nd2NzParams.
template <class T, bool enableSmallC0 = false, class Params,
          class = std::enable_if_t<std::is_same_v<Params, Dn2NzParams>>>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& p) {
  constexpr int64_t kBytes = sizeof(PrimT<T>);
  ascsim::cube::to_nz(ascsim::cube::ends("DataCopy", dst, src),
                      {p.dnNum, p.nValue, p.dValue, static_cast<int64_t>(p.srcDnMatrixStride) * kBytes,
                       static_cast<int64_t>(p.srcDValue) * kBytes, p.dstNzC0Stride, p.dstNzNStride,
                       p.dstNzMatrixStride * kBytes, true, enableSmallC0});
}

template <class T>
ASCSIM_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& p) {
  ascsim::cube::to_nd(ascsim::cube::ends("DataCopy", dst, src), {p.ndNum, p.nValue, p.dValue, p.srcNdMatrixStride,
                                                                 p.srcNStride, p.dstDStride, p.dstNdMatrixStride});
}

// A bias may be widened on its way into BT.
template <class T, class U>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params) {
  if constexpr (std::is_same_v<T, U>) {
    void (*const plain)(const LocalTensor<T>&, const LocalTensor<T>&, const DataCopyParams&) = DataCopy;
    plain(dst, src, params);
  } else {
    ascsim::cube::copy(ascsim::cube::ends("DataCopy", dst, src), ascsim::burst_shape(params));
  }
}

template <class T, uint8_t subBlockId = 0>
ASCSIM_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  static_assert(subBlockId < 2, "a cube core has two vector cores");
  ascsim::cube::Ends ends = ascsim::cube::ends("DataCopyL1ToUB", dst, src);
  ends.dst.sub_block = subBlockId;
  ascsim::cube::copy(ends, ascsim::burst_shape(params));
}
template <class T, uint8_t subBlockId = 0>
ASCSIM_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  static_assert(subBlockId < 2, "a cube core has two vector cores");
  ascsim::cube::Ends ends = ascsim::cube::ends("DataCopyL1ToUB", dst, src);
  ends.dst.sub_block = subBlockId;
  ascsim::cube::copy_bytes(ends, ascsim::bytes_in<T>(count));
}

#define ASCSIM_FILL_API(Name)                                                                       \
  template <class T, class U = PrimT<T>>                                                            \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const InitConstValueParams<U>& p) {               \
    static_assert(std::is_same_v<PrimT<T>, U>, "the value must have the tensor's element type");    \
    ascsim::cube::fill(#Name, ascsim::cube::operand(dst),                                           \
                       {p.repeatTimes, p.blockNum, p.dstGap, ascsim::abi::bits_from(p.initValue)}); \
  }
ASCSIM_FILL_API(Fill)
ASCSIM_FILL_API(InitConstValue)
#undef ASCSIM_FILL_API

}  // namespace AscendC
