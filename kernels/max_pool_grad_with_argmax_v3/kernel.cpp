// MaxPoolGradWithArgmaxV3, the scalar kernel: adds each element of grad into y at its argmax.
//
// Three pipes touch every tile: V clears it, S adds into it, and V narrows it. Build with -DOMIT_V_S or -DOMIT_S_V to
// leave out one of the two flags between them, as a shipped version of this operator did.
#include "../common/kernel.h"
#include "tiling.h"

#ifndef DTYPE_ARGMAX
#define DTYPE_ARGMAX int32_t
#endif

namespace port {

template <class T, class Index>
class MaxPoolGrad {
 public:
  __aicore__ MaxPoolGrad(TPipe& pipe, GM_ADDR grad, GM_ADDR argmax, GM_ADDR y, const MaxPoolGradTiling& tiling)
      : t_(tiling), grad_(tensor_at<T>(grad)), argmax_(tensor_at<Index>(argmax)), y_(tensor_at<T>(y)) {
    pipe.InitBuffer(tileQueue_, 2, t_.tile * sizeof(float));
    pipe.InitBuffer(gradQueue_, 2, t_.batch * sizeof(T));
    pipe.InitBuffer(argmaxQueue_, 2, t_.batch * sizeof(Index));
  }

  __aicore__ void run() {
    const int64_t tilesPerSegment = ceil_div(t_.segment, t_.tile);
    const int64_t first = GetBlockIdx() * t_.tiles_per_core;
    for (int64_t tile = first; tile < smaller(first + t_.tiles_per_core, t_.tiles); ++tile) {
      const int64_t inSegment = tile % tilesPerSegment * t_.tile;
      computeTile(tile / tilesPerSegment * t_.segment + inSegment, smaller(t_.tile, t_.segment - inSegment));
    }
  }

 private:
  __aicore__ void computeTile(int64_t start, int64_t count) {
    const LocalTensor<float> sums = tileQueue_.AllocTensor<float>();
    Duplicate(sums, 0.0F, count);
#ifndef OMIT_V_S
    sync<HardEvent::V_S>();
#endif
    const int64_t end = endOfWindows(start + count - 1);
    for (int64_t source = startOfWindows(start); source < end; source += t_.batch) {
      accumulate(sums, start, count, source, smaller(t_.batch, end - source));
    }

    const LocalTensor<T> result = sums.ReinterpretCast<T>();
    if constexpr (!kIsFloat<T>) {
#ifndef OMIT_S_V
      sync<HardEvent::S_V>();
#endif
      Cast(result, sums, RoundMode::CAST_RINT, count);
    }
    sync<HardEvent::S_MTE3>();
    store(tileQueue_, y_[start], result, count);
  }

  __aicore__ void accumulate(const LocalTensor<float>& sums, int64_t start, int64_t count, int64_t source,
                             int64_t batch) {
    LocalTensor<T> grad = load(gradQueue_, grad_[source], batch);
    LocalTensor<Index> argmax = load(argmaxQueue_, argmax_[source], batch);
    sync<HardEvent::MTE2_S>();  // a queue orders its copy before V only
    for (int64_t i = 0; i < batch; ++i) {
      const int64_t plane = (source + i) / (t_.pooled_height * t_.pooled_width);
      const int64_t at = plane * t_.height * t_.width + argmax.GetValue(i) - start;
      if (at < 0 || at >= count) continue;
      const float sum = sums.GetValue(at) + to_float(grad.GetValue(i));
      sums.SetValue(at, sum);
    }
    gradQueue_.FreeTensor(grad);
    argmaxQueue_.FreeTensor(argmax);
  }

  // The rows of grad whose windows reach the row of this element of y.
  __aicore__ int64_t startOfWindows(int64_t element) const {
    const int64_t top = larger(0, element / t_.width % t_.height + t_.pad_top - t_.window_height + 1);
    return gradOffset(element, ceil_div(top, t_.stride_height));
  }
  __aicore__ int64_t endOfWindows(int64_t element) const {
    return gradOffset(element, (element / t_.width % t_.height + t_.pad_top) / t_.stride_height + 1);
  }
  __aicore__ int64_t gradOffset(int64_t element, int64_t pooledRow) const {
    const int64_t plane = element / (t_.height * t_.width);
    return (plane * t_.pooled_height + smaller(pooledRow, t_.pooled_height)) * t_.pooled_width;
  }

  const MaxPoolGradTiling& t_;
  GlobalTensor<T> grad_;
  GlobalTensor<Index> argmax_;
  GlobalTensor<T> y_;
  TQue<TPosition::VECOUT, 1> tileQueue_;
  TQue<TPosition::VECIN, 1> gradQueue_;
  TQue<TPosition::VECIN, 1> argmaxQueue_;
};

}  // namespace port

extern "C" __global__ __aicore__ void max_pool_grad_with_argmax_v3(GM_ADDR grad, GM_ADDR argmax, GM_ADDR y,
                                                                   GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(MaxPoolGradTiling, tilingData, tiling);
  AscendC::TPipe pipe;
  port::MaxPoolGrad<DTYPE_X, DTYPE_ARGMAX>(pipe, grad, argmax, y, tilingData).run();
}
