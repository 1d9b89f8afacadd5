// SparseSoftmaxCrossEntropyWithLogits: loss = -log(softmax(x)[label]), and backprop = softmax(x) less 1 at the label.
//
// Register functions do the softmax, and a SIMT thread for each row does what depends on its label. "Full load" holds
// whole rows in UB. "Split R" reads longer rows three times, piece by piece.
#include "softmax.h"
#include "tiling.h"

#ifndef DTYPE_LABELS
#define DTYPE_LABELS int32_t
#endif

namespace port {

// The 1 comes off in float32: a probability near 1 that was rounded first would lose its gradient.
template <class T, class Label>
__simt_vf__ __launch_bounds__(kSoftmaxThreads) inline void apply_labels(
    __ubuf__ T* losses, __ubuf__ float* probabilities, const __ubuf__ T* x, const __ubuf__ Label* labels,
    const __ubuf__ float* maxima, const __ubuf__ float* sums, int64_t firstColumn, uint32_t columns, uint32_t pitch) {
  const uint32_t row = threadIdx.x;
  const int64_t column = labels[row] - firstColumn;
  if (column < 0 || column >= columns) return;
  const int64_t at = row * pitch + column;
  losses[row] = static_cast<T>(logf(sums[row]) - (static_cast<float>(x[at]) - maxima[row]));
  probabilities[at] -= 1.0F;
}

template <class T, class Label>
class SparseSoftmax {
 public:
  __aicore__ SparseSoftmax(TPipe& pipe, GM_ADDR features, GM_ADDR labels, GM_ADDR loss, GM_ADDR backprop,
                           const SoftmaxTiling& tiling)
      : t_(tiling),
        features_(tensor_at<T>(features)),
        labels_(tensor_at<Label>(labels)),
        loss_(tensor_at<T>(loss)),
        backprop_(tensor_at<T>(backprop)),
        slot_(padded(t_.tile_rows, sizeof(float))) {
    const int64_t tile = t_.tile_rows * t_.piece + kLanes;  // the last row's last load reads a whole register
    pipe.InitBuffer(featureQueue_, t_.input_buffers, tile * sizeof(T));
    pipe.InitBuffer(backpropQueue_, 1, tile * sizeof(T));
    if constexpr (!kIsFloat<T>) pipe.InitBuffer(wide_, tile * sizeof(float));
    pipe.InitBuffer(labelQueue_, 1, t_.tile_rows * sizeof(Label));
    pipe.InitBuffer(lossQueue_, 1, t_.tile_rows * sizeof(T));
    pipe.InitBuffer(maxima_, slot_ * sizeof(float));
    pipe.InitBuffer(sums_, t_.sum_slots * slot_ * sizeof(float));
  }

  template <bool splits>
  __aicore__ void run() {
    const KeepInfinities keep;
    const int64_t end = smaller((GetBlockIdx() + 1) * t_.rows_per_core, t_.rows);
    for (firstRow_ = GetBlockIdx() * t_.rows_per_core; firstRow_ < end; firstRow_ += t_.tile_rows) {
      rows_ = smaller(t_.tile_rows, end - firstRow_);
      if constexpr (splits) {
        findMaxima();
        findSums();
      }
      LocalTensor<Label> labels = load(labelQueue_, labels_[firstRow_], rows_);
      const LocalTensor<T> losses = lossQueue_.AllocTensor<T>();
      for (int64_t column = 0; column < t_.columns; column += t_.piece) finishPiece<splits>(column, labels, losses);
      labelQueue_.FreeTensor(labels);
      store(lossQueue_, loss_[firstRow_], losses, rows_);
    }
  }

 private:
  struct Piece {
    int64_t start;  // in features and backprop
    uint32_t columns;
    uint32_t pitch;
    LocalTensor<T> x;
  };

  __aicore__ Piece loadPiece(int64_t column) {
    const int64_t start = firstRow_ * t_.columns + column;
    const int64_t columns = smaller(t_.piece, t_.columns - column);
    return {start, static_cast<uint32_t>(columns), static_cast<uint32_t>(padded(columns, sizeof(T))),
            load(featureQueue_, features_[start], columns, rows_, t_.columns - columns)};
  }

  __aicore__ void findMaxima() {
    for (int64_t column = 0; column < t_.columns; column += t_.piece) {
      Piece piece = loadPiece(column);
      asc_vf_call<maxima_of_piece<T>>(maxima(), pointer_to(piece.x), column > 0, rows_, piece.columns, piece.pitch);
      featureQueue_.FreeTensor(piece.x);
    }
  }

