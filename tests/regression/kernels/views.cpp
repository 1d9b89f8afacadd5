// A pointer belongs to what it was derived from, and a tensor ends where its stated length does (O70).
#include "bench.h"

KERNEL(a_pointer_store_runs_into_the_next_buffer) {
  pointer(a)[4 * kCount - (fixed() ? 1 : 0)] = 1.0F;  // expect: error out-of-bounds "another buffer owns"
}

KERNEL(a_pointer_load_runs_into_the_buffer_before) {
  loaded = pointer(b)[fixed() ? 0 : -1];  // expect: warning out-of-bounds
}

KERNEL(addresses_lie_side_by_side) {
  constexpr uint64_t kBytes = 4 * kCount * sizeof(float);
  const uint64_t first = a.GetPhyAddr();
  ascendc_assert(b.GetPhyAddr() - first == kBytes && c.GetPhyAddr() / 32 - first / 32 == 2 * kBytes / 32);
  ascendc_assert(a[4 * kCount].GetPhyAddr() == b.GetPhyAddr() && first >> 32 == 0);
  ascendc_assert(pointer(c) - pointer(a) == 8 * kCount && pointer(a) + 4 * kCount == pointer(b));
  ascendc_assert(pointer(a) + 5 * kCount > pointer(b) && reinterpret_cast<uint64_t>(pointer(a)) == first);
  // Cut to 32 bits, an address is the same number.
  Duplicate(c, 1.0F, static_cast<uint32_t>(b.GetPhyAddr()) - static_cast<uint32_t>(first) - kBytes + kCount);
}

KERNEL(a_distance_leads_from_one_buffer_to_another) {
  const volatile int64_t distance = pointer(c) - pointer(a);
  ascendc_assert(pointer(a)[distance] == -3.0F);
  ascendc_assert(*reinterpret_cast<__ubuf__ float*>(a.GetPhyAddr() + (c.GetPhyAddr() - a.GetPhyAddr())) == -3.0F);
  pointer(a)[fixed() ? distance : distance / 2] = 1.0F;  // expect: error out-of-bounds "another buffer owns"
}

KERNEL(an_address_keeps_its_buffer_on_its_way_to_a_pointer) {
  uint64_t address = a.GetPhyAddr();
  address += (fixed() ? 3 : 4) * kCount * sizeof(float);
  *reinterpret_cast<__ubuf__ float*>(address) = 1.0F;  // expect: error out-of-bounds "another buffer owns"
}

KERNEL(a_length_is_checked_after_a_thousand_others) {
  TBuf<TPosition::VECCALC> shared;
  pipe.InitBuffer(shared, 1001 * 32);
  for (uint32_t i = 0; i < 1001; ++i) pointer(shared.GetWithOffset<float>(8, i * 32))[0] = 1.0F;
  const auto late = shared.GetWithOffset<float>(8, 999 * 32);
  ascendc_assert(late(0) == 1.0F);
  sync<HardEvent::S_V>();
  Duplicate(late, 2.0F, fixed() ? 8 : 16);  // expect: error out-of-bounds "into another"
}

__aicore__ inline void number_all(int32_t* values, int32_t count) {
  for (int32_t i = 0; i < count; ++i) values[i] = i;  // expect: error out-of-bounds "local array"
}

KERNEL(a_local_array_is_overrun_through_a_pointer) {
  int32_t few[2];
  int32_t more[4];
  number_all(few, 2);
  number_all(more, fixed() ? 4 : 5);
  ascendc_assert(few[1] + more[3] == 4);
}

KERNEL(a_slice_overruns_into_the_next) {
  TBuf<TPosition::VECCALC> shared;
  pipe.InitBuffer(shared, 1024);
  const auto head = shared.GetWithOffset<float>(kCount, 0);
  shared.GetWithOffset<float>(kCount, kCount * sizeof(float));
  Duplicate(head, 1.0F, fixed() ? kCount : kCount + 8);  // expect: error out-of-bounds "into another"
}

KERNEL(a_slice_overruns_into_the_rest_of_its_buffer) {
  a.SetSize(kCount - 1);
  Duplicate(a, 1.0F, fixed() ? kCount : kCount + 8);  // expect: warning out-of-bounds "CPU debugger"
  sync<HardEvent::V_MTE3>();
  DataCopy(y, a, kCount + 8);
}

