// Loads and stores between UB and registers. Each family has a newer name and an older one that starts with DataCopy.
#pragma once

#include "ascsim/reg/compute.h"

namespace ascsim::registers {

using abi::RegShape;
using AscendC::Reg::PostLiteral;

// In the order of LoadDist.
inline constexpr abi::RegDistribution kLoads[] = {
    {},
    {RegShape::Repeated, 1, 256},
    {RegShape::Repeated, 2, 128},
    {RegShape::Repeated, 4, 64},
    {RegShape::Repeated, 1, 2},
    {RegShape::Repeated, 2, 2},
    {RegShape::Sampled, 1},
    {RegShape::Sampled, 2},
    {RegShape::Alternating, 1},
    {RegShape::Alternating, 2},
    {RegShape::Alternating, 4},
    {RegShape::Spread, 1, 2},
    {RegShape::Spread, 2, 2},
    {RegShape::Spread, 4, 2},
    {RegShape::Spread, 1, 4},
    {RegShape::Repeated, 32, 8},
    {RegShape::Repeated, 2, 16},
    {RegShape::Repeated, 4, 8},
};
// In the order of StoreDist.
inline constexpr abi::RegDistribution kStores[] = {
    {},
    {RegShape::Plain, 1},
    {RegShape::Plain, 2},
    {RegShape::Plain, 4},
    {RegShape::FirstUnit, 1},
    {RegShape::FirstUnit, 2},
    {RegShape::FirstUnit, 4},
    {RegShape::Spread, 1, 2},
    {RegShape::Spread, 2, 2},
    {RegShape::Spread, 4, 2},
    {RegShape::Spread, 1, 4},
    {RegShape::Alternating, 1},
    {RegShape::Alternating, 2},
    {RegShape::Alternating, 4},
};
// In the order of MaskDist.
inline constexpr abi::RegDistribution kMaskTransfers[] = {
    {RegShape::MaskBits, 1, 1}, {RegShape::MaskBits, 1, 2}, {RegShape::SampledMaskBits, 1}};

// A pair of registers of complex32 holds 128 real parts, and then as many imaginary ones.
template <class U>
inline constexpr bool kSplitsHalves = kIsComplex<typename U::ActualT>&& U::REG_NUM == 2 &&
                                      sizeof(typename U::ActualT) == 4;

template <class U>
ASCSIM_INLINE void store_halves(const char* api, const void* to, AscendC::Reg::MaskReg& mask, U& src) {
  for (uint8_t part = 0; part < 2; ++part) {
    AscendC::Reg::RegTensor<uint16_t> lanes;
    AscendC::Reg::MaskReg active;
    compute(api, RegOp::Interleave, {false, 0, part}, of(lanes), nullptr, part_of<uint16_t>(src, 0),
            part_of<uint16_t>(src, 1));
    compute(api, RegOp::Interleave, {false, 0, part}, as<uint16_t>(active), nullptr, of(mask), of(mask));
    abi::store_register({api, static_cast<const char*>(to) + part * abi::kRegisterBytes, {}, of(lanes), active.reg});
  }
}

// A pair of registers uses the distribution to split its lanes, so the one that the kernel names has no effect.
template <AscendC::Reg::LoadDist dist, class U, class... Second>
ASCSIM_INLINE void load(const char* api, const void* from, U& dst, Second&... second) {
  constexpr abi::RegDistribution kHow = kLoads[U::REG_NUM == 2 ? 0 : static_cast<int>(dist)];
  static_assert((kHow.shape == RegShape::Alternating) == sizeof...(Second), "only DIST_DINTLV fills two registers");
  if constexpr (kSplitsHalves<U>) {
    abi::load_register(
        {api, from, {RegShape::Alternating, 2}, part_of<uint16_t>(dst, 0), nullptr, part_of<uint16_t>(dst, 1)});
  } else {
    abi::load_register({api, from, kHow, moved(dst), nullptr, moved(second)...});
  }
}

template <AscendC::Reg::StoreDist dist, class U, class... Second>
ASCSIM_INLINE void store(const char* api, const void* to, AscendC::Reg::MaskReg& mask, U& src, Second&... second) {
  constexpr abi::RegDistribution kHow = kStores[U::REG_NUM == 2 ? 0 : static_cast<int>(dist)];
  static_assert((kHow.shape == RegShape::Alternating) == sizeof...(Second), "only DIST_INTLV stores two registers");
  if constexpr (kSplitsHalves<U>) {
    store_halves(api, to, mask, src);
  } else {
    abi::store_register({api, to, kHow, moved(src), mask.reg, moved(second)...});
  }
}

template <AscendC::Reg::MaskDist dist>
ASCSIM_INLINE abi::RegTransfer mask_at(const char* api, const void* address, AscendC::Reg::MaskReg& mask) {
  return {api, address, kMaskTransfers[static_cast<int>(dist)], of(mask)};
}

template <class U>
ASCSIM_INLINE abi::RegTransfer blocks_at(const char* api, const void* address, U& data, uint32_t stride,
                                         AscendC::Reg::MaskReg& mask) {
  ASCSIM_RULE(kLaneSize<U> <= 4, "DATA_BLOCK_COPY takes no 64-bit elements")
  return {api, address, {RegShape::Blocks}, of(data), mask.reg, {}, stride};
}

template <class U>
ASCSIM_INLINE abi::RegTransfer bytes_at(const char* api, const void* address, U& data, int64_t bytes) {
  return {api, address, {}, moved(data), nullptr, {}, bytes};
}

template <class U>
inline constexpr int64_t kBytesOf = int64_t{abi::kRegisterBytes} * U::REG_NUM;
template <class T>
inline constexpr int64_t kSizeOf = sizeof(T);

template <class T>
ASCSIM_INLINE T* past(T* pointer, int64_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + bytes);
}
template <class T>
ASCSIM_INLINE T* past(T* pointer, AscendC::Reg::AddrReg offset) {
  return past(pointer, offset.bytes);
}

