// Sort32, MrgSort, and the high-level Concat, Sort and Extract.
#pragma once

#include "ascsim/abi/sort.h"
#include "ascsim/ascendc/cross_lane.h"
#include "ascsim/high_level/configs.h"
#include "ascsim/type_sets.h"

namespace AscendC {

inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = ascsim::abi::kMergedLists;

struct MrgSort4Info {
  constexpr MrgSort4Info() = default;
  constexpr MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool suspends, uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspends),
        validBit(valid),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

inline constexpr SortConfig DEFAULT_SORT_CONFIG{};

}  // namespace AscendC

namespace ascsim::cross_lane {

template <class T>
ASCSIM_INLINE void merge(const AscendC::LocalTensor<T>& dst, const AscendC::MrgSortSrcList<T>& src,
                         const uint16_t* lengths, uint16_t valid_lists, bool stops, int32_t repeats, uint32_t* taken) {
  abi::merge_records({abi::kElementType<T>,
                      dst.ref(),
                      {src.src1.ref(), src.src2.ref(), src.src3.ref(), src.src4.ref()},
                      lengths,
                      valid_lists,
                      stops,
                      repeats},
                     taken);
}

// The config comes in pieces: clang does not define a static member that is named only as a template argument.
template <bool kReuse, AscendC::SortType kType, bool kDescends, class U = uint32_t, class T>
ASCSIM_INLINE void sort_values(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                               abi::WorkArea work, uint32_t count, const AscendC::LocalTensor<U>* dst_indices = nullptr,
                               const AscendC::LocalTensor<U>* src_indices = nullptr) {
  ASCSIM_TAKES("Sort", T, if_extended(kType == AscendC::SortType::MERGE_SORT ? kFloats : kNumbers))
  ASCSIM_TAKES("the index of Sort", U,
               if_extended(kType == AscendC::SortType::MERGE_SORT ? Types{ElementType::Uint32} : kInts32 | kInts64))
  const abi::LocalRef to = dst_indices == nullptr ? abi::LocalRef{} : dst_indices->ref();
  const abi::LocalRef from = src_indices == nullptr ? abi::LocalRef{} : src_indices->ref();
  abi::sort_values({abi::kElementType<T>, abi::kElementType<U>, dst.ref(), dst_indices == nullptr ? nullptr : &to,
                    src.ref(), src_indices == nullptr ? nullptr : &from, work, count,
                    kType == AscendC::SortType::MERGE_SORT, kDescends, kReuse});
}

}  // namespace ascsim::cross_lane

namespace AscendC {

template <class T>
ASCSIM_API void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
                       int32_t repeatTime) {
  ASCSIM_TAKES("Sort32", T, if_extended(kFloats))
  ascsim::abi::sort_records("Sort32",
                            {ascsim::abi::kElementType<T>, dst.ref(), src0.ref(), src1.ref(), repeatTime, {}});
}

template <class T>
ASCSIM_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  ASCSIM_TAKES("MrgSort", T, if_extended(kFloats))
  ascsim::cross_lane::merge(dst, src, params.elementLengths, params.validBit, params.ifExhaustedSuspension,
                            params.repeatTimes, nullptr);
}

template <class T, bool isExhaustedSuspension = false>
ASCSIM_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList,
                        const uint16_t elementCountList[4], uint32_t sortedNum[4], uint16_t validBit,
                        int32_t repeatTime) {
  ASCSIM_TAKES("MrgSort", T, if_extended(kFloats))
  ascsim::cross_lane::merge(dst, sortList, elementCountList, validBit, isExhaustedSuspension, repeatTime,
                            isExhaustedSuspension ? sortedNum : nullptr);
}

ASCSIM_API void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
  const uint64_t counts = ascsim::abi::read_merge_counts();
  first = static_cast<uint16_t>(counts);
  second = static_cast<uint16_t>(counts >> 16);
  third = static_cast<uint16_t>(counts >> 32);
  fourth = static_cast<uint16_t>(counts >> 48);
}

// Both chips sort plain scores, so there is nothing to build.
template <class T>
ASCSIM_API void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/,
                       int32_t /*repeatTime*/) {
  concat = src;
}

template <class T, bool isFullSort>
ASCSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
                     const LocalTensor<T>& tmp, int32_t repeatTime) {
  ascsim::abi::sort_records("Sort", {ascsim::abi::kElementType<T>, dst.ref(), concat.ref(), index.ref(), repeatTime,
                                     isFullSort ? ascsim::cross_lane::work_area(tmp) : ascsim::abi::WorkArea{}});
}

template <class T>
ASCSIM_API void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
                        const LocalTensor<T>& sorted, int32_t repeatTime) {
  ascsim::abi::extract_records(ascsim::abi::kElementType<T>, dstValue.ref(), dstIndex.ref(), sorted.ref(), repeatTime);
}

// Both count in elements of T.
template <class T>
constexpr uint32_t GetSortLen(uint32_t records) {
  return records * (ascsim::abi::kRecordBytes / sizeof(PrimT<T>));
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t record) {
  return GetSortLen<T>(record);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
ASCSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  ascsim::cross_lane::sort_values<isReuseSource, config.type, config.isDescend>(dst, src, {}, count);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
ASCSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
                     uint32_t count) {
  ascsim::cross_lane::sort_values<isReuseSource, config.type, config.isDescend>(
      dst, src, ascsim::cross_lane::work_area(work), count);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
ASCSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& src,
                     uint32_t count) {
  ascsim::cross_lane::sort_values<isReuseSource, config.type, config.isDescend>(dst, src, {}, count, &dstIndex);
}

template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
ASCSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& src,
                     const LocalTensor<uint8_t>& work, uint32_t count) {
  ascsim::cross_lane::sort_values<isReuseSource, config.type, config.isDescend>(
      dst, src, ascsim::cross_lane::work_area(work), count, &dstIndex);
}

template <class T, class U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
ASCSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src,
                     const LocalTensor<U>& srcIndex, uint32_t count) {
  ascsim::cross_lane::sort_values<isReuseSource, config.type, config.isDescend>(dst, src, {}, count, &dstIndex,
                                                                                &srcIndex);
}

template <class T, class U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
ASCSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src,
                     const LocalTensor<U>& srcIndex, const LocalTensor<uint8_t>& work, uint32_t count) {
  ascsim::cross_lane::sort_values<isReuseSource, config.type, config.isDescend>(
      dst, src, ascsim::cross_lane::work_area(work), count, &dstIndex, &srcIndex);
}

}  // namespace AscendC
