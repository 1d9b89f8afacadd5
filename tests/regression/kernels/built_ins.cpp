// The compiler's built-ins and the C API: their values, their findings, and the syncs that a chip lacks (O8).
#include "bench.h"
#include "c_api/asc_simd.h"

__aicore__ constexpr float as_float(int64_t whole) { return static_cast<float>(whole); }

// Asserts that element i of `at` is `wanted`, for each i below `count`.
#define EACH(at, count, wanted)                                                       \
  pipe_barrier(PIPE_ALL);                                                             \
  for (int32_t i = 0; i < (count); ++i) ascendc_assert((at)[i] == (wanted), "wrong"); \
  pipe_barrier(PIPE_ALL)
#define FILL(at, count, value)                             \
  for (int32_t i = 0; i < (count); ++i) (at)[i] = (value); \
  pipe_barrier(PIPE_ALL)

// chips: 950
KERNEL(raw_flag_from_v_to_v) {
  if (fixed()) return sync<HardEvent::V_V>();
  set_flag(PIPE_V, PIPE_V, EVENT_ID0);  // expect: error flag-misuse "has no flag from V to V"
}

// chips: 950
KERNEL(raw_barrier_on_v) {
  if (fixed()) return PipeBarrier<PIPE_V>();
  asc_sync_pipe(PIPE_V);  // expect: error bad-argument "asc_sync_pipe: the compiler for 950 refuses"
}

KERNEL(raw_barrier_on_a_cube_pipe) {
  if (fixed()) return PipeBarrier<PIPE_M>();
  pipe_barrier(PIPE_M);  // expect: error bad-argument "lacks this pipe"
}

KERNEL(raw_flag_to_a_cube_pipe) {
  if (fixed()) return SetFlag<HardEvent::MTE2_MTE1>(0);
  set_flag(PIPE_MTE2, PIPE_MTE1, EVENT_ID0);  // expect: error flag-misuse "lacks one of these"
}

KERNEL(copy_with_no_flag) {
  asc_copy_gm2ub(pointer(a), pointer(x), 256);  // first
  if (fixed()) asc_sync_mte2(0);
  asc_copy_ub2gm(pointer(y), pointer(a), 256);  // expect: error pipe-race RAW MTE2_MTE3
}

KERNEL(copy_past_its_buffer) {
  // expect: error out-of-bounds "copy_ubuf_to_gm"
  copy_ubuf_to_gm(pointer(y), pointer(a) + 3 * kCount + 8, 0, 1, fixed() ? 7 : 8, 0, 0);
}

KERNEL(scalar_built_ins) {
  static_assert(get_repeat_ceiling(64, 64) == 1 && get_repeat_ceiling(65, 64) == 2);
  ascendc_assert(sbitset1(1, 4) == 17 && sbitset0(17, 0) == 16 && asc_popc(7) == 3 && asc_ffz(3) == 2, "bits");
  ascendc_assert(sflbits(0x0F00000000000000) == 3 && sflbits(-1) == -1 && sflbits(-2) == 62, "sign bits");
  ascendc_assert(conv_f322s32r(2.5F) == 2 && conv_f322s32a(2.5F) == 3 && conv_f322s32f(-0.5F) == -1, "rounding");
  st_dev(5, pointer(z), 4);
  ascendc_assert(ld_dev(pointer(z) + 1, 0) == 5, "past the cache");
}

KERNEL(control_register_holds_the_atomic_mode) {
  const int64_t plain = get_ctrl();
  asc_copy_ub2gm_sync(pointer(y), pointer(a), 32);
  asc_set_atomic_min_float();
  ascendc_assert((get_ctrl() >> 6 & 31) == (2 << 3 | 1), "minimum of floats");
  set_atomic_add();
  asc_copy_ub2gm_sync(pointer(y), pointer(b), 32);
  set_ctrl(plain);
  asc_copy_ub2gm_sync(pointer(y) + 4, pointer(b), 32);
  asc_copy_gm2ub_sync(pointer(a), pointer(y), 32);
  EACH(pointer(a), 8, i < 4 ? -3.0F : -2.0F);
}

KERNEL(helpers_of_the_vendors_implementation) {
  ascendc_assert(GetScalarBitcodeValue(1.0F) == 0x3F800000, "bits");
  DataCopyUB2GMImpl(pointer(y), pointer(b), DataCopyParams(1, 1, 0, 0));
  pipe_barrier(PIPE_ALL);
  asc_copy_gm2ub(pointer(a), pointer(y), 32);
  EACH(pointer(a), 9, i < 8 ? -2.0F : -1.0F);
}

