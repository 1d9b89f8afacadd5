// Register vector functions (O42 to O46, O66).
// chips: 950
// options: --strict
#include "bench.h"

using Reg::MemType;
using Floats = Reg::RegTensor<float>;

// In each function, `ones` differs from all that the buffers hold.
struct Registers {
  __aicore__ Registers() { Reg::Duplicate(ones, 1.0F); }

  Reg::MaskReg all = Reg::CreateMask<float>();
  Floats ones;
  Floats first;
  Floats second;
};

KERNEL(L64) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::StoreAlign(pointer(a), r.ones, r.all);
  }
  __VEC_SCOPE__ {
    Registers r;
    Reg::LoadAlign(r.first, pointer(a));
    Reg::StoreAlign(pointer(b), r.first, r.all);
  }
}

KERNEL(L65) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::StoreAlign(pointer(a), r.ones, r.all);  // first
    if (fixed()) Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
    Reg::LoadAlign(r.first, pointer(a));  // expect: error vf-race RAW LocalMemBar
    Reg::StoreAlign(pointer(b), r.first, r.all);
  }
}

// options: --cce-simd-vf-fusion=true
KERNEL(read_after_write_under_fusion) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::StoreAlign(pointer(a), r.ones, r.all);
    if (fixed()) Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
    Reg::LoadAlign(r.first, pointer(a));  // expect: warning vf-race RAW LocalMemBar
    Reg::StoreAlign(pointer(b), r.first, r.all);
  }
}

KERNEL(L66) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::StoreAlign(pointer(a), r.ones, r.all);
    Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
    Reg::LoadAlign(r.first, pointer(a));
    Reg::StoreAlign(pointer(b), r.first, r.all);
  }
}

KERNEL(L67) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::StoreAlign(pointer(a), r.ones, r.all);  // first
    Reg::LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
    if (fixed()) Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
    Reg::LoadAlign(r.first, pointer(a));  // expect: error vf-race RAW LocalMemBar
    Reg::StoreAlign(pointer(b), r.first, r.all);
  }
}

KERNEL(L68) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::LoadAlign(r.first, pointer(a));
    Reg::Abs(r.second, r.first, r.all);
    Reg::StoreAlign(pointer(a), r.second, r.all);
  }
}

KERNEL(L69) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::StoreAlign(pointer(a), r.ones, r.all);
    Reg::LoadAlign(r.ones, pointer(a));
    Reg::StoreAlign(pointer(b), r.ones, r.all);
  }
}

KERNEL(L70) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::LoadAlign(r.first, pointer(a));  // first
    if (fixed()) Reg::LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
    Reg::StoreAlign(pointer(a), r.ones, r.all);  // expect: warning vf-race WAR LocalMemBar
    Reg::StoreAlign(pointer(b), r.first, r.all);
  }
}

__simt_vf__ __aicore__ inline void copy_by_last_thread(__ubuf__ float* to, __ubuf__ float* from) {
  if (threadIdx.x + 1 == blockDim.x) to[0] = from[0];
}

KERNEL(L72) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::StoreAlign(pointer(a), r.ones, r.all);
  }
  asc_vf_call<copy_by_last_thread>(dim3(1), pointer(b), pointer(a));
  asc_vf_call<copy_by_last_thread>(dim3(2), pointer(c), pointer(b));
}

KERNEL(L92) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::LoadAlign(r.first, pointer(a));
    Reg::StoreAlign(pointer(b), r.first, r.all);
    Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
    Reg::LoadAlign(r.second, pointer(b));
    Reg::StoreAlign(pointer(a), r.second, r.all);
  }
}

__simd_vf__ inline void copy_lanes(__ubuf__ float* to, __ubuf__ float* from, uint32_t count) {
  Floats values;
  Reg::MaskReg lanes = Reg::UpdateMask<float>(count);
  Reg::LoadAlign(values, from);
  Reg::StoreAlign(to, values, lanes);
}

KERNEL(L93) {
  DataCopy(a[32], x, 32);
  asc_vf_call<copy_lanes>(pointer(b), pointer(a), 32);
}

KERNEL(L94) {
  DataCopy(a[32], x, 32);  // first
  if (fixed()) sync<HardEvent::MTE2_V>();
  asc_vf_call<copy_lanes>(pointer(b), pointer(a), kCount);  // expect: error pipe-race RAW MTE2_V
}

__simd_vf__ inline void squeeze(__ubuf__ float* to, __ubuf__ float* from) {
  Registers r;
  Reg::UnalignReg tail;
  Reg::ClearSpr<SpecialPurposeReg::AR>();
  Reg::LoadAlign(r.first, from);
  Reg::Squeeze<float, Reg::GatherMaskMode::STORE_REG>(r.second, r.first, r.all);
  Reg::StoreUnAlign<float, Reg::PostLiteral::POST_MODE_UPDATE>(to, r.second, tail);
  Reg::StoreUnAlignPost(to, tail);
}

KERNEL(L99) {
  DataCopy(a, x, kCount);
  sync<HardEvent::MTE2_V>();
  asc_vf_call<squeeze>(pointer(b), pointer(a));
  loaded = a.GetValue(GetSpr<SpecialPurposeReg::AR>() / sizeof(float) - 1);
}

KERNEL(L100) {
  asc_vf_call<squeeze>(pointer(b), pointer(a));  // first
  const int64_t kept = GetSpr<SpecialPurposeReg::AR>() / sizeof(float);
  if (fixed()) sync<HardEvent::V_S>();
  loaded = b.GetValue(kept - 1);  // expect: warning pipe-race RAW V_S
}

KERNEL(a_store_may_depend_on_a_scalar_load) {
  __VEC_SCOPE__ {
    Registers r;
    Reg::Adds(r.first, r.ones, a.GetValue(0), r.all);
    if (fixed()) Reg::LocalMemBar<MemType::SCALAR_LOAD, MemType::VEC_STORE>();
    Reg::StoreAlign(pointer(a), r.first, r.all);  // expect: note vf-race WAR
  }
}
