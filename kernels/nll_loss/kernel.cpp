// NLLLoss. Without a reduction, threads write each sample's loss. With one, each core sums its samples, by a tree of
// threads (`simt`) or in vector registers (`mix`); the cores meet, and core 0 sums their results.
#include "cascade.h"
#include "tiling.h"

#ifndef DTYPE_TARGET
#define DTYPE_TARGET int32_t
#endif

namespace port {

using T = DTYPE_X;
using Label = DTYPE_TARGET;

struct Term {
  float loss = 0;
  float weight = 0;
};

// `weights` may be null.
__simt_callee__ inline Term term_of(__gm__ const T* x, __gm__ const Label* target, __gm__ const T* weights,
                                    const NllTiling& t, int64_t sample) {
  const int64_t label = target[sample];
  if (label == t.ignore_index) return {};
  const float weight = weights == nullptr ? 1 : float(weights[label]);
  return {-weight * x[t.offset_in_x(sample, label)], weight};
}

// y[i] gets the loss of sample `first + i`. `y` points into GM or UB.
template <class Pointer>
__simt_vf__ __launch_bounds__(kNllThreads) inline void write_losses(__gm__ const T* x, __gm__ const Label* target,
                                                                    __gm__ const T* weights,
                                                                    __gm__ const NllTiling* tiling, int64_t first,
                                                                    int64_t count, Pointer y) {
  const NllTiling t = *tiling;
  for (int64_t i = threadIdx.x; i < count; i += blockDim.x) y[i] = T(term_of(x, target, weights, t, first + i).loss);
}

// `rows` holds `count` losses and then `count` weights. Thread 0 ends up with their sums, and the others with nothing.
template <class Pointer>
__simt_callee__ inline Term sum_in_tree(Pointer rows, uint32_t count) {
  const uint32_t own = threadIdx.x;
  for (uint32_t reach = blockDim.x / 2; reach > 0; reach /= 2) {
    asc_syncthreads();
    if (own >= reach || own + reach >= count) continue;
    rows[own] += rows[own + reach];
    rows[count + own] += rows[count + own + reach];
  }
  return own == 0 ? Term{rows[0], rows[count]} : Term{};
}

__simt_vf__ __launch_bounds__(kNllThreads) inline void sum_samples(__gm__ const T* x, __gm__ const Label* target,
                                                                   __gm__ const T* weights,
                                                                   __gm__ const NllTiling* tiling,
                                                                   __ubuf__ float* slots, __gm__ float* byCore) {
  const NllTiling t = *tiling;
  Term sum;
  for (int64_t sample = first_item(); sample < t.samples; sample += all_threads()) {
    const Term term = term_of(x, target, weights, t, sample);
    sum = {sum.loss + term.loss, sum.weight + term.weight};
  }
  slots[threadIdx.x] = sum.loss;
  slots[blockDim.x + threadIdx.x] = sum.weight;
  sum = sum_in_tree(slots, blockDim.x);
  if (threadIdx.x != 0) return;
  byCore[blockIdx.x] = sum.loss;
  byCore[gridDim.x + blockIdx.x] = sum.weight;
}

__simt_vf__ __launch_bounds__(kNllThreads) inline void sum_cores(__gm__ float* byCore, uint32_t cores, bool isMean,
                                                                 __gm__ T* y, __gm__ T* totalWeight) {
  const Term sum = cores == 0 ? Term{} : sum_in_tree(byCore, cores);
  if (threadIdx.x != 0) return;
  *y = T(isMean ? sum.loss / sum.weight : sum.loss);
  *totalWeight = T(sum.weight);
}

// A thread takes one sample of the group that starts at `first`.
__simt_vf__ __launch_bounds__(kNllGroup) inline void write_terms(__gm__ const T* x, __gm__ const Label* target,
                                                                 __gm__ const T* weights,
                                                                 __gm__ const NllTiling* tiling, int64_t first,
                                                                 __ubuf__ float* groupLosses,
                                                                 __ubuf__ float* groupWeights) {
  const Term term = term_of(x, target, weights, NllTiling(*tiling), first + threadIdx.x);
  groupLosses[threadIdx.x] = term.loss;
  groupWeights[threadIdx.x] = term.weight;
}

class NllLoss {
 public:
  __aicore__ NllLoss(TPipe& pipe, GM_ADDR x, GM_ADDR target, GM_ADDR weights, GM_ADDR y, GM_ADDR totalWeight,
                     GM_ADDR workspace, GM_ADDR tiling, const NllTiling& t)
      : pipe_(pipe),
        t_(t),
        x_(pointer_to<T>(x)),
        target_(pointer_to<Label>(target)),
        weights_(pointer_to<T>(weights)),
        tiling_(pointer_to<NllTiling>(tiling)),
        y_(y),
        totalWeight_(totalWeight),
        byCore_(GetUserWorkspace(workspace)) {}

