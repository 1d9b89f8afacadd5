// CTCLossV2Grad: four phases with SyncAll between them, each of which shares out its work in another way.
//
// SyncAll refreshes no cache, and a core may hold a line whose other bytes a neighbour has written since. So a phase
// reads what the one before it wrote with asc_ldcg, which goes past the threads' cache.
#include "../ctc_loss_v2/lattice.h"

namespace port {

template <class T, class Index>
__simt_vf__ __launch_bounds__(kCtcThreads<Index>) inline void backward(
    __gm__ const T* logProbs, __gm__ const Label* targets, __ubuf__ const int64_t* targetStarts,
    __gm__ const Label* inputLengths, __gm__ const Label* targetLengths, __gm__ float* beta,
    __gm__ const CtcTiling* tiling) {
  const CtcTiling t = *tiling;
  for_items<Index>(t, [&](Index number) {
    sum_paths<-1>(Item<Index>(t, number, targets, targetStarts, inputLengths, targetLengths), logProbs, beta);
  });
}

// Sums the paths through each class. A thread takes one frame of one item, so no other adds to its classes.
template <class T, class Index>
__simt_vf__ __launch_bounds__(kCtcThreads<Index>) inline void sum_by_class(
    __gm__ const Label* targets, __ubuf__ const int64_t* targetStarts, __gm__ const Label* inputLengths,
    __gm__ const Label* targetLengths, __gm__ const T* alpha, __gm__ float* beta, __gm__ float* byClass,
    __gm__ const CtcTiling* tiling) {
  const CtcTiling t = *tiling;
  for (Index i = first_item(); i < t.frames * t.batch; i += all_threads()) {
    const Item<Index> item(t, i % Index(t.batch), targets, targetStarts, inputLengths, targetLengths);
    const Index frame = i / Index(t.batch);
    for (Index state = 0; frame < item.frames && state < item.states; ++state) {
      const Index cell = item.cell(frame, state);
      __gm__ float* sum = byClass + item.emission(frame, state);
      *sum = log_add(*sum, alpha[cell] + asc_ldcg(beta + cell));
    }
  }
}

// A thread takes one element.
template <class T, class Index>
__simt_vf__ __launch_bounds__(kCtcThreads<Index>) inline void differentiate(
    __gm__ const T* gradOut, __gm__ const T* logProbs, __gm__ const Label* inputLengths, __gm__ const T* losses,
    __gm__ float* byClass, __gm__ T* grad, __gm__ const CtcTiling* tiling) {
  const CtcTiling t = *tiling;
  for (Index i = first_item(); i < t.frames * t.batch * t.classes; i += all_threads()) {
    const Index row = i / Index(t.classes);
    const Index item = row % Index(t.batch);
    const float loss = losses[item];
    if (row / Index(t.batch) >= inputLengths[item] || (t.zero_infinity != 0 && isinf(loss))) {
      grad[i] = T(0);
      continue;
    }
    const float logProb = logProbs[i];
    grad[i] = T(gradOut[item] * (expf(logProb) - expf(asc_ldcg(byClass + i) + loss - logProb)));
  }
}

template <class T, class Index>
__aicore__ inline void run(GM_ADDR gradOut, GM_ADDR logProbs, GM_ADDR targets, GM_ADDR inputLengths,
                           GM_ADDR targetLengths, GM_ADDR losses, GM_ADDR logAlpha, GM_ADDR grad, GM_ADDR workspace,
                           GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(CtcTiling, t, tiling);
  TPipe pipe;
  __ubuf__ int64_t* starts = find_target_starts(pipe, t, targetLengths);
  __gm__ Label* labels = pointer_to<Label>(targets);
  __gm__ Label* frames = pointer_to<Label>(inputLengths);
  __gm__ Label* lengths = pointer_to<Label>(targetLengths);
  __gm__ CtcTiling* sizes = pointer_to<CtcTiling>(tiling);
  __gm__ float* beta = pointer_to<float>(GetUserWorkspace(workspace));
  __gm__ float* byClass = beta + t.batch * t.frames * t.states;
  const dim3 flat(kCtcThreads<Index>);

  fill_share(GetUserWorkspace(workspace), t.batch * t.frames * (t.states + t.classes), kImpossible);
  SyncAll();
  asc_vf_call<backward<T, Index>>(dim3(t.block_states, t.block_items), pointer_to<T>(logProbs), labels, starts, frames,
                                  lengths, beta, sizes);
  SyncAll();
  asc_vf_call<sum_by_class<T, Index>>(flat, labels, starts, frames, lengths, pointer_to<T>(logAlpha), beta, byClass,
                                      sizes);
  SyncAll();
  asc_vf_call<differentiate<T, Index>>(flat, pointer_to<T>(gradOut), pointer_to<T>(logProbs), frames,
                                       pointer_to<T>(losses), byClass, pointer_to<T>(grad), sizes);
}

}  // namespace port

extern "C" __global__ __aicore__ void ctc_loss_v2_grad(GM_ADDR gradOut, GM_ADDR logProbs, GM_ADDR targets,
                                                       GM_ADDR inputLengths, GM_ADDR targetLengths, GM_ADDR losses,
                                                       GM_ADDR logAlpha, GM_ADDR grad, GM_ADDR workspace,
                                                       GM_ADDR tiling) {
  if (TILING_KEY_IS(1000)) {
    port::run<DTYPE_X, int32_t>(gradOut, logProbs, targets, inputLengths, targetLengths, losses, logAlpha, grad,
                                workspace, tiling);
  } else if (TILING_KEY_IS(1001)) {
    port::run<DTYPE_X, int64_t>(gradOut, logProbs, targets, inputLengths, targetLengths, losses, logAlpha, grad,
                                workspace, tiling);
  }
}
