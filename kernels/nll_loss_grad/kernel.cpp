// NLLLossGrad: all cores clear x_grad, meet, and write one element for each sample. It uses the `Simt::` spelling.
#include "../common/threads.h"
#include "../nll_loss/tiling.h"

#ifndef DTYPE_TARGET
#define DTYPE_TARGET int32_t
#endif

namespace port {

using T = DTYPE_X;
using Label = DTYPE_TARGET;

__simt_vf__ __aicore__ LAUNCH_BOUND(1) inline void widen_scalars(__gm__ const T* yGrad, __gm__ const T* totalWeight,
                                                                 __ubuf__ float* scalars) {
  scalars[0] = *yGrad;
  scalars[1] = *totalWeight;
}

// After a reduction, all samples have the gradient `shared`.
__simt_vf__ __aicore__ LAUNCH_BOUND(kNllGradThreads) inline void scatter(__gm__ const T* yGrad, float shared,
                                                                         __gm__ const Label* target,
                                                                         __gm__ const T* weight, __gm__ T* xGrad,
                                                                         __gm__ const NllTiling* tiling) {
  const NllTiling t = *tiling;
  const int64_t first = Simt::GetBlockIdx() * Simt::GetThreadNum() + Simt::GetThreadIdx();
  for (int64_t sample = first; sample < t.samples; sample += Simt::GetBlockNum() * Simt::GetThreadNum()) {
    const int64_t label = target[sample];
    if (label == t.ignore_index) continue;
    const float incoming = t.reduction == Reduction::None ? float(yGrad[sample]) : shared;
    xGrad[t.offset_in_x(sample, label)] = T(-incoming * weight[label]);
  }
}

// The scalar unit divides once, so that no thread has to.
__aicore__ inline float shared_gradient(TPipe& pipe, GM_ADDR yGrad, GM_ADDR totalWeight, Reduction reduction) {
  if (reduction == Reduction::None) return 0;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kBlockBytes);
  const LocalTensor<float> scalars = buffer.Get<float>();
  Simt::VF_CALL<widen_scalars>(Simt::Dim3(1), pointer_to<T>(yGrad), pointer_to<T>(totalWeight), pointer_to(scalars));
  sync<HardEvent::V_S>();  // threads run on the vector pipe
  return reduction == Reduction::Mean ? scalars.GetValue(0) / scalars.GetValue(1) : scalars.GetValue(0);
}

}  // namespace port

extern "C" __global__ __aicore__ void nll_loss_grad(GM_ADDR yGrad, GM_ADDR target, GM_ADDR weight, GM_ADDR totalWeight,
                                                    GM_ADDR xGrad, GM_ADDR tiling) {
  using namespace port;
  GET_TILING_DATA_WITH_STRUCT(NllTiling, t, tiling);
  TPipe pipe;
  const float shared = shared_gradient(pipe, yGrad, totalWeight, t.reduction);
  fill_share(xGrad, t.samples * t.classes, T(0));
  SyncAll();
  Simt::VF_CALL<scatter>(Simt::Dim3(kNllGradThreads), pointer_to<T>(yGrad), shared, pointer_to<Label>(target),
                         pointer_to<T>(weight), pointer_to<T>(xGrad), pointer_to<NllTiling>(tiling));
}
