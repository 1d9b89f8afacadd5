// AdaptiveMaxPool3d, the big kernel: the maximum of each window, and its index in the (n, c) volume.
//
// The first of equal maxima wins. NaN beats everything, and the last NaN wins.
#include "../common/pool_windows.h"
#include "tiling.h"

#ifndef DTYPE_INDICES
#define DTYPE_INDICES int32_t
#endif

namespace port {

// Leaves the winner of all lanes in lane 0.
__simd_callee__ inline void pick_among_lanes(FloatReg& best, IntReg& place) {
  MaskReg all = Reg::CreateMask<float>();
  MaskReg chosen;
  FloatReg top;
  IntReg firstTop;
  IntReg lastNan;
  Reg::Reduce<Reg::ReduceType::MAX>(top, best, all);  // NaN if any lane is
  Reg::Duplicate(top, top, all);
  Reg::Compare<float, CMPMODE::EQ>(chosen, best, top, all);
  Reg::Reduce<Reg::ReduceType::MIN>(firstTop, place, chosen);
  Reg::Compare<float, CMPMODE::NE>(chosen, best, best, all);
  Reg::Reduce<Reg::ReduceType::MAX>(lastNan, place, chosen);
  Reg::Compare<float, CMPMODE::NE>(chosen, top, top, all);
  Reg::Select(place, lastNan, firstTop, chosen);
  best = top;
}

// Updates the best value of a window and its place, which counts the window's elements in row-major order.
template <class T>
__simd_vf__ inline void search_piece(__ubuf__ float* bestSoFar, __ubuf__ int32_t* placeSoFar, __ubuf__ T* piece,
                                     uint32_t count, int32_t before) {
  FloatReg best;
  IntReg place;
  if (before == 0) {
    Reg::Duplicate(best, kMinusInfinity);
    Reg::Duplicate(place, 0);
  } else {  // every lane has to beat the earlier pieces
    load_one(best, bestSoFar);
    load_one(place, placeSoFar);
  }
  const uint16_t registers = registers_for(count);
  for (uint16_t i = 0; i < registers; ++i) {
    MaskReg active = Reg::UpdateMask<float>(count);
    MaskReg wins;
    MaskReg isNan;
    FloatReg x;
    IntReg here;
    load_floats(x, piece + i * kLanes, active);
    Reg::Arange(here, static_cast<int32_t>(before + i * kLanes));
    Reg::Compare<float, CMPMODE::GT>(wins, x, best, active);
    Reg::Compare<float, CMPMODE::NE>(isNan, x, x, active);
    Reg::Or(wins, wins, isNan, active);
    Reg::Select(best, x, best, wins);
    Reg::Select(place, here, place, wins);
  }
  pick_among_lanes(best, place);
  store_one(bestSoFar, best);
  store_one(placeSoFar, place);
}

// Adds `gap` to `index` for each whole `length` in `count`, and leaves their number in `count`.
__simd_callee__ inline void skip_gaps(IntReg& index, IntReg& count, int32_t length, int32_t gap) {
  MaskReg first = Reg::CreateMask<int32_t, Reg::MaskPattern::VL1>();
  IntReg work;
  Reg::Duplicate(work, length);
  Reg::Div(count, count, work, first);
  Reg::Muls(work, count, gap, first);
  Reg::Add(index, index, work, first);
}

// In the volume, a gap follows each row and each slice of the window.
template <class T, class Index>
__simd_vf__ inline void store_winner(__ubuf__ T* y, __ubuf__ Index* indices, __ubuf__ float* bestSoFar,
                                     __ubuf__ int32_t* placeSoFar, int32_t start, int32_t width, int32_t rowGap,
                                     int32_t height, int32_t sliceGap) {
  MaskReg all = Reg::CreateMask<int32_t>();
  FloatReg best;
  load_one(best, bestSoFar);
  store_one(y, best);

  IntReg place;
  IntReg index;
  load_one(place, placeSoFar);
  Reg::Adds(index, place, start, all);
  skip_gaps(index, place, width, rowGap);
  skip_gaps(index, place, height, sliceGap);
  auto* words = reinterpret_cast<__ubuf__ int32_t*>(indices);
  store_one(words, index);
  if constexpr (sizeof(Index) == sizeof(int64_t)) {
    Reg::Duplicate(index, 0);
    store_one(words + 1, index);
  }
}

template <class T, class Index>
class MaxPool {
 public:
  __aicore__ MaxPool(TPipe& pipe, GM_ADDR y, GM_ADDR indices, const MaxPoolTiling& tiling)
      : t_(tiling), y_(tensor_at<T>(y)), indices_(tensor_at<Index>(indices)) {
    pipe.InitBuffer(valueQueue_, 1, kPoolBatch * sizeof(T));
    pipe.InitBuffer(indexQueue_, 1, kPoolBatch * sizeof(Index));
    pipe.InitBuffer(best_, sizeof(float));
    pipe.InitBuffer(place_, sizeof(int32_t));
  }

  __aicore__ void beginBatch() {
    batchValues_ = valueQueue_.AllocTensor<T>();
    batchIndices_ = indexQueue_.AllocTensor<Index>();
  }

  __aicore__ void add(int64_t slot, const Window& window, const Piece<T>& piece) {
    __ubuf__ float* best = pointer_to(best_.Get<float>());
    __ubuf__ int32_t* place = pointer_to(place_.Get<int32_t>());
    asc_vf_call<search_piece<T>>(best, place, piece.elements, piece.count, piece.before);
    const Box& size = window.size;
    if (piece.before + piece.count < size.volume()) return;
    asc_vf_call<store_winner<T, Index>>(pointer_to(batchValues_) + slot, pointer_to(batchIndices_) + slot, best, place,
                                        window.start, size.width, t_.width.input - size.width, size.height,
                                        (t_.height.input - size.height) * t_.width.input);
  }

  __aicore__ void endBatch(int64_t first, int64_t count) {
    store(valueQueue_, y_[first], batchValues_, count);
    store(indexQueue_, indices_[first], batchIndices_, count);
  }

 private:
  const MaxPoolTiling& t_;
  GlobalTensor<T> y_;
  GlobalTensor<Index> indices_;
  TQue<TPosition::VECOUT, 1> valueQueue_;
  TQue<TPosition::VECOUT, 1> indexQueue_;
  TBuf<TPosition::VECCALC> best_;
  TBuf<TPosition::VECCALC> place_;
  LocalTensor<T> batchValues_;
  LocalTensor<Index> batchIndices_;
};

}  // namespace port

extern "C" __global__ __aicore__ void adaptive_max_pool3d(GM_ADDR x, GM_ADDR y, GM_ADDR indices, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(MaxPoolTiling, tilingData, tiling);
  AscendC::TPipe pipe;
  port::MaxPool<DTYPE_X, DTYPE_INDICES> pool(pipe, y, indices, tilingData);
  port::WindowWalk<DTYPE_X>(pipe, x, tilingData).run(pool);
}