KERNEL(offsets_stand_for_pointers) {
  const uint64_t offset = b.GetPhyAddr() - get_imm(0);
  copy_ubuf_to_ubuf(pointer(a), reinterpret_cast<__ubuf__ float*>(offset), 0, 2, 1, 0, 1);
  EACH(pointer(a), 32, i / 8 % 2 == 0 ? -2.0F : -1.0F);
}

KERNEL(sorts_and_transposes) {
  __ubuf__ uint32_t* const indices = pointer(b.ReinterpretCast<uint32_t>());
  FILL(pointer(a), 64, as_float(i % 32 * 2 + i / 32));
  FILL(indices, 64, i);
  asc_bitsort_sync(pointer(c), pointer(a), indices, 2);
  __ubuf__ float* lists[] = {pointer(c), pointer(c) + 64, nullptr, nullptr};
  vmrgsort4(pointer(a), lists, 32 << 16 | 32, 3 << 8 | 1);
  EACH(pointer(a), 128, i % 2 == 0 ? as_float(63 - i / 2) : pointer(a)[i]);

  __ubuf__ uint16_t* const from = pointer(b.ReinterpretCast<uint16_t>());
  __ubuf__ uint16_t* const to = pointer(c.ReinterpretCast<uint16_t>());
  FILL(from, 256, i);
  for (int32_t which = 0; which < 4; ++which) {
    __ubuf__ uint16_t* blocks[8];
    for (int32_t i = 0; i < 8; ++i) blocks[i] = (which < 2 ? to : from) + (which % 2 * 8 + i) * 16;
    asc_set_va_reg(static_cast<ub_addr8_t>(VA0 + which), blocks);
  }
  asc_transto5hd_b16(VA0, VA2, 1, 0, 0);
  EACH(to, 256, i % 16 * 16 + i / 16);
}

#if __NPU_ARCH__ == 2201

