// z = alpha * x + y. The tail tile has a race on purpose: nothing orders its sum before the copy out.
#include "kernel_operator.h"
#include "scaled_add_tiling_data.h"

namespace scaled_add_kernel {

using AscendC::HardEvent;
using T = DTYPE_X;

class ScaledAdd {
 public:
  __aicore__ ScaledAdd(GM_ADDR x, GM_ADDR y, GM_ADDR z, const ScaledAddTilingData& tiling) : alpha_(tiling.alpha) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    z_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z));
    pipe_.InitBuffer(sums_, tiling.tile_elements * sizeof(T));
    pipe_.InitBuffer(addends_, tiling.tile_elements * sizeof(T));
  }

  __aicore__ void whole_tile(int64_t first, int32_t count) {
    add(first, count);
    AscendC::SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
    AscendC::WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
    AscendC::DataCopyPad(z_[first], sums_.Get<T>(), one_run_of(count));
    AscendC::SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
    AscendC::WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
  }

  __aicore__ void tail_tile(int64_t first, int32_t count) {
    add(first, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::DataCopyPad(z_[first], sums_.Get<T>(), one_run_of(count));
  }

 private:
  __aicore__ static AscendC::DataCopyExtParams one_run_of(int32_t count) {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  __aicore__ void add(int64_t first, int32_t count) {
    const AscendC::LocalTensor<T> sums = sums_.Get<T>();
    AscendC::DataCopyPad(sums, x_[first], one_run_of(count), {});
    AscendC::DataCopyPad(addends_.Get<T>(), y_[first], one_run_of(count), {});
    AscendC::SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    AscendC::WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    AscendC::Muls(sums, sums, static_cast<T>(alpha_), count);
    AscendC::Add(sums, sums, addends_.Get<T>(), count);
  }

  float alpha_;
  AscendC::TPipe pipe_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> sums_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> addends_;
  AscendC::GlobalTensor<T> x_;
  AscendC::GlobalTensor<T> y_;
  AscendC::GlobalTensor<T> z_;
};

}  // namespace scaled_add_kernel

extern "C" __global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                 GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ScaledAddTilingData);
  GET_TILING_DATA(data, tiling);
  scaled_add_kernel::ScaledAdd kernel(x, y, z, data);
  int64_t first = AscendC::GetBlockIdx() * data.block_elements;
  const int64_t end = first + data.block_elements < data.elements ? first + data.block_elements : data.elements;
  for (; first + data.tile_elements <= end; first += data.tile_elements) kernel.whole_tile(first, data.tile_elements);
  if (TILING_KEY_IS(SCALED_ADD_WHOLE_TILES)) return;
  if (TILING_KEY_IS(SCALED_ADD_WITH_TAIL) && first < end) kernel.tail_tile(first, static_cast<int32_t>(end - first));
}
