// The built-ins that load and store registers.
#pragma once

#include "ascsim/built_ins/registers.h"

#define ASCSIM_POST ascsim::registers::PostUpdate

// The names that end in `s` take a number for the offset, and the others an AddrReg.
#define ASCSIM_LOADS(name, Offset)                                                                           \
  ASCSIM_REGISTER_FORM(name, (T & dst, U * from, Offset offset, Mode), load<Mode::value>(from, offset, dst)) \
  ASCSIM_REGISTER_FORM(name, (T & even, T & odd, U * from, Offset offset, Mode),                             \
                       load<Mode::value>(from, offset, even, odd))
ASCSIM_LOADS(vlds, int32_t)
ASCSIM_LOADS(vld, vector_address)
#undef ASCSIM_LOADS
ASCSIM_REGISTER_FORM(vlds, (T & dst, U*& from, int32_t offset, Mode, ASCSIM_POST),
                     load<Mode::value>(advance<T>(from, offset), 0, dst))
ASCSIM_REGISTER_FORM(vlds, (T & even, T& odd, U*& from, int32_t offset, Mode, ASCSIM_POST),
                     load<Mode::value>(advance<T>(from, offset), 0, even, odd))

#define ASCSIM_STORES(name, Offset)                                                                  \
  ASCSIM_REGISTER_FORM(name, (const T& src, U* to, Offset offset, Mode, ASCSIM_MASK),                \
                       store<Mode::value>(to, offset, src, mask))                                    \
  ASCSIM_REGISTER_FORM(name, (const T& even, const T& odd, U* to, Offset offset, Mode, ASCSIM_MASK), \
                       store<Mode::value>(to, offset, even, odd, mask))
ASCSIM_STORES(vsts, int32_t)
ASCSIM_STORES(vst, vector_address)
#undef ASCSIM_STORES
ASCSIM_REGISTER_FORM(vsts, (const T& src, U*& to, int32_t offset, Mode, ASCSIM_MASK, ASCSIM_POST),
                     store<Mode::value>(advance<T>(to, offset), 0, src, mask))