  // The pieces' sums are added as a binary tree, on a stack that carries like a binary counter. Slot 0 gets the total.
  __aicore__ void findSums() {
    LocalTensor<T> scratch = backpropQueue_.AllocTensor<T>();
    int64_t depth = 0;
    for (int64_t number = 0; number * t_.piece < t_.columns; ++number) {
      Piece piece = loadPiece(number * t_.piece);
      asc_vf_call<powers_of_piece<T>>(pointer_to(floatsFor(scratch)), pointer_to(sums(depth++)), maxima(),
                                      pointer_to(piece.x), rows_, piece.columns, piece.pitch);
      featureQueue_.FreeTensor(piece.x);
      for (int64_t carry = number; carry % 2 == 1; carry /= 2) mergeSums(--depth);
    }
    while (depth > 1) mergeSums(--depth);
    backpropQueue_.FreeTensor(scratch);
  }

  __aicore__ void mergeSums(int64_t top) { Add(sums(top - 1), sums(top - 1), sums(top), rows_); }

  template <bool splits>
  __aicore__ void finishPiece(int64_t column, const LocalTensor<Label>& labels, const LocalTensor<T>& losses) {
    Piece piece = loadPiece(column);
    const LocalTensor<T> result = backpropQueue_.AllocTensor<T>();
    __ubuf__ float* probabilities = pointer_to(floatsFor(result));
    __ubuf__ float* totals = pointer_to(sums(0));
    __ubuf__ T* x = pointer_to(piece.x);
    if constexpr (splits) {
      asc_vf_call<powers_of_piece<T>>(probabilities, pointer_to(sums(1)), maxima(), x, rows_, piece.columns,
                                      piece.pitch);
      asc_vf_call<normalise_piece>(probabilities, totals, rows_, piece.columns, piece.pitch);
    } else {
      asc_vf_call<softmax_of_rows<T>>(probabilities, totals, maxima(), x, rows_, piece.columns, piece.pitch);
    }
    asc_vf_call<apply_labels<T, Label>>(dim3(rows_), pointer_to(losses), probabilities, x, pointer_to(labels), maxima(),
                                        totals, column, piece.columns, piece.pitch);
    featureQueue_.FreeTensor(piece.x);
    if constexpr (!kIsFloat<T>) Cast(result, floatsFor(result), RoundMode::CAST_RINT, rows_ * piece.pitch);
    store(backpropQueue_, backprop_[piece.start], result, piece.columns, rows_, t_.columns - piece.columns);
  }

  // Where a tile of results is worked out: in place, if that is wide enough.
  __aicore__ LocalTensor<float> floatsFor(const LocalTensor<T>& result) {
    return kIsFloat<T> ? result.template ReinterpretCast<float>() : wide_.Get<float>();
  }
  __aicore__ __ubuf__ float* maxima() { return pointer_to(maxima_.Get<float>()); }
  __aicore__ LocalTensor<float> sums(int64_t slot) { return sums_.Get<float>()[slot * slot_]; }

  const SoftmaxTiling& t_;
  GlobalTensor<T> features_;
  GlobalTensor<Label> labels_;
  GlobalTensor<T> loss_;
  GlobalTensor<T> backprop_;
  int64_t slot_;  // floats: one for each row of a tile
  int64_t firstRow_ = 0;
  uint16_t rows_ = 0;
  TQue<TPosition::VECIN, 1> featureQueue_;
  TQue<TPosition::VECIN, 1> labelQueue_;
  TQue<TPosition::VECOUT, 1> backpropQueue_;
  TQue<TPosition::VECOUT, 1> lossQueue_;
  TBuf<TPosition::VECCALC> wide_;
  TBuf<TPosition::VECCALC> maxima_;
  TBuf<TPosition::VECCALC> sums_;
};

}  // namespace port

extern "C" __global__ __aicore__ void sparse_softmax_cross_entropy_with_logits(GM_ADDR features, GM_ADDR labels,
                                                                               GM_ADDR loss, GM_ADDR backprop,
                                                                               GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(SoftmaxTiling, tilingData, tiling);
  AscendC::TPipe pipe;
  port::SparseSoftmax<DTYPE_X, DTYPE_LABELS> kernel(pipe, features, labels, loss, backprop, tilingData);
  if (TILING_KEY_IS(kSoftmaxFullLoad)) {
    kernel.run<false>();
  } else if (TILING_KEY_IS(kSoftmaxSplitR)) {
    kernel.run<true>();
  }
}