KERNEL(a_static_tensor_is_read_into_the_next) {
  const LocalTensor<float> head(TPosition::VECCALC, 0, kCount);
  const LocalTensor<float> tail(TPosition::VECCALC, kCount * sizeof(float), kCount);
  DataCopy(y, head, fixed() ? kCount : 2 * kCount);  // expect: error out-of-bounds
}

KERNEL(a_static_tensor_is_overrun_through_a_pointer) {
  const LocalTensor<float> head(TPosition::VECCALC, 0, kCount);
  const LocalTensor<float> tail(TPosition::VECCALC, kCount * sizeof(float), kCount);
  pointer(head)[fixed() ? 0 : kCount] = 1.0F;  // expect: error out-of-bounds "into another"
}

// options: --auto-sync on
KERNEL(slices_may_overlap_and_be_indexed_before_their_start) {
  TBuf<TPosition::VECCALC> shared;
  pipe.InitBuffer(shared, 1024);
  const auto both = shared.Get<float>(2 * kCount);
  const auto second = shared.GetWithOffset<float>(kCount, kCount * sizeof(float));
  Duplicate(both, 1.0F, 2 * kCount);
  Abs(b, second[-8], kCount);
  sync<HardEvent::V_MTE3>();
  DataCopy(y, b, kCount);
}

KERNEL(the_size_of_a_tensor_that_has_none) {
  if (fixed()) x.SetGlobalBuffer(pointer(x), kCount);
  loaded = x[8].GetSize() == kCount ? 1.0F : 0.0F;  // expect: warning uninitialised "no size"
}

#if __NPU_ARCH__ == 3510
// chips: 950
KERNEL(a_register_is_stored_into_the_next_buffer) {
  __ubuf__ float* const to = pointer(a) + (fixed() ? 3 : 4) * kCount;
  __VEC_SCOPE__ {
    Reg::RegTensor<float> ones;
    Reg::MaskReg all = Reg::CreateMask<float, Reg::MaskPattern::ALL>();
    Reg::Duplicate(ones, 1.0F);
    Reg::StoreAlign(to, ones, all);  // expect: error out-of-bounds "another buffer owns"
  }
}

// chips: 950
KERNEL(a_vector_function_sees_the_distance_between_buffers) {
  __ubuf__ float* const from = pointer(a);
  __ubuf__ float* const to = pointer(b);
  __VEC_SCOPE__ {
    Reg::RegTensor<float> distance;
    Reg::MaskReg all = Reg::CreateMask<float, Reg::MaskPattern::ALL>();
    Reg::Duplicate(distance, static_cast<float>(to - from));
    Reg::StoreAlign(to, distance, all);
  }
  sync<HardEvent::V_S>();
  ascendc_assert(b.GetValue(0) == 4 * kCount);
}

// chips: 950
KERNEL(complex_operands_overlap_in_part) {
  const auto numbers = a.ReinterpretCast<complex64>();
  Add(numbers[fixed() ? 0 : 4], numbers, b.ReinterpretCast<complex64>(), kCount);  // expect: error operand-overlap
}

// chips: 950
KERNEL(a_static_tensor_reaches_the_reserved_top) {
  const uint32_t at = (fixed() ? 240 : 250) * 1024;
  const LocalTensor<float> top(TPosition::VECCALC, at, kCount);  // expect: warning out-of-bounds "reserved"
  Duplicate(top, 5.0F, kCount);
  sync<HardEvent::V_S>();
  ascendc_assert(top.GetValue(kCount - 1) == 5.0F);
}

// The reserved top of UB can be read.
// chips: 950
KERNEL(an_unused_register_is_loaded_past_the_end_of_ub) {
  __ubuf__ float* const from = pointer(a) + 256 * 256 - (fixed() ? kCount : 8);
  __VEC_SCOPE__ {
    Reg::RegTensor<float> unused;
    Reg::LoadAlign(unused, from);  // expect: error out-of-bounds "past the end of UB"
  }
}

__simt_vf__ __aicore__ inline void number(__ubuf__ float* to) {
  to[threadIdx.x] = 1.0F;  // expect: error out-of-bounds "another buffer owns"
}

// chips: 950
KERNEL(threads_store_into_the_next_buffer) { asc_vf_call<number>(dim3(4 * kCount + (fixed() ? 0 : 1)), pointer(a)); }
#endif

KERNEL(a_hint_of_a_length_is_no_bound) {
  a.SetBufferLen(kCount);
  Duplicate(a, 1.0F, kCount);
}
