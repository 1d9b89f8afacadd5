// The C API's constants, and the words that configure its calls.
#pragma once

#include <cstdint>

inline constexpr uint16_t ASC_C_API_DATABLOCK_NUM = 8;
inline constexpr uint16_t ASC_C_API_ONE_DATABLOCK_SIZE = 32;
inline constexpr uint8_t ASC_C_API_MRGSORT_ELEMENT_LEN = 4;
inline constexpr uint8_t ASC_VDEQ_SIZE = 16;

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4,
};

// A register's whole word, or its fields from the lowest bit up.
#define ASCSIM_CONFIG_WORD(name, initial, ...) \
  union name {                                 \
    uint64_t config = initial;                 \
    __extension__ struct { __VA_ARGS__; };     \
  }
ASCSIM_CONFIG_WORD(asc_store_atomic_config, 0, uint64_t atomic_type : 3, atomic_op : 2);
ASCSIM_CONFIG_WORD(asc_ndim_pad_count_config, 0, uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count,
                   loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count);
ASCSIM_CONFIG_WORD(asc_fill_value_config, 0, uint64_t repeat : 15, : 1, blk_num : 15, : 1, dst_gap : 15);
ASCSIM_CONFIG_WORD(asc_set_l0c_copy_params_config, 0, uint16_t nd_num, src_nd_stride, dst_nd_stride);
ASCSIM_CONFIG_WORD(asc_load3d_v2_config, 1 << 16, uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1);
ASCSIM_CONFIG_WORD(asc_l13d_fmatrix_config, 0, uint16_t l1_height, l1_width;
                   uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size);
#undef ASCSIM_CONFIG_WORD
