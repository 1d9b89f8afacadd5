// The C API's calls of the scalar unit: bits, system registers, the data cache and the atomic modes.
#pragma once

#include "ascsim/ascendc/scalar_intrinsics.h"
#include "ascsim/built_ins/scalar.h"
#include "ascsim/features.h"

ASCSIM_VALUE(int64_t, asc_clz, (uint64_t value), clz(value))
ASCSIM_VALUE(int64_t, asc_ffs, (uint64_t value), sff1(value))
ASCSIM_VALUE(int64_t, asc_ffz, (uint64_t value), sff0(value))
ASCSIM_VALUE(int64_t, asc_popc, (uint64_t value), bcnt1(value))
ASCSIM_VALUE(int64_t, asc_sflbits, (int64_t value), sflbits(value))
ASCSIM_VALUE(int64_t, asc_zero_bits_cnt, (uint64_t value), bcnt0(value))
ASCSIM_VALUE(uint64_t, asc_clear_nthbit, (uint64_t bits, int64_t index), sbitset0(bits, index))
ASCSIM_VALUE(uint64_t, asc_set_nthbit, (uint64_t bits, int64_t index), sbitset1(bits, index))

ASCSIM_VALUE(int64_t, asc_get_block_idx, (), get_block_idx())
ASCSIM_VALUE(int64_t, asc_get_block_num, (), get_block_num())
ASCSIM_VALUE(int64_t, asc_get_sub_block_id, (), get_subblockid())
ASCSIM_VALUE(int64_t, asc_get_sub_block_num, (), get_subblockdim())
ASCSIM_VALUE(uint64_t, asc_get_phy_buf_addr, (uint64_t offset), get_imm(offset))
ASCSIM_FORM(asc_get_system_cycle, (), return get_sys_cnt())
ASCSIM_FORM(asc_get_ctrl, (), return get_ctrl())
ASCSIM_FORM(asc_set_ctrl, (uint64_t value), set_ctrl(value))
ASCSIM_FORM(asc_set_ffts_base_addr, (uint64_t address), set_ffts_base_addr(address))

ASCSIM_FORM(asc_datacache_preload, (T * address, int64_t offset), dc_preload(address, offset))
ASCSIM_FORM(asc_icache_preload, (const void* address, int64_t length), preload(address, length))
ASCSIM_VALUE(int64_t, asc_get_icache_preload_status, (), get_icache_prl_st())
ASCSIM_FORM(asc_dcci_entire_atomic, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC))
ASCSIM_FORM(asc_dcci_entire_ub, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_UB))
ASCSIM_FORM(asc_ub_dcci_single, (void* address), dcci(address, SINGLE_CACHE_LINE, CACHELINE_UB))

#define ASCSIM_C_ATOMIC_MODES(op)                                                     \
  ASCSIM_FORM(asc_set_atomic_##op##_int8, (), set_atomic_##op(); set_atomic_s8())     \
  ASCSIM_FORM(asc_set_atomic_##op##_int16, (), set_atomic_##op(); set_atomic_s16())   \
  ASCSIM_FORM(asc_set_atomic_##op##_int, (), set_atomic_##op(); set_atomic_s32())     \
  ASCSIM_FORM(asc_set_atomic_##op##_float16, (), set_atomic_##op(); set_atomic_f16()) \
  ASCSIM_FORM(asc_set_atomic_##op##_bfloat, (), set_atomic_##op(); set_atomic_bf16()) \
  ASCSIM_FORM(asc_set_atomic_##op##_float, (), set_atomic_##op(); set_atomic_f32())
ASCSIM_C_ATOMIC_MODES(add)
ASCSIM_C_ATOMIC_MODES(max)
ASCSIM_C_ATOMIC_MODES(min)
#undef ASCSIM_C_ATOMIC_MODES
ASCSIM_FORM(asc_set_atomic_none, (), set_atomic_none())

// A chip with SIMT has asc_dcci_single and the scalar atomics in ascsim/simt/memory.h, as threads share their names.
#if ASCSIM_HAS_SIMT(ASCSIM_ARCH)
ASCSIM_FORM(asc_float2int32_rn, (float value), return conv_f322s32r(value))
ASCSIM_FORM(asc_float2int32_rna, (float value), return conv_f322s32a(value))
ASCSIM_FORM(asc_float2int32_rd, (float value), return conv_f322s32f(value))
ASCSIM_FORM(asc_float2int32_ru, (float value), return conv_f322s32c(value))
ASCSIM_FORM(asc_store_dev, (T * address, ascsim::forms::Same<T> value), st_dev(value, address, 0))
#else
ASCSIM_FORM(asc_dcci_single, (const volatile void* address), dcci(address, SINGLE_CACHE_LINE))
#endif

ASCSIM_REFUSED(asc_dci)
ASCSIM_REFUSED(asc_get_arch_ver)
ASCSIM_REFUSED(asc_get_core_id)
ASCSIM_REFUSED(asc_get_ffts_base_addr)
ASCSIM_REFUSED(asc_get_overflow_status)
ASCSIM_REFUSED(asc_get_phy_stack_base)
ASCSIM_REFUSED(asc_get_program_counter)
ASCSIM_REFUSED(asc_get_smmu_tag_version)
ASCSIM_REFUSED(asc_get_status)
ASCSIM_REFUSED(asc_get_store_atomic_config)
ASCSIM_REFUSED(asc_get_sys_virtual_base)
ASCSIM_REFUSED(asc_set_store_atomic_config_v1)
ASCSIM_REFUSED(asc_set_store_atomic_config_v2)
