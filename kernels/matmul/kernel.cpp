// c = a x b on the cube cores, with two buffers at each stage: MTE2 fills one half of L1 while MTE1 empties the other
// into one half of L0A and L0B, and M multiplies what is in the other.
//
// Each buffer needs a flag in both directions. Build with -DOMIT_MTE1_MTE2 to leave out the one that hands L1 back.
#include "../common/cube.h"
#include "tiling.h"

#ifndef DTYPE_A
#define DTYPE_A half
#endif

namespace port {

template <class T>
class TiledMatmul {
 public:
  __aicore__ TiledMatmul(GM_ADDR a, GM_ADDR b, GM_ADDR c, const MatmulTiling& tiling)
      : t_(tiling), a_(tensor_at<T>(a)), b_(tensor_at<T>(b)), c_(tensor_at<T>(c)) {}

  __aicore__ void run() {
    for (int32_t slot = 0; slot < kSlots; ++slot) {
      releaseL1(slot);
      SetFlag<HardEvent::M_MTE1>(slot);
    }
    const int64_t down = ceil_div(t_.m, kRows);
    for (int64_t tile = GetBlockIdx(); tile < down * ceil_div(t_.n, kColumns); tile += GetBlockNum()) {
      const int64_t row = tile % down * kRows;
      const int64_t column = tile / down * kColumns;
      computeTile({row, column, smaller(kRows, t_.m - row), smaller(kColumns, t_.n - column)});
    }
    for (int32_t slot = 0; slot < kSlots; ++slot) {
      acquireL1(slot);
      WaitFlag<HardEvent::M_MTE1>(slot);
    }
  }

 private:
  static constexpr int32_t kSlots = 2;
  static constexpr int64_t kRows = MatmulTiling::kTileRows;
  static constexpr int64_t kColumns = MatmulTiling::kTileColumns;
  static constexpr int64_t kPanelDepth = 256;  // along k, in L1
  static constexpr int64_t kStepDepth = 64;    // in L0
  // A product of fewer fractals may still be under way when the next one starts.
  static constexpr int64_t kFractalsThatNeedNoBarrier = 10;

  struct Tile {
    int64_t row;
    int64_t column;
    int64_t m;
    int64_t n;
  };

  __aicore__ static LocalTensor<T> buffer(TPosition position, int64_t start, int32_t slot, int64_t count) {
    return {position, static_cast<uint32_t>((start + slot * count) * sizeof(T)), static_cast<uint32_t>(count)};
  }

  __aicore__ static void acquireL1([[maybe_unused]] int32_t slot) {
#ifndef OMIT_MTE1_MTE2
    WaitFlag<HardEvent::MTE1_MTE2>(slot);
#endif
  }
  __aicore__ static void releaseL1([[maybe_unused]] int32_t slot) {
#ifndef OMIT_MTE1_MTE2
    SetFlag<HardEvent::MTE1_MTE2>(slot);
#endif
  }

  __aicore__ void computeTile(const Tile& tile) {
    for (int64_t start = 0; start < t_.k; start += kPanelDepth) addPanels(tile, start);
    const GlobalTensor<T> to = c_[tile.row * t_.n + tile.column];
    if (t_.uses_unit_flag != 0) return copy_from_l0c(to, sums_, tile.m, tile.n, t_.n, UnitFlag::HandOver);
    SetFlag<HardEvent::M_FIX>(0);
    WaitFlag<HardEvent::M_FIX>(0);
    copy_from_l0c(to, sums_, tile.m, tile.n, t_.n);
    SetFlag<HardEvent::FIX_M>(0);
    WaitFlag<HardEvent::FIX_M>(0);
  }

  __aicore__ void addPanels(const Tile& tile, int64_t start) {
    const int64_t depth = smaller(kPanelDepth, t_.k - start);
    const int32_t slot = panels_++ % kSlots;
    const LocalTensor<T> aPanel = buffer(TPosition::A1, 0, slot, kRows * kPanelDepth);
    const LocalTensor<T> bPanel = buffer(TPosition::B1, kSlots * kRows * kPanelDepth, slot, kColumns * kPanelDepth);
    const bool isTransposed = t_.transpose_b != 0;
    acquireL1(slot);
    const Fractals<T> a = copy_to_l1(aPanel, a_[tile.row * t_.k + start], tile.m, depth, t_.k);
    const Fractals<T> b = isTransposed ? copy_to_l1(bPanel, b_[tile.column * t_.k + start], tile.n, depth, t_.k)
                                       : copy_to_l1(bPanel, b_[start * t_.n + tile.column], depth, tile.n, t_.n);
    SetFlag<HardEvent::MTE2_MTE1>(slot);
    WaitFlag<HardEvent::MTE2_MTE1>(slot);
    for (int64_t at = 0; at < depth; at += kStepDepth) {
      addStep(tile, a.from(0, at), isTransposed ? b.from(0, at) : b.from(at, 0), start + at);
    }
    releaseL1(slot);
  }

  __aicore__ void addStep(const Tile& tile, const Fractals<T>& a, const Fractals<T>& b, int64_t start) {
    const int64_t depth = smaller(kStepDepth, t_.k - start);
    const int32_t slot = steps_++ % kSlots;
    const LocalTensor<T> left = buffer(TPosition::A2, 0, slot, kRows * kStepDepth);
    const LocalTensor<T> right = buffer(TPosition::B2, 0, slot, kColumns * kStepDepth);
    WaitFlag<HardEvent::M_MTE1>(slot);
    load_left(left, a, tile.m, depth);
    load_right(right, b, depth, tile.n, t_.transpose_b != 0);
    SetFlag<HardEvent::MTE1_M>(slot);
    WaitFlag<HardEvent::MTE1_M>(slot);
    const UnitFlag flag = start + depth == t_.k ? UnitFlag::HandOver : UnitFlag::Keep;
    multiply(sums_, left, right, tile.m, tile.n, depth, start == 0, t_.uses_unit_flag != 0 ? flag : UnitFlag::Off);
    if (fractals_along(tile.m) * (tile.n / kFractalSide) < kFractalsThatNeedNoBarrier) PipeBarrier<PIPE_M>();
    SetFlag<HardEvent::M_MTE1>(slot);
  }

  const MatmulTiling& t_;
  GlobalTensor<T> a_;
  GlobalTensor<T> b_;
  GlobalTensor<T> c_;
  LocalTensor<float> sums_{TPosition::CO1, 0, kRows* kColumns};
  int64_t panels_ = 0;
  int64_t steps_ = 0;
};

}  // namespace port

extern "C" __global__ __aicore__ void tiled_matmul(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
  GET_TILING_DATA_WITH_STRUCT(MatmulTiling, tilingData, tiling);
  AscendC::InitSocState();
  port::TiledMatmul<DTYPE_A>(a, b, c, tilingData).run();
}
