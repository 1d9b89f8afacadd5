// What every kernel of the regression suite starts with. ../README.md describes the annotations.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

// One vector of floats.
inline constexpr int32_t kCount = 64;

using InQueue = TQue<TPosition::VECIN, 1>;
using OutQueue = TQue<TPosition::VECOUT, 1>;

// Whether this run is of the revision that fixes the kernel's fault.
__aicore__ inline bool fixed() { return TILING_KEY_IS(1); }

template <HardEvent event>
__aicore__ inline void sync() {
  const TEventID id = GetTPipePtr()->FetchEventID(event);
  SetFlag<event>(id);
  WaitFlag<event>(id);
}

// These two move exactly `count` elements.
template <class T>
__aicore__ inline void copy_in(const LocalTensor<T>& to, const GlobalTensor<T>& from, int64_t count) {
  DataCopyPad(to, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0), DataCopyPadExtParams<T>());
}

template <class T>
__aicore__ inline void copy_out(const GlobalTensor<T>& to, const LocalTensor<T>& from, int64_t count) {
  DataCopyPad(to, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
}

// Takes a tensor through its queue's forward edge.
template <class Queue, class T>
__aicore__ inline LocalTensor<T> pass(Queue& queue, const LocalTensor<T>& tensor) {
  queue.EnQue(tensor);
  return queue.template DeQue<T>();
}

template <class T>
__aicore__ inline void flush(const GlobalTensor<T>& line) {
  DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(line);
}

template <class T>
__aicore__ inline __ubuf__ T* pointer(const LocalTensor<T>& tensor) {
  return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
}

template <class T>
__aicore__ inline __gm__ T* pointer(const GlobalTensor<T>& tensor) {
  return tensor.GetPhyAddr(0);
}

// Three arguments, and three buffers of four vectors each that hold -1, -2 and -3. All pipes are idle.
class Bench {
 public:
  // Not inlined, so that each kernel is quick to compile.
  __attribute__((noinline)) __aicore__ Bench(GM_ADDR x_address, GM_ADDR y_address, GM_ADDR z_address)
      : a(filled(-1)), b(filled(-2)), c(filled(-3)) {
    x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x_address));
    y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y_address));
    z.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(z_address));
    PipeBarrier<PIPE_ALL>();
  }

#ifdef SHOW_UB
  // Most kernels leave their results in UB, where no witness looks. This copies them to a row of a fourth argument.
  __attribute__((noinline)) __aicore__ void show(GM_ADDR rows) {
    constexpr int32_t kShown = 2048;
    GlobalTensor<float> row;
    row.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(rows) + GetBlockIdx() * (kShown + kCount));
    PipeBarrier<PIPE_ALL>();
    SetAtomicNone();
    if (GetBlockIdx() >= 8) return;
    DataCopy(row, LocalTensor<float>(TPosition::VECCALC, 0, kShown), kShown);
    WriteGmByPassDCache(reinterpret_cast<__gm__ int32_t*>(row.GetPhyAddr(kShown)), __builtin_bit_cast(int32_t, loaded));
  }
#endif

 protected:
  // A further buffer, which nothing has written. It lies after all earlier ones.
  template <class T = float>
  __aicore__ LocalTensor<T> buffer(uint32_t count) {
    TBuf<TPosition::VECCALC> slot;
    pipe.InitBuffer(slot, count * sizeof(T));
    return slot.Get<T>();
  }

  // A queue whose buffers hold one vector each.
  template <class Queue>
  __aicore__ Queue queue_of(uint8_t buffers) {
    Queue queue;
    pipe.InitBuffer(queue, buffers, kCount * sizeof(float));
    return queue;
  }

  TPipe pipe;
  GlobalTensor<float> x;
  GlobalTensor<float> y;
  GlobalTensor<int32_t> z;
  LocalTensor<float> a;
  LocalTensor<float> b;
  LocalTensor<float> c;
  float loaded = 0;  // keeps a scalar load alive

 private:
  __aicore__ LocalTensor<float> filled(float value) {
    const LocalTensor<float> tensor = buffer(4 * kCount);
    Duplicate(tensor, value, 4 * kCount);
    return tensor;
  }
};

#ifdef SHOW_UB
#define ENTRY(name)                                           \
  void name(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR shown) { \
    name##_kernel kernel(x, y, z);                            \
    kernel.run();                                             \
    kernel.show(shown);                                       \
  }
#else
#define ENTRY(name) \
  void name(GM_ADDR x, GM_ADDR y, GM_ADDR z) { name##_kernel(x, y, z).run(); }
#endif

// A kernel whose body follows, and sees the members of a Bench.
#define KERNEL(name)                           \
  struct name##_kernel : Bench {               \
    using Bench::Bench;                        \
    __aicore__ void run();                     \
  };                                           \
  extern "C" __global__ __aicore__ ENTRY(name) \
  __aicore__ inline void name##_kernel::run()
