// DeformableOffsets: samples x at each window's shifted taps. The simplest SIMT kernel: threads share nothing.
#include "tap.h"

namespace port {

// A thread takes one channel of one window.
template <class T, class Index>
__simt_vf__ __launch_bounds__(kDeformableThreads) inline void sample(__gm__ const T* x, __gm__ const T* offsets,
                                                                     __gm__ T* y,
                                                                     __gm__ const DeformableTiling* tiling) {
  const DeformableTiling t = *tiling;
  const Index channels = t.channels;
  const Index items = t.batch * t.rows.positions * t.columns.positions * channels;
  for (Index item = first_item(); item < items; item += all_threads()) {
    const Index channel = item % channels;
    for (Index k = 0; k < t.rows.taps * t.columns.taps; ++k) {
      const Tap<Index> tap(t, offsets, item / channels, channel / Index(channels / t.groups), k);
      float sum = 0;
      tap.for_neighbours(
          [&](int dy, int dx, Index at) { sum += tap.row.weight(dy) * tap.column.weight(dx) * x[at + channel]; });
      y[tap.in_y + channel] = T(tap.mask * sum);
    }
  }
}

template <class T, class Index>
__aicore__ inline void run(GM_ADDR x, GM_ADDR offsets, GM_ADDR y, GM_ADDR tiling) {
  asc_vf_call<sample<T, Index>>(dim3(kDeformableThreads), pointer_to<T>(x), pointer_to<T>(offsets), pointer_to<T>(y),
                                pointer_to<DeformableTiling>(tiling));
}

}  // namespace port

extern "C" __global__ __aicore__ void deformable_offsets(GM_ADDR x, GM_ADDR offsets, GM_ADDR y, GM_ADDR tiling) {
  if (TILING_KEY_IS(1000)) port::run<DTYPE_X, int32_t>(x, offsets, y, tiling);
  if (TILING_KEY_IS(1001)) port::run<DTYPE_X, int64_t>(x, offsets, y, tiling);
}
