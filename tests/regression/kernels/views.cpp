// A pointer belongs to what it was derived from, and a tensor ends where its stated length does (O70).
#include "bench.h"

KERNEL(a_pointer_store_runs_into_the_next_buffer) {
  pointer(a)[4 * kCount - (fixed() ? 1 : 0)] = 1.0F;  // expect: error out-of-bounds "another buffer owns"
}

KERNEL(a_pointer_load_runs_into_the_buffer_before) {
  loaded = pointer(b)[fixed() ? 0 : -1];  // expect: warning out-of-bounds
}

KERNEL(addresses_of_32_bits_lie_side_by_side) {
  const auto low = [](const LocalTensor<float>& tensor) { return static_cast<uint32_t>(tensor.GetPhyAddr()); };
  assert(low(b) - low(a) == 4 * kCount * sizeof(float));
  // The distance between two pointers leads from one to the other.
  const volatile int64_t distance = pointer(c) - pointer(a);
  assert(pointer(a)[distance] == -3.0F);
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
