// The C API's loads and stores of registers.
#pragma once

#include "ascsim/built_ins/register_transfers.h"

// With no offset, with a number or an AddrReg for one, and moving the pointer on. The distribution follows from the
// elements' type U, and an older name has its `_postupdate` before the version.
#define ASCSIM_C_LOAD(stem, version, Holder, dist)                                                                    \
  ASCSIM_REGISTER_FORM(stem##version, (Holder & dst, U * from, int32_t offset = 0), load<dist>(from, offset, dst))    \
  ASCSIM_REGISTER_FORM(stem##version, (Holder & dst, U * from, vector_address offset), load<dist>(from, offset, dst)) \
  ASCSIM_REGISTER_FORM(stem##_postupdate##version, (Holder & dst, U * &from, int32_t offset),                         \
                       load<dist>(advance<Holder>(from, offset), 0, dst))
#define ASCSIM_DATA AscendC::Reg::RegTensor<T>
ASCSIM_C_LOAD(asc_loadalign, , T, LoadDist::DIST_NORM)
ASCSIM_C_LOAD(asc_loadalign_brc, , T, for_width<U>(LoadDist::DIST_BRC_B8))
ASCSIM_C_LOAD(asc_loadalign_brc_elem, , T, for_width<U>(LoadDist::DIST_BRC_B8))
ASCSIM_C_LOAD(asc_loadalign_brc, _v2, T, LoadDist::DIST_BLK)
ASCSIM_C_LOAD(asc_loadalign_brc_datablock, , T, LoadDist::DIST_BLK)
ASCSIM_C_LOAD(asc_loadalign_brc, _v3, T, for_width<U>(LoadDist::DIST_E2B_B16, 2))
ASCSIM_C_LOAD(asc_loadalign_brc_elem2datablock, , T, for_width<U>(LoadDist::DIST_E2B_B16, 2))
ASCSIM_C_LOAD(asc_loadalign_unpack, , T, for_width<U>(LoadDist::DIST_UNPACK_B8))
ASCSIM_C_LOAD(asc_loadalign_unpack, _v2, T, LoadDist::DIST_UNPACK4_B8)
ASCSIM_C_LOAD(asc_loadalign_unpack4, , T, LoadDist::DIST_UNPACK4_B8)
ASCSIM_C_LOAD(asc_loadalign_upsample, , ASCSIM_DATA, for_width<U>(LoadDist::DIST_US_B8))
ASCSIM_C_LOAD(asc_loadalign_upsample, , vector_bool, MaskDist::DIST_US)
ASCSIM_C_LOAD(asc_loadalign_downsample, , ASCSIM_DATA, for_width<U>(LoadDist::DIST_DS_B8))
ASCSIM_C_LOAD(asc_loadalign_downsample, , vector_bool, MaskDist::DIST_DS)
#undef ASCSIM_C_LOAD

#define ASCSIM_DEINTERLEAVE load<for_width<U>(LoadDist::DIST_DINTLV_B8)>
ASCSIM_REGISTER_FORM(asc_loadalign_deintlv, (T & even, T& odd, U* from, int32_t offset = 0),
                     ASCSIM_DEINTERLEAVE(from, offset, even, odd))
ASCSIM_REGISTER_FORM(asc_loadalign_deintlv, (T & even, T& odd, U* from, vector_address offset),
                     ASCSIM_DEINTERLEAVE(from, offset, even, odd))
ASCSIM_REGISTER_FORM(asc_loadalign_deintlv_postupdate, (T & even, T& odd, U*& from, int32_t offset),
                     ASCSIM_DEINTERLEAVE(advance<T>(from, offset), 0, even, odd))
#undef ASCSIM_DEINTERLEAVE

#define ASCSIM_C_STORE(stem, version, dist)                                                                         \
  ASCSIM_REGISTER_FORM(stem##version, (U * to, const ASCSIM_DATA& src, ASCSIM_MASK), store<dist>(to, 0, src, mask)) \
  ASCSIM_REGISTER_FORM(stem##version, (U * to, const ASCSIM_DATA& src, V offset, ASCSIM_MASK),                      \
                       store<dist>(to, offset, src, mask))                                                          \
  ASCSIM_REGISTER_FORM(stem##_postupdate##version, (U * &to, const ASCSIM_DATA& src, int32_t offset, ASCSIM_MASK),  \
                       store<dist>(advance<T>(to, offset), 0, src, mask))
ASCSIM_C_STORE(asc_storealign, , StoreDist::DIST_NORM)
ASCSIM_C_STORE(asc_storealign_pack, , for_width<U>(StoreDist::DIST_PACK_B16, 2))
ASCSIM_C_STORE(asc_storealign_pack, _v2, StoreDist::DIST_PACK4_B32)
ASCSIM_C_STORE(asc_storealign_pack_quarter, , StoreDist::DIST_PACK4_B32)
#undef ASCSIM_C_STORE

// These take no mask; the rest of the arguments stands in for one where `Reg` does.
#define ASCSIM_C_WHOLE_STORE(name, Holder, dist, ...)                                                                  \
  ASCSIM_REGISTER_FORM(name, (U * to, const Holder& src, int32_t offset = 0), store<dist>(to, offset, __VA_ARGS__))    \
  ASCSIM_REGISTER_FORM(name, (U * to, const Holder& src, vector_address offset), store<dist>(to, offset, __VA_ARGS__)) \
  ASCSIM_REGISTER_FORM(name##_postupdate, (U * &to, const Holder& src, int32_t offset),                                \
                       store<dist>(advance<Holder>(to, offset), 0, __VA_ARGS__))
ASCSIM_C_WHOLE_STORE(asc_storealign, vector_bool, MaskDist::DIST_NORM, src)
ASCSIM_C_WHOLE_STORE(asc_storealign_pack, vector_bool, MaskDist::DIST_PACK, src)
ASCSIM_C_WHOLE_STORE(asc_storealign_1st, T, for_width<U>(StoreDist::DIST_FIRST_ELEMENT_B8), src, all_lanes())
#undef ASCSIM_C_WHOLE_STORE
#undef ASCSIM_DATA

ASCSIM_REGISTER_FORM(asc_storealign_intlv, (U * to, const T& even, const T& odd, V offset),
                     store<for_width<U>(StoreDist::DIST_INTLV_B8)>(to, offset, even, odd, all_lanes()))
ASCSIM_FORM(asc_storealign_intlv, (U * to, const T& even, const T& odd), asc_storealign_intlv(to, even, odd, 0))

#define ASCSIM_BLOCKS uint16_t block_stride, uint16_t blocks, ASCSIM_MASK
#define ASCSIM_OF_BLOCKS uint32_t{block_stride} << 16 | blocks, mask
ASCSIM_FORM(asc_loadalign, (T & dst, U* from, ASCSIM_BLOCKS), vsldb(dst, from, ASCSIM_OF_BLOCKS))
ASCSIM_FORM(asc_loadalign_postupdate, (T & dst, U*& from, ASCSIM_BLOCKS),
            vsldb(dst, from, ASCSIM_OF_BLOCKS, POST_UPDATE))
ASCSIM_FORM(asc_storealign, (U * to, const T& src, ASCSIM_BLOCKS), vsstb(src, to, ASCSIM_OF_BLOCKS))
ASCSIM_FORM(asc_storealign_postupdate, (U * &to, const T& src, ASCSIM_BLOCKS),
            vsstb(src, to, ASCSIM_OF_BLOCKS, POST_UPDATE))
#undef ASCSIM_BLOCKS
#undef ASCSIM_OF_BLOCKS

ASCSIM_FORM(asc_gather, (T & dst, U* table, const V& indices, ASCSIM_MASK), vgather2(dst, table, indices, mask))
ASCSIM_FORM(asc_gather_datablock, (T & dst, U* table, const V& offsets, ASCSIM_MASK),
            vgatherb(dst, table, offsets, mask))
ASCSIM_FORM(asc_gather_datablock, (T & dst, U* table, const V& offsets), vgatherb(dst, table, offsets))
ASCSIM_FORM(asc_scatter, (U * table, const T& src, const V& indices, ASCSIM_MASK), vscatter(src, table, indices, mask))
ASCSIM_FORM(asc_scatter, (const T& src, U* table, const V& indices, ASCSIM_MASK), vscatter(src, table, indices, mask))

ASCSIM_REGISTER_FORM(asc_load, (T & dst, U* from), Reg::Load(dst, pointer(from)))
ASCSIM_FORM(asc_loadunalign_pre, (vector_align & carry, U* from, vector_address offset = {}), vlda(carry, from, offset))
ASCSIM_FORM(asc_loadunalign, (T & dst, vector_align& carry, U* from), vldus(dst, carry, from))
ASCSIM_FORM(asc_loadunalign_postupdate, (T & dst, vector_align& carry, U*& from, uint32_t count),
            vldus(dst, carry, from, count, POST_UPDATE))
ASCSIM_FORM(asc_loadunalign_postupdate, (T & dst, vector_align& carry, U* from, vector_address& offset, uint32_t step),
            vldu(dst, carry, offset, from, step))

ASCSIM_REGISTER_FORM(asc_store, (U * to, const T& src), Reg::Store(pointer(to), same(src)))
ASCSIM_REGISTER_FORM(asc_store, (U * to, const T& src, uint32_t count), Reg::Store(pointer(to), same(src), count))
ASCSIM_FORM(asc_storeunalign, (U * to, vector_align& carry, const T& src, uint32_t count), vstus(carry, count, src, to))
ASCSIM_FORM(asc_storeunalign_postupdate, (U * &to, vector_align& carry, const T& src, uint32_t count),
            vstus(carry, count, src, to, POST_UPDATE))
ASCSIM_FORM(asc_storeunalign_postupdate, (U * &to, vector_align& carry, ASCSIM_MASK), pstu(carry, mask, to))
ASCSIM_FORM(asc_storeunalign_postupdate, (U * to, vector_align& carry, const AscendC::Reg::RegTensor<T>& src),
            vstur(carry, src, to, POST_UPDATE))
ASCSIM_FORM(asc_storeunalign_postupdate, (U * to, vector_align& carry, const T& src, vector_address& count),
            vstu(carry, count, src, to, POST_UPDATE))
ASCSIM_FORM(asc_storeunalign_post, (U * to, const vector_align& carry, int32_t offset = 0), vstas(carry, to, offset))
ASCSIM_FORM(asc_storeunalign_post, (U * to, const vector_align& carry, vector_address offset), vsta(carry, to, offset))
ASCSIM_FORM(asc_storeunalign_post_postupdate, (U * &to, const vector_align& carry, int32_t offset),
            vstas(carry, to, offset, POST_UPDATE))