#define ASCSIM_MASK_TRANSFERS(name, move, Holder)                                                                 \
  ASCSIM_REGISTER_FORM(name, (Holder & mask, U * at, vector_address offset, Mode),                                \
                       move<Mode::value>(at, offset, mask))                                                       \
  ASCSIM_REGISTER_FORM(name##s, (Holder & mask, U * at, int32_t bytes, Mode), move<Mode::value>(at, bytes, mask)) \
  ASCSIM_REGISTER_FORM(name##s, (Holder & mask, U * &at, int32_t bytes, Mode, ASCSIM_POST),                       \
                       move<Mode::value>(advance<MaskReg>(at, bytes), 0, mask))
ASCSIM_MASK_TRANSFERS(pld, load, vector_bool)
ASCSIM_MASK_TRANSFERS(pst, store, const vector_bool)
#undef ASCSIM_MASK_TRANSFERS

// The upper half of `strides` is the stride of the blocks. The lower is an offset, or moves the pointer on afterwards.
#define ASCSIM_BLOCK_TRANSFERS(name, Holder, move)                                                                   \
  ASCSIM_REGISTER_FORM(name, (Holder & data, U * start, uint32_t strides, ASCSIM_MASK),                              \
                       ascsim::abi::move({"",                                                                        \
                                          ascsim::registers::past(pointer(start), (strides & 0xFFFF) * int64_t{32}), \
                                          {ascsim::abi::RegShape::Blocks},                                           \
                                          ascsim::registers::of(data),                                               \
                                          mask.reg,                                                                  \
                                          {},                                                                        \
                                          strides >> 16}))                                                           \
  ASCSIM_REGISTER_FORM(name, (Holder & data, U * &start, uint32_t strides, ASCSIM_MASK, ASCSIM_POST),                \
                       name(data, start, strides & 0xFFFF0000, mask);                                                \
                       start = ascsim::registers::past(start, (strides & 0xFFFF) * int64_t{32}))
ASCSIM_BLOCK_TRANSFERS(vsldb, T, load_register)
ASCSIM_BLOCK_TRANSFERS(vsstb, const T, store_register)
#undef ASCSIM_BLOCK_TRANSFERS

ASCSIM_REGISTER_FORM(vgather2, (T & dst, U* table, const V& indices, ASCSIM_MASK), gather(dst, table, indices, mask))
ASCSIM_REFUSED(vgather2_bc)
ASCSIM_REGISTER_FORM(vgatherb, (T & dst, U* table, const V& offsets, ASCSIM_MASK),
                     Reg::GatherB(dst, pointer(table), same(offsets), same(mask)))
ASCSIM_REGISTER_FORM(vgatherb, (T & dst, U* table, const V& offsets), vgatherb(dst, table, offsets, all_lanes()))
ASCSIM_REGISTER_FORM(vscatter, (const T& src, U* table, const V& indices, ASCSIM_MASK),
                     Reg::Scatter(pointer(table), same(src), same(indices), same(mask)))

ASCSIM_REGISTER_FORM(vldas, (vector_align & carry, U* from), Reg::LoadUnAlignPre(carry, pointer(from)))
ASCSIM_REGISTER_FORM(vlda, (vector_align & carry, U* from, vector_address offset),
                     Reg::LoadUnAlignPre(carry, pointer(from), offset))
ASCSIM_REGISTER_FORM(vldus, (T & dst, vector_align& carry, U* from), Reg::LoadUnAlign(dst, carry, pointer(from)))
ASCSIM_REGISTER_FORM(vldus, (T & dst, vector_align& carry, U*& from, uint32_t count, ASCSIM_POST), from = pointer(from);
                     Reg::LoadUnAlign(dst, carry, from, count))
ASCSIM_REGISTER_FORM(vldu, (T & dst, vector_align& carry, vector_address& offset, U* from, uint32_t step),
                     from = pointer(from);
                     Reg::LoadUnAlign(dst, carry, from, offset, step))

ASCSIM_REGISTER_FORM(vstus, (vector_align & carry, uint32_t count, const T& src, U*& to, ASCSIM_POST), to = pointer(to);
                     Reg::StoreUnAlign(to, same(src), carry, count))
ASCSIM_REGISTER_FORM(vstus, (vector_align & carry, uint32_t count, const T& src, U* to),
                     vstus(carry, count, src, to, POST_UPDATE))
ASCSIM_REGISTER_FORM(vstur, (vector_align & carry, const T& src, U* to, ASCSIM_POST),
                     Reg::StoreUnAlign(pointer(to), same(src), carry))
ASCSIM_REGISTER_FORM(pstu, (vector_align & carry, ASCSIM_MASK, U*& to), to = pointer(to);
                     if constexpr (sizeof(U) == 1) ascsim::abi::unsupported("an unaligned store of a mask of bytes");
                     else Reg::StoreUnAlign(to, same(mask), carry))
// What is left in the register goes where its last store ended.
ASCSIM_REGISTER_FORM(vstar, (const vector_align& carry, U* to), Reg::StoreUnAlignPost(to, same(carry)))
ASCSIM_REGISTER_FORM(vsta, (const vector_align& carry, U* to, vector_address /*offset*/), vstar(carry, to))
ASCSIM_REGISTER_FORM(vstas, (const vector_align& carry, U* to, int32_t /*offset*/), vstar(carry, to))
ASCSIM_REGISTER_FORM(vstas, (const vector_align& carry, U*& to, int32_t offset, ASCSIM_POST),
                     Reg::StoreUnAlignPost(to, same(carry), offset))
#undef ASCSIM_POST

ASCSIM_REFUSED(vstu)
// The hardware steps these with the counters of the loops around them.
ASCSIM_REFUSED_AS(vector_address, vag_b8)
ASCSIM_REFUSED_AS(vector_address, vag_b16)
ASCSIM_REFUSED_AS(vector_address, vag_b32)
