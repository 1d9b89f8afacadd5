// The recurrence over an item's frames and states, which CTCLossV2 runs forwards and CTCLossV2Grad backwards.
#pragma once

#include "../common/threads.h"
#include "tiling.h"

#ifndef DTYPE_TARGETS
#define DTYPE_TARGETS int32_t
#endif

namespace port {

using Label = DTYPE_TARGETS;

inline constexpr float kImpossible = -ASCRT_INF_F;

// log(exp(a) + exp(b))
__simt_callee__ inline float log_add(float a, float b) {
  if (a == kImpossible) return b;
  return fmaxf(a, b) + log1pf(expf(-fabsf(a - b)));
}

// Concatenated targets start where the ones before them end. The scalar unit leaves those sums in UB for the threads.
__aicore__ inline __ubuf__ int64_t* find_target_starts(TPipe& pipe, const CtcTiling& t, GM_ADDR targetLengths) {
  if (t.is_concatenated == 0) return nullptr;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, t.batch * sizeof(int64_t));
  const LocalTensor<int64_t> starts = buffer.Get<int64_t>();
  const GlobalTensor<Label> lengths = tensor_at<Label>(targetLengths);
  for (int64_t item = 0, start = 0; item < t.batch; start += lengths.GetValue(item++)) starts.SetValue(item, start);
  DataSyncBarrier<MemDsbT::UB>();
  return pointer_to(starts);
}

// One item of the batch. Its states are its labels, with a blank before, between and after them.
template <class Index>
struct Item {
  // Past the batch's end, an item has neither frames nor states.
  __simt_callee__ Item(const CtcTiling& tiling, Index index, __gm__ const Label* targets,
                       __ubuf__ const int64_t* targetStarts, __gm__ const Label* inputLengths,
                       __gm__ const Label* targetLengths)
      : t(tiling), number(index) {
    if (number >= t.batch) return;
    frames = inputLengths[number];
    states = 2 * targetLengths[number] + 1;
    labels = targets + (t.is_concatenated != 0 ? targetStarts[number] : number * t.target_width);
  }

  __simt_callee__ bool has(Index state) const { return state >= 0 && state < states; }
  __simt_callee__ Index class_of(Index state) const { return state % 2 == 0 ? t.blank : labels[state / 2]; }

  // Offsets in a tensor of [batch, frames, states], and in one of [frames, batch, classes].
  __simt_callee__ Index cell(Index frame, Index state) const {
    return (number * Index(t.frames) + frame) * Index(t.states) + state;
  }
  __simt_callee__ Index emission(Index frame, Index state) const {
    return (frame * Index(t.batch) + number) * Index(t.classes) + class_of(state);
  }

  const CtcTiling& t;
  Index number;
  Index frames = 0;
  Index states = 0;
  __gm__ const Label* labels = nullptr;
};

// Calls visit(number) with this row of threads' items. All rows of a block go round equally often, even past the
// batch's end, so that each reaches every barrier.
template <class Index, class Visit>
__simt_callee__ inline void for_items(const CtcTiling& t, Visit visit) {
  for (Index first = blockIdx.x * blockDim.y; first < t.batch; first += gridDim.x * blockDim.y) {
    visit(first + Index(threadIdx.y));
  }
}

// The log-probability of all paths that reach `state` from the frame before, whose row of sums is `before`.
template <int direction, class Index>
__simt_callee__ inline float arriving(const Item<Index>& item, __gm__ const float* before, Index state) {
  const Index next = state - direction;
  const Index skipped = state - 2 * direction;
  float sum = before[state];
  if (item.has(next)) sum = log_add(sum, before[next]);
  if (item.has(skipped) && item.class_of(skipped) != item.class_of(state)) sum = log_add(sum, before[skipped]);
  return sum;
}

// Fills the item's cells of `sums`: alpha for the direction 1, beta for -1. A row of threads shares the states.
template <int direction, class T, class Index>
__simt_callee__ inline void sum_paths(const Item<Index>& item, __gm__ const T* logProbs, __gm__ float* sums) {
  for (Index step = 0; step < item.t.frames; ++step) {
    const Index frame = direction > 0 ? step : item.frames - 1 - step;
    for (Index state = threadIdx.x; step < item.frames && state < item.states; state += blockDim.x) {
      const bool isEntry = !item.has(state - 2 * direction);
      const float paths = step > 0  ? arriving<direction>(item, sums + item.cell(frame - direction, 0), state)
                          : isEntry ? 0
                                    : kImpossible;
      sums[item.cell(frame, state)] = paths + logProbs[item.emission(frame, state)];
    }
    asc_syncthreads();  // the next frame reads what other threads wrote in this one
  }
}

}  // namespace port