// chips: 910b
KERNEL(vector_built_ins_with_no_barrier) {
  vadd(pointer(a), pointer(b), pointer(c), 1, 1, 1, 1, 8, 8, 8);  // first
  if (fixed()) pipe_barrier(PIPE_V);
  vabs(pointer(b) + kCount, pointer(a), 1, 1, 1, 8, 8);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// chips: 910b
KERNEL(strides_and_masks) {
  FILL(pointer(a), 256, static_cast<float>(i));
  set_vector_mask(0, 0xFFFF);
  vsub(pointer(c), pointer(a), pointer(b), 2, 1, 2, 1, 8, 16, 8);
  EACH(pointer(c), 128, i % 64 < 16 ? static_cast<float>(i / 64 * 128 + i % 64 / 8 * 16 + i % 8 + 2) : -3.0F);
}

// chips: 910b
KERNEL(a_count_stays_in_the_mask) {
  asc_sub_scalar_sync(pointer(a), pointer(b), 1.0F, 5);
  EACH(pointer(a), 8, i < 5 ? -3.0F : -1.0F);
  asc_duplicate(pointer(b), 7.0F, 1, 1, 8);
  EACH(pointer(b), 8, i == 0 || i == 2 ? 7.0F : -2.0F);
}

// chips: 910b
KERNEL(conversions) {
  __ubuf__ int16_t* const whole = pointer(b.ReinterpretCast<int16_t>());
  FILL(pointer(a), 100, static_cast<float>(i) + 0.5F);
  asc_float2int16_rn(whole, pointer(a), 100);
  EACH(whole, 100, i + i % 2);
  asc_float2int16_ru_sync(whole, pointer(a), 100);
  asc_int162float(pointer(c), whole, 100);
  EACH(pointer(c), 100, static_cast<float>(i + 1));
  __ubuf__ int8_t* const bytes = pointer(a.ReinterpretCast<int8_t>());
  asc_set_deq_scale(2.0F, 3, true);
  asc_deq_int162b8_h(bytes, whole, 16);
  EACH(bytes + 16, 16, 2 * (i + 1) + 3);
}

// chips: 910b
KERNEL(comparisons_and_reductions) {
  __ubuf__ uint8_t* const bits = pointer(buffer<uint8_t>(32));
  FILL(pointer(a), 64, static_cast<float>(i - 9));
  vcmp_lt(pointer(a), pointer(b), 1, 1, 1, 1, 8, 8, 8);
  pipe_barrier(PIPE_V);
  vsel(pointer(c), pointer(b), pointer(a), 1, 1, 1, 1, 8, 8, 8);
  EACH(pointer(c), 64, static_cast<float>(i < 7 ? -2 : i - 9));
  vcmpvs_ge(bits, pointer(a), 50.0F, 1, 1, 1, 8, 8);
  pipe_barrier(PIPE_V);
  vreducev2(pointer(c), pointer(a), bits, 1, 1, 0, 8, 0);
  ascendc_assert(get_rsvd_cnt() == 5, "kept");
  EACH(pointer(c), 5, static_cast<float>(50 + i));
  vcgadd(pointer(c), pointer(a), 1, 1, 1, 8);
  EACH(pointer(c), 8, static_cast<float>(64 * i + 28 - 72));
  asc_repeat_reduce_max_only_value(pointer(c), pointer(a), 20);
  EACH(pointer(c), 1, 10.0F);
}

// chips: 910b
KERNEL(gathers_keep_the_mask) {
  __ubuf__ uint32_t* const offsets = pointer(b.ReinterpretCast<uint32_t>());
  FILL(pointer(a), 64, static_cast<float>(i));
  FILL(offsets, 64, (7 - i % 8) * 32);
  set_vector_mask(0, 3);
  asc_gather_datablock(pointer(c), pointer(a), offsets, 8, 1, 1);
  EACH(pointer(c), 64, static_cast<float>((7 - i / 8) * 8 + i % 8));
  asc_gather(pointer(c), pointer(a), offsets, 8, 1);
  EACH(pointer(c), 4, static_cast<float>(i < 2 ? 56 - 8 * i : 56 + i));
}

// chips: 910b
KERNEL(padded_copies) {
  asc_copy_ub2gm_align_sync(pointer(y), pointer(b), 12);
  asc_set_copy_pad_val(9.0F);
  asc_copy_gm2ub_align(pointer(a), pointer(y), 1, 12, 2, 3, 0, 0);
  EACH(pointer(a), 8, i >= 2 && i < 5 ? -2.0F : 9.0F);
}

#else

// chips: 950
KERNEL(register_store_with_no_barrier) {
  __ubuf__ float* const at = pointer(a);
  const bool is_fixed = fixed();
  __VEC_SCOPE__ {
    vector_float stored;
    vector_float loaded_again;
    asc_duplicate_scalar(stored, 1.0F);
    asc_storealign(at, stored, asc_create_mask_b32(PAT_ALL));  // first
    if (is_fixed) asc_mem_bar(VST_VLD);
    vlds(loaded_again, at, 0, NORM);  // expect: error vf-race RAW LocalMemBar "asc_storealign"
    vsts(loaded_again, at, 64, NORM_B32, pset_b32(PAT_ALL));
  }
}

// chips: 950
KERNEL(register_loads_and_conversions) {
  __ubuf__ float* from = pointer(a);
  __ubuf__ int16_t* to = pointer(b.ReinterpretCast<int16_t>());
  FILL(from, 128, static_cast<float>(i) * 300.0F + 0.5F);
  __VEC_SCOPE__ {
    uint32_t remaining = 120;
    vector_float first;
    asc_loadalign_brc_elem(first, from, 1);
    for (uint16_t turn = 0; turn < 2; ++turn) {
      const vector_bool mask = asc_update_mask_b32(remaining);
      vector_float lanes;
      vector_int16_t narrow;
      asc_loadalign_postupdate(lanes, from, 64);
      asc_sub(lanes, lanes, first, mask);
      vadds(lanes, lanes, 0.25F, mask, MODE_ZEROING);
      asc_float2int16_ru_sat(narrow, lanes, mask);
      vsts(narrow, to, 64, PK_B32, mask, POST_UPDATE);
    }
  }
  EACH(pointer(b.ReinterpretCast<int16_t>()), 120, i > 110 ? 32767 : 300 * (i - 1) + 1);
}

// chips: 950
KERNEL(unaligned_stores_and_block_loads) {
  __ubuf__ float* from = pointer(a);
  __ubuf__ float* to = pointer(b) + 1;
  FILL(from, 256, static_cast<float>(i));
  __VEC_SCOPE__ {
    vector_store_unalign carry;
    for (uint16_t turn = 0; turn < 2; ++turn) {
      vector_float lanes;
      asc_loadalign_postupdate(lanes, from, 2, 1, asc_create_mask_b32(PAT_ALL));
      asc_storeunalign_postupdate(to, carry, lanes, 10);
    }
    asc_storeunalign_post(to, carry, 0);
  }
  EACH(pointer(b) + 1, 21, i == 20 ? -2.0F : as_float(i / 10 * 8 + i % 10 / 8 * 8 + i % 10));
}

// chips: 950
KERNEL(gathered_bytes_fill_wider_lanes) {
  __ubuf__ int8_t* const table = pointer(a.ReinterpretCast<int8_t>());
  __ubuf__ int8_t* const to = pointer(b.ReinterpretCast<int8_t>());
  FILL(table, 128, -i);
  __VEC_SCOPE__ {
    vector_int16_t indices;
    vector_int8_t bytes;
    asc_arange(indices, 0);
    asc_gather(bytes, table, reinterpret_cast<vector_uint16_t&>(indices), asc_create_mask_b16(PAT_ALL));
    asc_storealign(to, bytes, asc_create_mask_b8(PAT_ALL));
  }
  EACH(to, 256, i % 2 == 0 ? -i / 2 : 0);
}

// chips: 950
KERNEL(looped_and_boxed_copies) {
  FILL(pointer(a), 64, static_cast<float>(i));
  asc_copy_ub2gm_sync(pointer(y), pointer(a), 256);
  asc_set_gm2ub_loop_size(2, 1);
  asc_set_gm2ub_loop1_stride(128, 32);
  asc_copy_gm2ub(pointer(b), pointer(y), 32);
  asc_set_gm2ub_loop_size(1, 1);
  EACH(pointer(b), 16, as_float(i / 8 * 32 + i % 8));
  asc_set_ndim_loop0_stride(1, 8);
  asc_set_ndim_loop1_stride(8, 1);
  asc_set_ndim_pad_value(9.0F);
  asc_ndim_copy_gm2ub(pointer(c), pointer(y), 7, 2, 1, 1, 1, 1, 0, true, asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM);
  EACH(pointer(c), 16, i % 8 == 0 ? 9.0F : as_float((i % 8 - 1) * 8 + i / 8));
}

// chips: 950
KERNEL(atomics_of_the_scalar_unit) {
  asc_store_dev(pointer(z), 12);
  ascendc_assert(asc_atomic_sub(pointer(z), 2) == 12 && atomicOr(pointer(z), 1) == 10, "former values");
  ascendc_assert(ld_dev(pointer(z), 0) == 11, "last value");
}

// The numbers are k + 2i, the factor 1 + i. Their product is (k - 2) + (k + 2)i.
template <class E>
__aicore__ inline void check_complex(LocalTensor<E> numbers, LocalTensor<E> factors, LocalTensor<E> results) {
  using C = Complex<E>;
  constexpr int32_t kNumbers = 100;
  __ubuf__ E* const parts = pointer(results);
  const LocalTensor<C> u = numbers.template ReinterpretCast<C>();
  const LocalTensor<C> v = factors.template ReinterpretCast<C>();
  const LocalTensor<C> w = results.template ReinterpretCast<C>();
  FILL(pointer(numbers), 2 * kNumbers, static_cast<E>(i % 2 == 0 ? i / 2 : 2));
  FILL(parts + 2 * kNumbers, 2, static_cast<E>(7));
  Duplicate(v, C(1, 1), kNumbers);
  Mul(w, u, v, kNumbers);
  EACH(parts, 2 * kNumbers + 2, static_cast<E>(i >= 2 * kNumbers ? 7 : i % 2 == 0 ? i / 2 - 2 : i / 2 + 2));
  Div(w, w, v, kNumbers);
  EACH(parts, 2 * kNumbers, pointer(numbers)[i]);
  Divs(w, u, C(0, 2), kNumbers);
  EACH(parts, 2 * kNumbers, static_cast<E>(i % 2 == 0 ? 1.0F : as_float(i / 2) * -0.5F));
  Subs(w, C(3, 1), u, kNumbers);
  Add(w, w, u, kNumbers);
  Adds(w, w, C(0, 3), kNumbers);
  Abs(numbers, w, kNumbers);
  EACH(pointer(numbers), kNumbers, static_cast<E>(5));
}

// chips: 950
KERNEL(complex_tensors) {
  check_complex(a, b, c);
  check_complex(a.ReinterpretCast<half>(), b.ReinterpretCast<half>(), c.ReinterpretCast<half>());
}

// chips: 950
KERNEL(complex_numbers_in_one_register) {
  FILL(pointer(a), 64, static_cast<float>(i));
  __ubuf__ complex64* const from = pointer(a.ReinterpretCast<complex64>());
  __ubuf__ complex64* const to = pointer(b.ReinterpretCast<complex64>());
  __VEC_SCOPE__ {
    uint32_t count = 20;
    Reg::MaskReg mask = Reg::UpdateMask<complex64>(count);
    Reg::MaskReg all = Reg::CreateMask<complex64>();
    Reg::RegTensor<complex64> numbers;
    Reg::RegTensor<complex64> turn;
    Reg::LoadAlign(numbers, from);
    Reg::Duplicate(turn, complex64(0, 1), mask);
    Reg::Mul(numbers, numbers, turn, mask);
    Reg::StoreAlign(to, numbers, all);
  }
  EACH(pointer(b), 64, static_cast<float>(i >= 40 ? 0 : i % 2 == 0 ? -i - 1 : i - 1));
}

#endif