// The address of this access. The stride either moves the pointer afterwards, or is an offset from it.
template <PostLiteral mode, class T>
ASCSIM_INLINE T* step(T*& pointer, int64_t bytes) {
  T* const before = pointer;
  if constexpr (mode == PostLiteral::POST_MODE_NORMAL) return past(before, bytes);
  pointer = past(before, bytes);
  return before;
}

}  // namespace ascsim::registers

#define ASCSIM_REG_ALIGNED_LOADS(Name)                                                                     \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>                           \
  ASCSIM_API void Name(U& dst, T* from) {                                                                  \
    ASCSIM_REG_POINTS(T, U)                                                                                \
    ascsim::registers::load<dist>(#Name, from, dst);                                                       \
  }                                                                                                        \
  template <class T = DefaultType, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, class U>         \
  ASCSIM_API auto Name(U& dst, T*& from, int32_t stride)->decltype(void(U::trait)) {                       \
    ASCSIM_REG_POINTS(T, U)                                                                                \
    ASCSIM_REG_HELPERS;                                                                                    \
    load<dist>(#Name, step<post>(from, stride * kSizeOf<T>), dst);                                         \
  }                                                                                                        \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>                           \
  ASCSIM_API void Name(U& dst, T* from, AddrReg offset) {                                                  \
    ASCSIM_REG_POINTS(T, U)                                                                                \
    ASCSIM_REG_HELPERS;                                                                                    \
    load<dist>(#Name, past(from, offset), dst);                                                            \
  }                                                                                                        \
  template <class T = DefaultType, LoadDist dist, class U>                                                 \
  ASCSIM_API void Name(U& even, U& odd, T* from, AddrReg offset = {}) {                                    \
    ASCSIM_REG_POINTS(T, U)                                                                                \
    ASCSIM_REG_HELPERS;                                                                                    \
    load<dist>(#Name, past(from, offset), even, odd);                                                      \
  }                                                                                                        \
  template <class T = DefaultType, PostLiteral post, LoadDist dist, class U>                               \
  ASCSIM_API void Name(U& even, U& odd, T*& from, int32_t stride) {                                        \
    ASCSIM_REG_POINTS(T, U)                                                                                \
    ASCSIM_REG_HELPERS;                                                                                    \
    load<dist>(#Name, step<post>(from, stride * kSizeOf<T>), even, odd);                                   \
  }                                                                                                        \
  template <class T = DefaultType, DataCopyMode, class U>                                                  \
  ASCSIM_API void Name(U& dst, T* from, uint32_t block_stride, MaskReg& mask) {                            \
    ASCSIM_REG_POINTS(T, U)                                                                                \
    ascsim::abi::load_register(ascsim::registers::blocks_at(#Name, from, dst, block_stride, mask));        \
  }                                                                                                        \
  template <class T = DefaultType, DataCopyMode, PostLiteral post, class U>                                \
  ASCSIM_API void Name(U& dst, T*& from, uint32_t block_stride, uint32_t blocks, MaskReg& mask) {          \
    ASCSIM_REG_POINTS(T, U)                                                                                \
    ASCSIM_REG_HELPERS;                                                                                    \
    ascsim::abi::load_register(blocks_at(#Name, step<post>(from, blocks * 32L), dst, block_stride, mask)); \
  }                                                                                                        \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                                  \
  ASCSIM_API void Name(MaskReg& dst, T* from, AddrReg offset = {}) {                                       \
    ASCSIM_REG_HELPERS;                                                                                    \
    ascsim::abi::load_register(mask_at<dist>(#Name, past(from, offset), dst));                             \
  }                                                                                                        \
  template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                                \
  ASCSIM_API void Name(MaskReg& dst, T*& from, int32_t bytes) {                                            \
    ASCSIM_REG_HELPERS;                                                                                    \
    ascsim::abi::load_register(mask_at<dist>(#Name, step<post>(from, bytes), dst));                        \
  }

#define ASCSIM_REG_ALIGNED_STORES(Name)                                                                   \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                        \
  ASCSIM_API void Name(T* to, U& src, MaskReg& mask) {                                                    \
    ASCSIM_REG_POINTS(T, U)                                                                               \
    ascsim::registers::store<dist>(#Name, to, mask, src);                                                 \
  }                                                                                                       \
  template <class T = DefaultType, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, class U>      \
  ASCSIM_API void Name(T*& to, U& src, int32_t stride, MaskReg& mask) {                                   \
    ASCSIM_REG_POINTS(T, U)                                                                               \
    ASCSIM_REG_HELPERS;                                                                                   \
    store<dist>(#Name, step<post>(to, stride * kSizeOf<T>), mask, src);                                   \
  }                                                                                                       \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                        \
  ASCSIM_API void Name(T* to, U& src, AddrReg offset, MaskReg& mask) {                                    \
    ASCSIM_REG_POINTS(T, U)                                                                               \
    ASCSIM_REG_HELPERS;                                                                                   \
    store<dist>(#Name, past(to, offset), mask, src);                                                      \
  }                                                                                                       \
  template <class T = DefaultType, StoreDist dist, class U>                                               \
  ASCSIM_API void Name(T* to, U& even, U& odd, MaskReg& mask) {                                           \
    ASCSIM_REG_POINTS(T, U)                                                                               \
    ascsim::registers::store<dist>(#Name, to, mask, even, odd);                                           \
  }                                                                                                       \
  template <class T = DefaultType, StoreDist dist, class U>                                               \
  ASCSIM_API void Name(T* to, U& even, U& odd, AddrReg offset, MaskReg& mask) {                           \
    ASCSIM_REG_POINTS(T, U)                                                                               \
    ASCSIM_REG_HELPERS;                                                                                   \
    store<dist>(#Name, past(to, offset), mask, even, odd);                                                \
  }                                                                                                       \
  template <class T = DefaultType, DataCopyMode, class U>                                                 \
  ASCSIM_API void Name(T* to, U& src, uint32_t block_stride, MaskReg& mask) {                             \
    ASCSIM_REG_POINTS(T, U)                                                                               \
    ascsim::abi::store_register(ascsim::registers::blocks_at(#Name, to, src, block_stride, mask));        \
  }                                                                                                       \
  template <class T = DefaultType, DataCopyMode, PostLiteral post, class U>                               \
  ASCSIM_API void Name(T*& to, U& src, uint32_t block_stride, uint32_t blocks, MaskReg& mask) {           \
    ASCSIM_REG_POINTS(T, U)                                                                               \
    ASCSIM_REG_HELPERS;                                                                                   \
    ascsim::abi::store_register(blocks_at(#Name, step<post>(to, blocks * 32L), src, block_stride, mask)); \
  }                                                                                                       \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                                 \
  ASCSIM_API void Name(T* to, MaskReg& src, AddrReg offset = {}) {                                        \
    ASCSIM_REG_HELPERS;                                                                                   \
    ascsim::abi::store_register(mask_at<dist>(#Name, past(to, offset), src));                             \
  }                                                                                                       \
  template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                               \
  ASCSIM_API void Name(T*& to, MaskReg& src, int32_t bytes) {                                             \
    ASCSIM_REG_HELPERS;                                                                                   \
    ascsim::abi::store_register(mask_at<dist>(#Name, step<post>(to, bytes), src));                        \
  }

#define ASCSIM_REG_UNALIGNED_LOADS(Name)                                                                      \
  template <class T>                                                                                          \
  ASCSIM_API void Name##Pre(UnalignReg& unaligned, T* from, AddrReg offset = {}) {                            \
    ascsim::abi::prepare_unaligned_load(#Name "Pre", unaligned.carry, ascsim::registers::past(from, offset)); \
  }                                                                                                           \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>                 \
  ASCSIM_API void Name(U& dst, UnalignReg& unaligned, T*& from, uint32_t stride) {                            \
    ASCSIM_REG_POINTS(T, U)                                                                                   \
    ASCSIM_REG_HELPERS;                                                                                       \
    const int64_t bytes = stride * kSizeOf<T>;                                                                \
    const T* at = post == PostLiteral::POST_MODE_UPDATE ? step<post>(from, bytes) : from;                     \
    ascsim::abi::load_unaligned(bytes_at(#Name, at, dst, bytes), unaligned.carry);                            \
  }                                                                                                           \
  template <class T = DefaultType, class U>                                                                   \
  ASCSIM_API void Name(U& dst, UnalignReg& unaligned, T* from) {                                              \
    ASCSIM_REG_POINTS(T, U)                                                                                   \
    ASCSIM_REG_HELPERS;                                                                                       \
    ascsim::abi::load_unaligned(bytes_at(#Name, from, dst, kBytesOf<U>), unaligned.carry);                    \
  }                                                                                                           \
  template <class T = DefaultType, class U>                                                                   \
  ASCSIM_API void Name(U& dst, UnalignReg& unaligned, T*& from, AddrReg& offset, uint32_t /*unused*/) {       \
    ASCSIM_REG_POINTS(T, U)                                                                                   \
    ASCSIM_REG_HELPERS;                                                                                       \
    ascsim::abi::load_unaligned(bytes_at(#Name, past(from, offset), dst, kBytesOf<U>), unaligned.carry);      \
  }

#define ASCSIM_REG_UNALIGNED_STORES(Name)                                                                              \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>                          \
  ASCSIM_API void Name(T*& to, U& src, UnalignReg& unaligned, uint32_t count) {                                        \
    ASCSIM_REG_POINTS(T, U)                                                                                            \
    ASCSIM_REG_HELPERS;                                                                                                \
    const int64_t bytes = count * kSizeOf<T>;                                                                          \
    const T* at = post == PostLiteral::POST_MODE_UPDATE ? step<post>(to, bytes) : to;                                  \
    ascsim::abi::store_unaligned(bytes_at(#Name, at, src, bytes), unaligned.carry);                                    \
  }                                                                                                                    \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>                          \
  ASCSIM_API auto Name(T* to, U& src, UnalignReg& unaligned)->decltype(void(U::trait)) {                               \
    ASCSIM_REG_POINTS(T, U)                                                                                            \
    if (post != PostLiteral::POST_MODE_UPDATE) ascsim::abi::unsupported(#Name " at AR with POST_MODE_NORMAL");         \
    ascsim::abi::store_unaligned(ascsim::registers::bytes_at(#Name, to, src, ascsim::abi::kSqueezedBytes),             \
                                 unaligned.carry);                                                                     \
  }                                                                                                                    \
  template <class T = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, class U>                               \
  ASCSIM_API void Name(T*& /*to*/, U& /*src*/, UnalignReg& /*unaligned*/, AddrReg& /*offset*/) {                       \
    ascsim::abi::unsupported(#Name " with an AddrReg");                                                                \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  ASCSIM_API void Name(T*& to, MaskReg& src, UnalignReg& unaligned) {                                                  \
    ASCSIM_REG_HELPERS;                                                                                                \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "only masks of 16-bit and 32-bit lanes are stored unaligned");     \
    constexpr int64_t kBytes = 32 / sizeof(T);                                                                         \
    ascsim::abi::RegTransfer transfer = bytes_at(#Name, step<PostLiteral::POST_MODE_UPDATE>(to, kBytes), src, kBytes); \
    transfer.distribution = {RegShape::MaskBits, 1, sizeof(T)};                                                        \
    ascsim::abi::store_unaligned(transfer, unaligned.carry);                                                           \
  }                                                                                                                    \
  template <class T, PostLiteral post = PostLiteral::POST_MODE_UPDATE>                                                 \
  ASCSIM_API void Name##Post(T*& to, UnalignReg& unaligned, int32_t stride) {                                          \
    ASCSIM_REG_HELPERS;                                                                                                \
    step<post>(to, stride * kSizeOf<T>);                                                                               \
    ascsim::abi::finish_unaligned_store(#Name "Post", unaligned.carry);                                                \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  ASCSIM_API void Name##Post(T* /*to*/, UnalignReg& unaligned, AddrReg /*offset*/ = {}) {                              \
    ascsim::abi::finish_unaligned_store(#Name "Post", unaligned.carry);                                                \
  }

#define ASCSIM_REG_INDEXED(Prefix)                                                                                    \
  template <class T = DefaultType, class Element, class Index = DefaultType, class S, class V>                        \
  ASCSIM_API void Prefix##Gather(S& dst, Element* base, V& indices, MaskReg& mask) {                                  \
    ASCSIM_RULE((indexes<Element, V>()) && kLaneSize<S> == (sizeof(Element) == 1 ? 2 : sizeof(Element)),              \
                "Gather takes unsigned indices and a dst as wide as the elements, and of at least 16 bits")           \
    ASCSIM_REG_HELPERS;                                                                                               \
    ascsim::abi::load_register(                                                                                       \
        {#Prefix "Gather", base, {RegShape::Indexed}, of<T>(dst), mask.reg, of<Index>(indices), 0, sizeof(Element)}); \
  }                                                                                                                   \
  template <class T = DefaultType, class U, class V>                                                                  \
  ASCSIM_API void Prefix##GatherB(U& dst, T* base, V& offsets, MaskReg& mask) {                                       \
    ASCSIM_REG_POINTS(T, U)                                                                                           \
    ASCSIM_REG_TAKES("the index of GatherB", V, Types{ElementType::Uint32})                                           \
    ASCSIM_REG_HELPERS;                                                                                               \
    ascsim::abi::load_register({#Prefix "GatherB", base, {RegShape::IndexedBlocks}, of(dst), mask.reg, of(offsets)}); \
  }                                                                                                                   \
  template <class T = DefaultType, class Index = DefaultType, class S, class V>                                       \
  ASCSIM_API void Prefix##Scatter(T* base, S& src, V& indices, MaskReg& mask) {                                       \
    ASCSIM_REG_POINTS(T, S)                                                                                           \
    ASCSIM_RULE((indexes<T, V>()), "Scatter takes unsigned indices as wide as the elements, and of at least 16 bits") \
    ASCSIM_REG_HELPERS;                                                                                               \
    ascsim::abi::store_register(                                                                                      \
        {#Prefix "Scatter", base, {RegShape::Indexed}, of(src), mask.reg, of<Index>(indices), 0, sizeof(T)});         \
  }

namespace AscendC::Reg {

template <class T>
ASCSIM_API AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                                 uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0, uint32_t stride3 = 0) {
  return {
      static_cast<uint32_t>((index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3) * sizeof(T))};
}

ASCSIM_REG_ALIGNED_LOADS(LoadAlign)
ASCSIM_REG_ALIGNED_LOADS(DataCopy)
ASCSIM_REG_ALIGNED_STORES(StoreAlign)
ASCSIM_REG_ALIGNED_STORES(DataCopy)
ASCSIM_REG_UNALIGNED_LOADS(LoadUnAlign)
ASCSIM_REG_UNALIGNED_LOADS(DataCopyUnAlign)
ASCSIM_REG_UNALIGNED_STORES(StoreUnAlign)
ASCSIM_REG_UNALIGNED_STORES(DataCopyUnAlign)
ASCSIM_REG_INDEXED()
ASCSIM_REG_INDEXED(DataCopy)

template <class T = DefaultType, class U>
ASCSIM_API void Load(U& dst, T* from) {
  ASCSIM_REG_POINTS(T, U)
  ASCSIM_REG_HELPERS;
  ascsim::abi::Register carry;
  ascsim::abi::prepare_unaligned_load("Load", carry, from);
  ascsim::abi::load_unaligned(bytes_at("Load", from, dst, kBytesOf<U>), carry);
}

template <class T = DefaultType, class U>
ASCSIM_API void Store(T* to, U& src, uint32_t count = ascsim::registers::kBytesOf<U> / sizeof(T)) {
  ASCSIM_REG_POINTS(T, U)
  ASCSIM_REG_HELPERS;
  ascsim::abi::Register carry;
  ascsim::abi::store_unaligned(bytes_at("Store", to, src, count * kSizeOf<T>), carry);
  ascsim::abi::finish_unaligned_store("Store", carry);
}

}  // namespace AscendC::Reg

#undef ASCSIM_REG_ALIGNED_LOADS
#undef ASCSIM_REG_ALIGNED_STORES
#undef ASCSIM_REG_UNALIGNED_LOADS
#undef ASCSIM_REG_UNALIGNED_STORES
#undef ASCSIM_REG_INDEXED
