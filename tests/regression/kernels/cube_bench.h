// What the kernels for cube cores start with. A file defines CORES as the qualifier of the kernels that follow.
#pragma once

#include "bench.h"

// The elements of one fractal of 16 x 16.
inline constexpr int32_t kTile = 256;

// Three arguments, and tensors in each memory. L1, L0A and L0B hold ones. All pipes are idle.
class CubeBench {
 public:
  __attribute__((noinline)) __aicore__ CubeBench(GM_ADDR x_address, GM_ADDR y_address, GM_ADDR z_address) {
    x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x_address));
    y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y_address));
    z.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(z_address));
    InitConstValue(l1, InitConstValueParams<half>(1, 16 * 8, 0, half(1.0F)));
    PipeBarrier<PIPE_ALL>();
    load(la, 8);
    load(lb, 8);
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void show(GM_ADDR /*rows*/) {}

 protected:
  // One instruction each: of MTE2, MTE1, M and FIX.
  __aicore__ void fetch(const GlobalTensor<float>& from) { DataCopy(l1.ReinterpretCast<float>(), from, kCount); }

  __aicore__ void load(const LocalTensor<half>& to, uint8_t fractals = 1) {
#if __NPU_ARCH__ == 2201
    LoadData(to, l1, LoadData2DParams(0, fractals, 1, 0, 0, false, 0));
#else
    LoadData(to, l1, LoadData2DParamsV2(0, 0, fractals, 1, fractals, fractals, false, 0));
#endif
  }

  enum Start { kFromZero, kFromOld };
  __aicore__ void multiply(Start start = kFromZero, uint8_t unit_flag = 0, uint16_t m = 16, uint16_t n = 16) {
    Mmad(lc, la, lb, MmadParams(m, n, 16, unit_flag, false, start == kFromZero));
  }

  // `DataCopy`, which has no barrier of its own.
  template <class Tensor>
  __aicore__ void store(const Tensor& to, uint8_t unit_flag = 0) {
    DataCopyCO12DstParams params(16, 16, 16, 16, NoQuant, 0, false, true);
    params.unitFlag = unit_flag;
    SetFixpipeNz2ndFlag(1, 1, 1);
    DataCopy(to, lc, params);
  }

  // Leaves a result in L0C that FIX may read.
  __aicore__ void compute(uint16_t k = 16) {
    Mmad(lc, la, lb, MmadParams(16, 16, k, 0, false, true));
    sync<HardEvent::M_FIX>();
  }

  TPipe pipe;
  GlobalTensor<float> x;
  GlobalTensor<float> y;
  GlobalTensor<int32_t> z;
  LocalTensor<half> l1{TPosition::A1, 0, 8 * kTile};
  LocalTensor<half> la{TPosition::A2, 0, 8 * kTile};
  LocalTensor<half> lb{TPosition::B2, 0, 8 * kTile};
  LocalTensor<float> lc{TPosition::CO1, 0, 16 * kTile};
  LocalTensor<float> a{TPosition::VECCALC, 0, kTile};
  LocalTensor<float> b{TPosition::VECCALC, kTile * sizeof(float), kTile};
};

#undef KERNEL
#define KERNEL(name)                      \
  struct name##_kernel : CubeBench {      \
    using CubeBench::CubeBench;           \
    __aicore__ void run();                \
  };                                      \
  extern "C" __global__ CORES ENTRY(name) \
  __aicore__ inline void name##_kernel::run()
