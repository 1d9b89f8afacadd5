// AdaptiveAvgPool3d: the mean of each window, in two ways.
//
// The big kernel copies a window into UB and sums it in registers. The SIMT kernel gives each window to one thread,
// which reads it straight from GM.
#include "../common/pool_windows.h"
#include "tiling.h"

namespace port {

// Adds a piece to the window's sum. After the last piece, `mean` is right.
template <class T>
__simd_vf__ inline void add_piece(__ubuf__ T* mean, __ubuf__ float* sum, __ubuf__ T* piece, uint32_t count,
                                  bool continues, float volume) {
  MaskReg all = Reg::CreateMask<float>();
  FloatReg total;
  FloatReg x;
  Reg::Duplicate(total, 0.0F);
  const uint16_t registers = registers_for(count);
  for (uint16_t i = 0; i < registers; ++i) {
    MaskReg active = Reg::UpdateMask<float>(count);
    load_floats(x, piece + i * kLanes, active);
    Reg::Add<float, Reg::MaskMergeMode::MERGING>(total, total, x, active);
  }
  Reg::Reduce<Reg::ReduceType::SUM>(total, total, all);
  if (continues) {
    load_one(x, sum);
    Reg::Add(total, total, x, all);
  }
  store_one(sum, total);  // needs no LocalMemBar, since it depends on the load through registers
  Reg::Duplicate(x, volume);
  Reg::Div(x, total, x, all);
  store_one(mean, x);
}

template <class T>
class AvgPool {
 public:
  __aicore__ AvgPool(TPipe& pipe, GM_ADDR y) : y_(tensor_at<T>(y)) {
    pipe.InitBuffer(meanQueue_, 1, kPoolBatch * sizeof(T));
    pipe.InitBuffer(sum_, sizeof(float));
  }

  __aicore__ void beginBatch() { means_ = meanQueue_.AllocTensor<T>(); }
  __aicore__ void add(int64_t slot, const Window& window, const Piece<T>& piece) {
    asc_vf_call<add_piece<T>>(pointer_to(means_) + slot, pointer_to(sum_.Get<float>()), piece.elements, piece.count,
                              piece.before > 0, static_cast<float>(window.size.volume()));
  }
  __aicore__ void endBatch(int64_t first, int64_t count) { store(meanQueue_, y_[first], means_, count); }

 private:
  GlobalTensor<T> y_;
  TQue<TPosition::VECOUT, 1> meanQueue_;
  TBuf<TPosition::VECCALC> sum_;
  LocalTensor<T> means_;
};

// One axis as the threads see it. `magic` and `shift` make division by `output` fast.
template <class Index>
struct ThreadAxis {
  static constexpr int kFields = 4;
  struct Span {
    Index start;
    Index end;
  };

  Index input;
  Index output;
  Index magic;
  Index shift;

  __aicore__ static void write(const LocalTensor<Index>& axes, int number, const PoolAxis& axis) {
    ThreadAxis fields{static_cast<Index>(axis.input), static_cast<Index>(axis.output), 0, 0};
    GetUintDivMagicAndShift(fields.magic, fields.shift, fields.output);
    int at = number * kFields;
    for (const Index field : {fields.input, fields.output, fields.magic, fields.shift}) axes.SetValue(at++, field);
  }
  __simt_callee__ static ThreadAxis read(const __ubuf__ Index* axes, int number) {
    const __ubuf__ Index* fields = axes + number * kFields;
    return {fields[0], fields[1], fields[2], fields[3]};
  }

  __simt_callee__ Index divide(Index dividend) const { return Simt::UintDiv(dividend, magic, shift); }

  // Takes the innermost coordinate off `index`.
  __simt_callee__ Index take(Index& index) const {
    const Index whole = index;
    index = divide(whole);
    return whole - index * output;
  }
  __simt_callee__ Span window(Index at) const { return {divide(at * input), divide((at + 1) * input + output - 1)}; }
};

enum ThreadAxisNumber : uint8_t { kDepth, kHeight, kWidth, kChannels, kAxes };

template <class T, class Index>
__simt_vf__ __launch_bounds__(kAvgPoolThreads) inline void average_windows(const __gm__ T* x, __gm__ T* y,
                                                                           const __ubuf__ Index* axes, Index outputs) {
  const auto depth = ThreadAxis<Index>::read(axes, kDepth);
  const auto height = ThreadAxis<Index>::read(axes, kHeight);
  const auto width = ThreadAxis<Index>::read(axes, kWidth);
  const auto channels = ThreadAxis<Index>::read(axes, kChannels);
  for (Index output = first_item(); output < outputs; output += all_threads()) {
    Index n = output;
    const Index c = channels.take(n);
    const auto ws = width.window(width.take(n));
    const auto hs = height.window(height.take(n));
    const auto ds = depth.window(depth.take(n));
    float sum = 0;
    for (Index d = ds.start; d < ds.end; ++d) {
      for (Index h = hs.start; h < hs.end; ++h) {
        const Index row = ((n * depth.input + d) * height.input + h) * width.input;
        for (Index w = ws.start; w < ws.end; ++w) sum += static_cast<float>(x[(row + w) * channels.input + c]);
      }
    }
    y[output] =
        static_cast<T>(sum / static_cast<float>((ds.end - ds.start) * (hs.end - hs.start) * (ws.end - ws.start)));
  }
}

template <class T, class Index>
__aicore__ inline void average_by_threads(TPipe& pipe, GM_ADDR x, GM_ADDR y, const AvgPoolTiling& tiling) {
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kAxes * sizeof(ThreadAxis<Index>));
  const LocalTensor<Index> axes = buffer.Get<Index>();
  ThreadAxis<Index>::write(axes, kDepth, tiling.pool.depth);
  ThreadAxis<Index>::write(axes, kHeight, tiling.pool.height);
  ThreadAxis<Index>::write(axes, kWidth, tiling.pool.width);
  ThreadAxis<Index>::write(axes, kChannels, {tiling.channels, tiling.channels});
  DataSyncBarrier<MemDsbT::UB>();  // after the last store: it publishes only those before it
  asc_vf_call<average_windows<T, Index>>(dim3(kAvgPoolThreads), pointer_to<T>(x), pointer_to<T>(y), pointer_to(axes),
                                         static_cast<Index>(tiling.pool.outputs));
}

}  // namespace port

extern "C" __global__ __aicore__ void adaptive_avg_pool3d(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(AvgPoolTiling, tilingData, tiling);
  AscendC::TPipe pipe;
  if (TILING_KEY_IS(kAvgPoolBigKernel)) {
    port::AvgPool<DTYPE_X> pool(pipe, y);
    port::WindowWalk<DTYPE_X>(pipe, x, tilingData.pool).run(pool);
  } else if (TILING_KEY_IS(kAvgPoolSimt)) {
    port::average_by_threads<DTYPE_X, uint32_t>(pipe, x, y, tilingData);
  } else if (TILING_KEY_IS(kAvgPoolSimtWide)) {
    port::average_by_threads<DTYPE_X, uint64_t>(pipe, x, y, tilingData);
  }
}
