// DeformableOffsetsGrad. Taps on any core can share a pixel, so all cores clear grad_x, meet, and add atomically.
#include "../deformable_offsets/tap.h"

namespace port {

// A thread takes one tap of one window, for the channels of one group.
template <class T, class Index>
__simt_vf__ __launch_bounds__(kDeformableThreads) inline void scatter(__gm__ const T* grad, __gm__ const T* x,
                                                                      __gm__ const T* offsets, __gm__ T* gradX,
                                                                      __gm__ T* gradOffsets,
                                                                      __gm__ const DeformableTiling* tiling) {
  const DeformableTiling t = *tiling;
  const Index taps = t.rows.taps * t.columns.taps;
  const Index groups = t.groups;
  const Index groupChannels = t.channels / groups;
  const Index items = t.batch * t.rows.positions * t.columns.positions * groups * taps;
  for (Index item = first_item(); item < items; item += all_threads()) {
    const Index group = item / taps % groups;
    const Tap<Index> tap(t, offsets, item / taps / groups, group, item % taps);
    float byColumn = 0;
    float byRow = 0;
    float byMask = 0;
    tap.for_neighbours([&](int dy, int dx, Index at) {
      const float weight = tap.row.weight(dy) * tap.column.weight(dx);
      float overlap = 0;
      for (Index channel = group * groupChannels; channel < (group + 1) * groupChannels; ++channel) {
        const float incoming = grad[tap.in_y + channel];
        asc_atomic_add(gradX + at + channel, T(incoming * tap.mask * weight));
        overlap += incoming * x[at + channel];
      }
      byColumn += overlap * tap.mask * tap.row.weight(dy) * tap.column.slope(dx);
      byRow += overlap * tap.mask * tap.row.slope(dy) * tap.column.weight(dx);
      byMask += overlap * weight;
    });
    gradOffsets[tap.in_offsets] = T(byColumn);
    gradOffsets[tap.in_offsets + tap.plane] = T(byRow);
    gradOffsets[tap.in_offsets + 2 * tap.plane] = T(byMask);
  }
}

template <class T, class Index>
__aicore__ inline void run(GM_ADDR grad, GM_ADDR x, GM_ADDR offsets, GM_ADDR gradX, GM_ADDR gradOffsets,
                           GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(DeformableTiling, t, tiling);
  fill_share(gradX, t.batch * t.rows.length * t.columns.length * t.channels, T(0));
  SyncAll();
  asc_vf_call<scatter<T, Index>>(dim3(kDeformableThreads), pointer_to<T>(grad), pointer_to<T>(x),
                                 pointer_to<T>(offsets), pointer_to<T>(gradX), pointer_to<T>(gradOffsets),
                                 pointer_to<DeformableTiling>(tiling));
}

}  // namespace port

extern "C" __global__ __aicore__ void deformable_offsets_grad(GM_ADDR grad, GM_ADDR x, GM_ADDR offsets, GM_ADDR gradX,
                                                              GM_ADDR gradOffsets, GM_ADDR tiling) {
  AscendC::TPipe pipe;
  if (TILING_KEY_IS(1000)) port::run<DTYPE_X, int32_t>(grad, x, offsets, gradX, gradOffsets, tiling);
  if (TILING_KEY_IS(1001)) port::run<DTYPE_X, int64_t>(grad, x, offsets, gradX, gradOffsets, tiling);
}
