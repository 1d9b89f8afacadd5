// A vector core's side: the softmax of its half of a tile's rows, whose scores come a tile of keys at a time.
#pragma once

#include "../common/kernel.h"
#include "tiling.h"

namespace port {

template <class T>
class OnlineSoftmax {
 public:
  __aicore__ OnlineSoftmax(TPipe& pipe, const FlashAttentionTiling& tiling)
      : depth_(tiling.depth), scale_(tiling.scale) {
    pipe.InitBuffer(inQueue_, 2, kRows * FlashAttentionTiling::kMostDepth * sizeof(float));
    pipe.InitBuffer(outQueue_, 2, kRows * FlashAttentionTiling::kMostDepth * sizeof(T));
    total_ = reserve(pipe, kRows * depth_);
    highest_ = reserve(pipe, kRows);
    sum_ = reserve(pipe, kRows);
    ofTile_ = reserve(pipe, kRows);
    decays_ = reserve(pipe, FlashAttentionTiling::kSlots * kRows);
    spread_ = reserve(pipe, kRows * kPerBlock);
  }

  __aicore__ void begin(int64_t rows) {
    rows_ = rows;
    Duplicate(highest_, kLowest, kRows);
    Duplicate(sum_, 0.0F, kRows);
    Duplicate(total_, 0.0F, kRows * depth_);
  }

  // Weights are relative to the highest score so far. When that rises, all that was summed before decays.
  __aicore__ void weigh(const GlobalTensor<T>& to, const GlobalTensor<float>& from, int64_t keys, int64_t slot) {
    if (rows_ == 0) return;
    LocalTensor<float> scores = inQueue_.AllocTensor<float>();
    DataCopyPad(scores, from, rowsOfTile<float>(keys, true), DataCopyPadExtParams<float>{false, 0, 0, 0});
    inQueue_.EnQue(scores);
    scores = inQueue_.DeQue<float>();

    const uint64_t mask = keys;
    const LocalTensor<float> decay = decays_[slot * kRows];
    Muls(scores, scores, scale_, mask, rows_, UnaryRepeatParams{});
    PipeBarrier<PIPE_V>();
    WholeReduceMax(ofTile_, scores, static_cast<int32_t>(keys), rows_, 1, 1, kPerBlock, ReduceOrder::ORDER_ONLY_VALUE);
    PipeBarrier<PIPE_V>();
    Max(ofTile_, ofTile_, highest_, rows_);
    PipeBarrier<PIPE_V>();
    Sub(decay, highest_, ofTile_, rows_);
    PipeBarrier<PIPE_V>();
    Exp(decay, decay, rows_);
    Adds(highest_, ofTile_, 0.0F, rows_);
    spread(ofTile_);
    Sub(scores, scores, spread_, mask, rows_, byRows(kKeys));
    PipeBarrier<PIPE_V>();
    Exp(scores, scores, mask, rows_, UnaryRepeatParams{});
    Mul(sum_, sum_, decay, rows_);
    PipeBarrier<PIPE_V>();
    WholeReduceSum(ofTile_, scores, static_cast<int32_t>(keys), rows_, 1, 1, kPerBlock);
    PipeBarrier<PIPE_V>();
    Add(sum_, sum_, ofTile_, rows_);

    LocalTensor<T> weights = outQueue_.AllocTensor<T>();
    Cast(weights, scores, RoundMode::CAST_RINT, mask, rows_, UnaryRepeatParams{1, 1, kPerBlock / 2, kPerBlock});
    inQueue_.FreeTensor(scores);
    outQueue_.EnQue(weights);
    weights = outQueue_.DeQue<T>();
    DataCopyPad(to, weights, rowsOfTile<T>(keys, false));
    outQueue_.FreeTensor(weights);
  }

  // Takes the product of that slot's weights with their values.
  __aicore__ void add(const GlobalTensor<float>& from, int64_t slot) {
    if (rows_ == 0) return;
    LocalTensor<float> outputs = load(inQueue_, from, rows_ * depth_);
    spread(decays_[slot * kRows]);
    for (int64_t at = 0; at < depth_; at += kKeys) {
      Mul(total_[at], total_[at], spread_, lanesFrom(at), rows_, byRows(depth_));
    }
    PipeBarrier<PIPE_V>();
    Add(total_, total_, outputs, rows_ * depth_);
    inQueue_.FreeTensor(outputs);
  }

  __aicore__ void finish(const GlobalTensor<T>& to) {
    if (rows_ == 0) return;
    spread(sum_);
    for (int64_t at = 0; at < depth_; at += kKeys) {
      Div(total_[at], total_[at], spread_, lanesFrom(at), rows_, byRows(depth_));
    }
    PipeBarrier<PIPE_V>();
    const LocalTensor<T> result = outQueue_.AllocTensor<T>();
    Cast(result, total_, RoundMode::CAST_RINT, rows_ * depth_);
    PipeBarrier<PIPE_V>();
    store(outQueue_, to, result, rows_ * depth_);
  }

 private:
  static constexpr int64_t kRows = FlashAttentionTiling::kTileQueries / 2;
  static constexpr int64_t kKeys = FlashAttentionTiling::kTileKeys;
  static constexpr uint8_t kPerBlock = kBlockBytes / sizeof(float);
  static constexpr float kLowest = -3e38F;

  __aicore__ static LocalTensor<float> reserve(TPipe& pipe, int64_t count) {
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, count * sizeof(float));
    return buffer.Get<float>();
  }

  // In GM and in UB, a row has room for a whole tile of keys.
  template <class Element>
  __aicore__ DataCopyExtParams rowsOfTile(int64_t keys, bool intoUb) const {
    const auto gap = static_cast<uint32_t>((kKeys - keys) * sizeof(Element));
    DataCopyExtParams bursts{static_cast<uint16_t>(rows_), static_cast<uint32_t>(keys * sizeof(Element)), 0, 0, 0};
    bursts.srcStride = intoUb ? gap : gap / kBlockBytes;
    bursts.dstStride = intoUb ? gap / kBlockBytes : gap;
    return bursts;
  }

  // Fills one block with each row's value.
  __aicore__ void spread(const LocalTensor<float>& values) const {
    PipeBarrier<PIPE_V>();
    Brcb(spread_, values, ceil_div(rows_, kPerBlock), BrcbRepeatParams{1, kPerBlock});
    PipeBarrier<PIPE_V>();
  }

  // A repeat is a row, and the second input is that row's block of `spread_`.
  __aicore__ static BinaryRepeatParams byRows(int64_t length) {
    const auto stride = static_cast<uint8_t>(length / kPerBlock);
    return {1, 1, 0, stride, stride, 1};
  }
  __aicore__ uint64_t lanesFrom(int64_t column) const { return smaller(kKeys, depth_ - column); }

  int64_t depth_;
  float scale_;
  int64_t rows_ = 0;
  TQue<TPosition::VECIN, 1> inQueue_;
  TQue<TPosition::VECOUT, 1> outQueue_;
  LocalTensor<float> total_, highest_, sum_, ofTile_, decays_, spread_;
};

}  // namespace port
