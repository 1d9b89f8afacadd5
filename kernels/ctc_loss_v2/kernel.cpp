// CTCLossV2: a two-dimensional block of threads, states by items, with a barrier after each frame.
#include "lattice.h"

namespace port {

template <class Index>
__simt_callee__ inline float loss_of(const Item<Index>& item, __gm__ const float* alpha) {
  if (item.frames == 0) return item.states == 1 ? 0 : -kImpossible;
  __gm__ const float* last = alpha + item.cell(item.frames - 1, item.states - 1);
  return item.states == 1 ? -last[0] : -log_add(last[0], last[-1]);
}

template <class T, class Index>
__simt_vf__ __launch_bounds__(kCtcThreads<Index>) inline void forward(
    __gm__ const T* logProbs, __gm__ const Label* targets, __ubuf__ const int64_t* targetStarts,
    __gm__ const Label* inputLengths, __gm__ const Label* targetLengths, __gm__ T* loss, __gm__ T* logAlpha,
    __gm__ float* alpha, __gm__ const CtcTiling* tiling) {
  const CtcTiling t = *tiling;
  for_items<Index>(t, [&](Index number) {
    const Item<Index> item(t, number, targets, targetStarts, inputLengths, targetLengths);
    sum_paths<1>(item, logProbs, alpha);
    if (threadIdx.x == 0 && number < t.batch) loss[number] = T(loss_of(item, alpha));
    if constexpr (!kIsFloat<T>) {
      for (Index state = threadIdx.x; state < item.states; state += blockDim.x) {
        for (Index frame = 0; frame < item.frames; ++frame) {
          logAlpha[item.cell(frame, state)] = T(alpha[item.cell(frame, state)]);
        }
      }
    }
  });
}

template <class T, class Index>
__aicore__ inline void run(GM_ADDR logProbs, GM_ADDR targets, GM_ADDR inputLengths, GM_ADDR targetLengths, GM_ADDR loss,
                           GM_ADDR logAlpha, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(CtcTiling, t, tiling);
  TPipe pipe;
  __ubuf__ int64_t* targetStarts = find_target_starts(pipe, t, targetLengths);
  fill_share(logAlpha, t.batch * t.frames * t.states, T(kImpossible));
  SyncAll();
  // 16 bits would lose too much from frame to frame, so those types get a rounded copy of sums kept in float.
  GM_ADDR alpha = kIsFloat<T> ? logAlpha : GetUserWorkspace(workspace);
  asc_vf_call<forward<T, Index>>(dim3(t.block_states, t.block_items), pointer_to<T>(logProbs),
                                 pointer_to<Label>(targets), targetStarts, pointer_to<Label>(inputLengths),
                                 pointer_to<Label>(targetLengths), pointer_to<T>(loss), pointer_to<T>(logAlpha),
                                 pointer_to<float>(alpha), pointer_to<CtcTiling>(tiling));
}

}  // namespace port

extern "C" __global__ __aicore__ void ctc_loss_v2(GM_ADDR logProbs, GM_ADDR targets, GM_ADDR inputLengths,
                                                  GM_ADDR targetLengths, GM_ADDR loss, GM_ADDR logAlpha,
                                                  GM_ADDR workspace, GM_ADDR tiling) {
  if (TILING_KEY_IS(1000)) {
    port::run<DTYPE_X, int32_t>(logProbs, targets, inputLengths, targetLengths, loss, logAlpha, workspace, tiling);
  } else if (TILING_KEY_IS(1001)) {
    port::run<DTYPE_X, int64_t>(logProbs, targets, inputLengths, targetLengths, loss, logAlpha, workspace, tiling);
  }
}
