// The C API's calls of the cube unit, as 910b has them.
#pragma once

#include "ascsim/c_api/cube.h"
#include "ascsim/cube/copies.h"

#define ASCSIM_FLAG_PARAMETERS uint8_t unit_flag, bool pads_k, bool from_bias, bool from_zero
ASCSIM_CUBE_CALL(asc_mmad_s4, (ASCSIM_PRODUCT_PARAMETERS, ASCSIM_FLAG_PARAMETERS),
                 ASCSIM_PRODUCT(Dense, of_nibbles(ASCSIM_FACTORS), pads_k))
#undef ASCSIM_FLAG_PARAMETERS
ASCSIM_CUBE_CALL(asc_mmad_sparse, (ASCSIM_PRODUCT_PARAMETERS, uint8_t unit_flag, bool from_bias, bool from_zero),
                 ASCSIM_PRODUCT(Sparse, ASCSIM_FACTORS, false))

#define ASCSIM_OFFSET_PRODUCT(name, factors)                                                                        \
  ASCSIM_CUBE_CALL(name,                                                                                            \
                   (ASCSIM_PRODUCT_PARAMETERS, uint8_t offset, uint8_t mask_offset, uint8_t unit_flag, bool pads_k, \
                    bool has_weight_offset, bool from_bias, bool from_zero),                                        \
                   {                                                                                                \
                     if (offset != 0 || mask_offset != 0 || has_weight_offset)                                      \
                       ascsim::abi::unsupported("asc_mmad with offsets");                                           \
                     ASCSIM_PRODUCT(Dense, factors, pads_k);                                                        \
                   })
ASCSIM_OFFSET_PRODUCT(asc_mmad, ASCSIM_FACTORS)
ASCSIM_OFFSET_PRODUCT(asc_mmad_s4, of_nibbles(ASCSIM_FACTORS))
#undef ASCSIM_OFFSET_PRODUCT

// Pointers to void make bursts, and any others a run of fractals.
ASCSIM_CUBE_CALL(asc_copy_gm2l1, (T * dst, const T* src, ASCSIM_BURST_PARAMETERS), {
  const Ends ends = path(Location::L1, dst, Location::GM, src);
  std::is_void_v<T> ? copy(ends, ASCSIM_BURSTS) : load_run(ends, ASCSIM_BURSTS);
})
ASCSIM_CUBE_CALL(asc_copy_gm2l1, (void* dst, const void* src, uint32_t bytes),
                 copy_bytes(path(Location::L1, dst, Location::GM, src), bytes))
ASCSIM_CUBE_CALL(asc_copy_gm2l1_nd2nz,
                 (T * dst, const T* src, uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t src_matrix_stride,
                  uint16_t src_stride, uint16_t block_stride, uint16_t row_stride, uint16_t dst_matrix_stride),
                 to_nz(path(Location::L1, dst, Location::GM, src),
                       to_nz_of<T>({matrices, rows, columns, src_matrix_stride, src_stride, block_stride, row_stride,
                                    dst_matrix_stride},
                                   false)))

#define ASCSIM_RUN_PARAMETERS T *dst, const T *src, uint16_t first, uint8_t count, uint16_t src_stride, uint16_t dst_gap
#define ASCSIM_L0_CALLS(l0, to)                                                                                \
  ASCSIM_CUBE_CALL(asc_copy_gm2##l0, (ASCSIM_RUN_PARAMETERS),                                                  \
                   load_run(path(to, dst, Location::GM, src), {first, count, src_stride, dst_gap}))            \
  ASCSIM_CUBE_CALL(asc_copy_l12##l0, (ASCSIM_RUN_PARAMETERS),                                                  \
                   load_run(path(to, dst, Location::L1, src), {first, count, src_stride, dst_gap}))            \
  ASCSIM_CUBE_CALL(asc_copy_l12##l0##_trans, (ASCSIM_RUN_PARAMETERS, bool descends, uint16_t dst_fractal_gap), \
                   load_squares(path(to, dst, Location::L1, src),                                              \
                                {first, count, src_stride, dst_gap, dst_fractal_gap, 0, false, descends}))
ASCSIM_L0_CALLS(l0a, Location::L0A)
ASCSIM_L0_CALLS(l0b, Location::L0B)
#undef ASCSIM_L0_CALLS
#undef ASCSIM_RUN_PARAMETERS
ASCSIM_CUBE_CALL(asc_copy_l12l0b_sparse, (T * dst, const T* src, const U* index, uint16_t first, uint8_t count),
                 load_sparse(path(Location::L0B, dst, Location::L1, src), operand(Location::L1, index), first, count))

#define ASCSIM_RESULT_CALL(name, to)                                                                                  \
  ASCSIM_CUBE_CALL(name,                                                                                              \
                   (T * dst, const U* src, uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride, \
                    uint8_t unit_flag, uint64_t mode, uint8_t relu, bool splits_channels, bool is_nd),                \
                   copy_result(path(to, dst, Location::L0C, src),                                                     \
                               {is_nd ? Layout::Nd : Layout::Nz, columns, rows, src_stride, dst_stride,               \
                                static_cast<Quantisation>(mode), relu, unit_flag, splits_channels}))
ASCSIM_RESULT_CALL(asc_copy_l0c2gm, Location::GM)
ASCSIM_RESULT_CALL(asc_copy_l0c2l1, Location::L1)
#undef ASCSIM_RESULT_CALL

#define ASCSIM_PADDING_CALL(mode)          \
  ASCSIM_REFUSED(asc_copy_gm2l1_pad##mode) \
  ASCSIM_REFUSED(asc_copy_gm2l1_pad##mode##_sync)
ASCSIM_PADDING_CALL(1)
ASCSIM_PADDING_CALL(2)
ASCSIM_PADDING_CALL(3)
ASCSIM_PADDING_CALL(4)
ASCSIM_PADDING_CALL(5)
ASCSIM_PADDING_CALL(6)
ASCSIM_PADDING_CALL(7)
ASCSIM_PADDING_CALL(8)
#undef ASCSIM_PADDING_CALL
