// y = x + 1, 64 floats a block. Key 0 is clean, key 1 does nothing, and key 2 adds a fault for each setting to act on.
#include "kernel_operator.h"
using namespace AscendC;

#if __has_include("extra.h")
#include "extra.h"
#endif
#if __has_include("atvoss/extra.h")
#include "atvoss/extra.h"
#endif
#if defined(DTYPE_EXTRA) || DETERMINISTIC_MODE
#define AMOUNT 2
#endif
#ifndef AMOUNT
#define AMOUNT 1
#endif

__aicore__ inline void meet_every_setting(LocalTensor<float> tile, GlobalTensor<float> out, GM_ADDR workspace) {
  TBuf<TPosition::VECCALC> room;
  GetTPipePtr()->InitBuffer(room, 1 << 16);
  LocalTensor<float> spare = room.Get<float>();
  // Fresh memory, as an output.
  GlobalTensor<float> fresh;
  fresh.SetGlobalBuffer((__gm__ float*)workspace);
  DataCopy(spare, fresh, 8);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out[8], spare, 8);
  PipeBarrier<PIPE_ALL>();
  // Twice through more bytes than a small L2 holds.
  for (int part = 0; part < 8; ++part) {
    DataCopy(spare, fresh[part % 4 << 14], 1 << 14);
    PipeBarrier<PIPE_ALL>();
  }
#if __NPU_ARCH__ == 3510
  // A race inside a register function.
  auto* stored = (__ubuf__ float*)spare[64].GetPhyAddr();
  auto* loaded = (__ubuf__ float*)spare[128].GetPhyAddr();
  Duplicate(spare[64], 0.0F, 64);
  PipeBarrier<PIPE_ALL>();
  __VEC_SCOPE__ {
    Reg::RegTensor<float> ones, copy;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::Duplicate(ones, 1.0F);
    Reg::StoreAlign(stored, ones, all);
    Reg::LoadAlign(copy, stored);
    Reg::StoreAlign(loaded, copy, all);
  }
  PipeBarrier<PIPE_ALL>();
#endif
  // A race that auto-sync prevents, and a store that stays in the scalar cache.
  Duplicate(tile, 5.0F, 8);
  out.SetValue(32, tile.GetValue(0));
}

#ifdef WITH_CUBE
extern "C" __global__ __mix__(1, 2)
#else
extern "C" __global__ __aicore__
#endif
    void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  (void)tiling;
  GlobalTensor<float> in, out;
  in.SetGlobalBuffer((__gm__ float*)x + 64 * GetBlockIdx());
  out.SetGlobalBuffer((__gm__ float*)y + 64 * GetBlockIdx());
#ifdef WITH_CUBE
  if ASCEND_IS_AIC {
    Trap();
  }
  return;
#endif
  if (TILING_KEY_IS(1)) return;
  if (TILING_KEY_IS(0) || TILING_KEY_IS(2)) {
    TPipe pipe;
    TBuf<TPosition::VECCALC> room;
    pipe.InitBuffer(room, 256);
    LocalTensor<float> tile = room.Get<float>();
    DataCopy(tile, in, 64);
    PipeBarrier<PIPE_ALL>();
    Adds(tile, tile, static_cast<float>(AMOUNT), 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, tile, 64);
    PipeBarrier<PIPE_ALL>();
    if (TILING_KEY_IS(2)) meet_every_setting(tile, out, workspace);
  }
}
