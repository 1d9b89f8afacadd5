// What the kernels for Matmul start with: the square of x, 32 x 32 floats in four tiles. z is the system workspace.
#pragma once

#include "bench.h"
#include "lib/matmul_intf.h"

inline constexpr int32_t kSide = 32;
inline constexpr int32_t kTile = 256;

using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
using OnCube = MatmulImpl<Floats, Floats, Floats>;
using Requested = Matmul<Floats, Floats, Floats>;

class MatmulBench {
 public:
  __attribute__((noinline)) __aicore__ MatmulBench(GM_ADDR x_address, GM_ADDR y_address, GM_ADDR z_address)
      : workspace(z_address) {
    x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x_address));
    y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y_address));
    tiling.M = tiling.N = tiling.Ka = tiling.Kb = tiling.singleCoreM = tiling.singleCoreN = tiling.singleCoreK = kSide;
    tiling.baseM = tiling.baseN = tiling.baseK = 16;
    tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.dbL0C = 1;
    tiling.depthA1 = tiling.depthB1 = tiling.dbL0A = tiling.dbL0B = 2;
    Duplicate(a, 1.0F, kTile);
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void show(GM_ADDR /*rows*/) {}

 protected:
  template <class Object>
  __aicore__ void choose(Object& product) {
    product.SetTensorA(x);
    product.SetTensorB(x);
  }

  TPipe pipe;
  TCubeTiling tiling;
  GlobalTensor<float> x;
  GlobalTensor<float> y;
  GM_ADDR workspace;
  LocalTensor<float> a{TPosition::VECCALC, 0, kTile};
  LocalTensor<float> b{TPosition::VECCALC, kTile * sizeof(float), kTile};
  LocalTensor<float> spare_l1{TPosition::A1, 64 << 10, kTile};
};

#define REGISTER(object) REGIST_MATMUL_OBJ(&pipe, workspace, object, &tiling)

#undef KERNEL
#define KERNEL(name)                      \
  struct name##_kernel : MatmulBench {    \
    using MatmulBench::MatmulBench;       \
    __aicore__ void run();                \
  };                                      \
  extern "C" __global__ CORES ENTRY(name) \
  __aicore__ inline void name##_kernel::run()
