// DataCopy of slices of a tensor of several dimensions.
#pragma once

#include "ascsim/abi/slices.h"
#include "ascsim/ascendc/data_copy.h"

namespace AscendC {

inline constexpr int32_t K_MAX_DIM = ascsim::abi::kMaxSliceRank;

struct SliceInfo {
  SliceInfo() = default;
  SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t piece_blocks, uint32_t size = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(piece_blocks), shapeValue(size) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = 31;
  uint32_t stride = 0;
  uint32_t burstLen = 32;
  uint32_t shapeValue = 0;
};

}  // namespace AscendC

namespace ascsim {

ASCSIM_INLINE abi::Slice slice_of(const AscendC::SliceInfo& info) {
  return {info.startIndex, info.endIndex, info.stride, info.burstLen, info.shapeValue};
}

}  // namespace ascsim

namespace AscendC {

template <class T, template <class> class Dst, template <class> class Src>
ASCSIM_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const SliceInfo* dst_slices, const SliceInfo* src_slices,
                         uint32_t rank = 1) {
  using namespace ascsim::abi;
  Slice to[kMaxSliceRank];
  Slice from[kMaxSliceRank];
  for (uint32_t i = 0; i < rank && i < kMaxSliceRank; ++i) {
    to[i] = ascsim::slice_of(dst_slices[i]);
    from[i] = ascsim::slice_of(src_slices[i]);
  }
  const uint64_t pieces = count_slice_pieces(to, from, rank, sizeof(PrimT<T>));
  for (uint64_t piece = 0; piece < pieces; ++piece) {
    const DataCopyParams one_burst(1, from->piece_blocks, 0, 0);
    DataCopy(dst[slice_piece_offset(to, rank, sizeof(PrimT<T>), piece)],
             src[slice_piece_offset(from, rank, sizeof(PrimT<T>), piece)], one_burst);
  }
}

}  // namespace AscendC