  __aicore__ void writeLosses() {
    const int64_t share = ceil_div(t_.samples, GetBlockNum());
    const int64_t first = GetBlockIdx() * share;
    const int64_t end = smaller(first + share, t_.samples);
    if (t_.plane == 1)
      return gather<write_losses<__gm__ T*>>(kNllThreads, first, end - first, pointer_to<T>(y_) + first);

    constexpr int64_t kTile = 8 * kNllThreads;
    TQue<TPosition::VECOUT, 1> queue;
    pipe_.InitBuffer(queue, 2, kTile * sizeof(T));
    for (int64_t start = first; start < end; start += kTile) {
      const int64_t count = smaller(kTile, end - start);
      const LocalTensor<T> tile = queue.AllocTensor<T>();
      gather<write_losses<__ubuf__ T*>>(kNllThreads, start, count, pointer_to(tile));
      store(queue, tensor_at<T>(y_)[start], tile, count);
    }
  }

  __aicore__ void sumWithThreads() {
    gather<sum_samples>(kNllThreads, pointer_to(allocate(2 * kNllThreads)), pointer_to<float>(byCore_));
    finish(GetBlockNum());
  }

  // Threads and register functions take turns on the vector pipe, so nothing needs to order them.
  __aicore__ void sumInRegisters() {
    const LocalTensor<float> groupLosses = allocate(kNllGroup);
    const LocalTensor<float> groupWeights = allocate(kNllGroup);
    Cascade losses(allocate(Cascade::kFloats));
    Cascade weights(allocate(Cascade::kFloats));
    const int64_t share = round_up(ceil_div(t_.samples, GetBlockNum()), kNllGroup);
    const int64_t end = smaller((GetBlockIdx() + 1) * share, t_.samples);
    for (int64_t first = GetBlockIdx() * share; first < end; first += kNllGroup) {
      const int64_t count = smaller(kNllGroup, end - first);
      gather<write_terms>(count, first, pointer_to(groupLosses), pointer_to(groupWeights));
      losses.add(groupLosses, count);
      weights.add(groupWeights, count);
    }
    const LocalTensor<float> loss = losses.total();
    const LocalTensor<float> weight = weights.total();
    sync<HardEvent::V_MTE3>();
    copy_out(tensor_at<float>(byCore_)[GetBlockIdx()], loss, 1);
    copy_out(tensor_at<float>(byCore_)[GetBlockNum() + GetBlockIdx()], weight, 1);
    finish(GetBlockNum());
  }

  __aicore__ void finish(uint32_t cores) {
    SyncAll();
    if (GetBlockIdx() != 0) return;
    asc_vf_call<sum_cores>(dim3(kNllThreads), pointer_to<float>(byCore_), cores, t_.reduction == Reduction::Mean,
                           pointer_to<T>(y_), pointer_to<T>(totalWeight_));
  }

 private:
  // Starts threads on a function whose first parameters are the inputs.
  template <auto function, class... Args>
  __aicore__ void gather(uint32_t threads, Args... arguments) {
    asc_vf_call<function>(dim3(threads), x_, target_, weights_, tiling_, arguments...);
  }

  __aicore__ LocalTensor<float> allocate(int64_t count) {
    TBuf<TPosition::VECCALC> buffer;
    pipe_.InitBuffer(buffer, count * sizeof(float));
    return buffer.Get<float>();
  }

  TPipe& pipe_;
  const NllTiling& t_;
  __gm__ const T* x_;
  __gm__ const Label* target_;
  __gm__ const T* weights_;
  __gm__ const NllTiling* tiling_;
  GM_ADDR y_;
  GM_ADDR totalWeight_;
  GM_ADDR byCore_;  // each core's loss, then each core's weight
};

}  // namespace port

extern "C" __global__ __aicore__ void nll_loss(GM_ADDR x, GM_ADDR target, GM_ADDR weight, GM_ADDR y,
                                               GM_ADDR totalWeight, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(NllTiling, t, tiling);
  AscendC::TPipe pipe;
  port::NllLoss op(pipe, x, target, weight, y, totalWeight, workspace, tiling, t);
  if (TILING_KEY_IS(0)) op.writeLosses();
  if (TILING_KEY_IS(1)) op.sumWithThreads();
  if (TILING_KEY_IS(2)) op.sumInRegisters();
  if (TILING_KEY_IS(3)) op.finish(0);
}
