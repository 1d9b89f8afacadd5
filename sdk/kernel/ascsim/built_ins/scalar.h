// The built-ins of the scalar unit: bits, conversions, special registers, atomic modes and mutexes.
#pragma once

#include "ascsim/abi/scalar_casts.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/sync.h"
#include "ascsim/ascendc/system.h"
#include "ascsim/built_ins/forms.h"

// A value that the scalar unit computes by itself.
#define ASCSIM_VALUE(Result, name, parameters, ...) \
  ASCSIM_ON_DEMAND(name)                            \
  template <class = void>                           \
  ASCSIM_INLINE Result name parameters {            \
    return __VA_ARGS__;                             \
  }

ASCSIM_VALUE(uint64_t, sbitset0, (uint64_t bits, int64_t index), bits & ~(uint64_t{1} << (index & 63)))
ASCSIM_VALUE(uint64_t, sbitset1, (uint64_t bits, int64_t index), bits | uint64_t{1} << (index & 63))
ASCSIM_VALUE(int64_t, sflbits, (int64_t value), value == 0 || value == -1 ? -1 : __builtin_clrsbll(value))
ASCSIM_VALUE(int64_t, get_subblockid, (), AscendC::GetSubBlockIdx())
ASCSIM_VALUE(int64_t, get_subblockdim, (), AscendC::GetSubBlockNum())
ASCSIM_VALUE(uint64_t, get_imm, (uint64_t offset), ascsim::abi::running_core.ub + offset)

#define ASCSIM_TO_INT32(suffix, Mode)              \
  ASCSIM_FORM(conv_f322s32##suffix, (float value), \
              return ascsim::abi::round_to_int32(value, ascsim::abi::Rounding::Mode))
ASCSIM_TO_INT32(r, NearestEven)
ASCSIM_TO_INT32(a, NearestAway)
ASCSIM_TO_INT32(f, Down)
ASCSIM_TO_INT32(c, Up)
#undef ASCSIM_TO_INT32
ASCSIM_FORM(conv_f322f16o, (float value), return half::from_bits(ascsim::abi::round_to_odd_half(value)))

// Libraries call it in constant expressions.
ASCSIM_ON_DEMAND(get_repeat_ceiling)
constexpr int32_t get_repeat_ceiling(int32_t count, int32_t per_repeat) {
  return (count + per_repeat - 1) / per_repeat;
}

ASCSIM_FORM(get_ctrl, (), return static_cast<int64_t>(ascsim::abi::read_control_register()))
ASCSIM_FORM(set_ctrl, (uint64_t value), ascsim::abi::write_control_register(value))
ASCSIM_FORM(get_sys_cnt, (), return AscendC::GetSystemCycle())
ASCSIM_FORM(get_rsvd_cnt, (), return static_cast<int64_t>(ascsim::abi::read_kept_count()))
ASCSIM_FORM(trap, (), ascsim::abi::assertion_failed("trap", nullptr))

ASCSIM_FORM(set_atomic_none, (), ascsim::abi::clear_copy_atomic("set_atomic_none"))
#define ASCSIM_ATOMIC_OP(name, Op) ASCSIM_FORM(name, (), ascsim::abi::set_copy_atomic_op(ascsim::abi::AtomicOp::Op))
ASCSIM_ATOMIC_OP(set_atomic_add, Add)
ASCSIM_ATOMIC_OP(set_atomic_max, Max)
ASCSIM_ATOMIC_OP(set_atomic_min, Min)
#undef ASCSIM_ATOMIC_OP
#define ASCSIM_ATOMIC_TYPE(name, Type) \
  ASCSIM_FORM(name, (), ascsim::abi::set_copy_atomic_type(ascsim::abi::ElementType::Type))
ASCSIM_ATOMIC_TYPE(set_atomic_s8, Int8)
ASCSIM_ATOMIC_TYPE(set_atomic_s16, Int16)
ASCSIM_ATOMIC_TYPE(set_atomic_s32, Int32)
ASCSIM_ATOMIC_TYPE(set_atomic_f16, Half)
ASCSIM_ATOMIC_TYPE(set_atomic_bf16, Bfloat16)
ASCSIM_ATOMIC_TYPE(set_atomic_f32, Float)
#undef ASCSIM_ATOMIC_TYPE

// These pass the data cache by. The offset is in bytes.
ASCSIM_FORM(st_dev, (ascsim::forms::Same<T> value, T* address, int16_t offset),
            ascsim::abi::store_global("st_dev", ascsim::forms::address_of(address) + offset, &value, sizeof value,
                                      true))
ASCSIM_FORM(ld_dev, (T * address, int16_t offset), uint64_t value = 0;
            ascsim::abi::load_global("ld_dev", ascsim::forms::address_of(address) + offset, &value, sizeof(T), true);
            return value)

ASCSIM_FORM(get_buf, (pipe_t pipe, uint8_t id, bool goes_on),
            if (goes_on) ascsim::abi::unsupported("a mutex that does not block its pipe");
            ascsim::abi::lock_mutex(ascsim::pipe_name(pipe), id))
ASCSIM_FORM(rls_buf, (pipe_t pipe, uint8_t id, bool goes_on),
            if (goes_on) ascsim::abi::unsupported("a mutex that does not block its pipe");
            ascsim::abi::unlock_mutex(ascsim::pipe_name(pipe), id))

// Hints, which change no value. Cross-core flags need no base address here.
ASCSIM_FORM(dc_preload, (T* /*address*/, int64_t /*offset*/), )
ASCSIM_FORM(icache_preload, (int64_t /*length*/), )
ASCSIM_FORM(preload, (const void* /*address*/, int64_t /*length*/ = 0), )
ASCSIM_FORM(set_ffts_base_addr, (uint64_t /*address*/), )
ASCSIM_VALUE(int64_t, get_icache_prl_st, (), AscendC::GetICachePreloadStatus())

ASCSIM_REFUSED(dci)
ASCSIM_REFUSED(get_arch_ver)
ASCSIM_REFUSED(get_condition_flag)
ASCSIM_REFUSED(get_coreid)
ASCSIM_REFUSED(get_ffts_base_addr)
ASCSIM_REFUSED(get_l2_in_main)
ASCSIM_REFUSED(get_l2_vaddr_base)
ASCSIM_REFUSED(get_lpcnt)
ASCSIM_REFUSED(get_overflow_status)
ASCSIM_REFUSED(get_para_base)
ASCSIM_REFUSED(get_pc)
ASCSIM_REFUSED(get_smmu_tag_ver)
ASCSIM_REFUSED(get_st_atomic_cfg)
ASCSIM_REFUSED(get_stack_phy_base)
ASCSIM_REFUSED(get_status)
ASCSIM_REFUSED(get_sys_va_base)
ASCSIM_REFUSED(get_thread_dim)
ASCSIM_REFUSED(get_thread_id)
ASCSIM_REFUSED(set_condition_flag)
ASCSIM_REFUSED(set_data_exp_0)
ASCSIM_REFUSED(set_data_exp_1)
ASCSIM_REFUSED(set_data_exp_2)
ASCSIM_REFUSED(set_data_exp_3)
ASCSIM_REFUSED(set_lpcnt)
ASCSIM_REFUSED(set_pcie_rd_ctrl)
ASCSIM_REFUSED(set_st_atomic_cfg)
