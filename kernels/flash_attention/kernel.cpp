// softmax(query x key^T x scale) x value, on one cube core and two vector cores for each block.
//
// For each tile of keys, the cube core computes scores, the vector cores turn them into weights, the cube core
// multiplies those with the values, and the vector cores add that to their totals. Both sides begin the next tile
// before they finish this one, so that they work at the same time. A slot needs no flag to be handed back: whoever
// fills it again has first waited for something that was made from what it held.
//
// Build with -DOMIT_WAIT_FOR_OUTPUTS to leave out the vector cores' wait for the second product.
#include "online_softmax.h"
#include "products.h"

#ifndef DTYPE_QUERY
#define DTYPE_QUERY half
#endif

namespace port {

template <class T>
class FlashAttention {
 public:
  __aicore__ FlashAttention(GM_ADDR workspace, const FlashAttentionTiling& tiling)
      : t_(tiling),
        block_(GetBlockIdx() / GetTaskRatio()),
        slots_(workspace + block_ * Tiling::kSlots * Tiling::kSlotBytes),
        steps_(ceil_div(t_.keys, kKeys)) {}

  __aicore__ void multiplyAll(TPipe& pipe, const GlobalTensor<T>& query, const GlobalTensor<T>& key,
                              const GlobalTensor<T>& value) const {
    Products<T> products(pipe);
    for (int64_t index = block_; index < tasks(); index += GetBlockNum()) {
      const Task task = taskAt(index);
      const auto tileOf = [&](int64_t step) { return (task.head * t_.keys + step * kKeys) * t_.depth; };
      for (int64_t step = 0; step <= steps_; ++step) {
        if (step < steps_) {
          products.run({scores(step), kKeys}, {query[task.row * t_.depth], t_.depth}, {key[tileOf(step)], t_.depth},
                       task.rows, keysIn(step), t_.depth, true);
          CrossCoreSetFlag<kWithinBlock, PIPE_FIX>(kScoresReady);
        }
        if (step > 0) {
          CrossCoreWaitFlag(kWeightsReady);
          products.run({outputs(step - 1), t_.depth}, {weights(step - 1), kKeys}, {value[tileOf(step - 1)], t_.depth},
                       task.rows, t_.depth, keysIn(step - 1), false);
          CrossCoreSetFlag<kWithinBlock, PIPE_FIX>(kOutputsReady);
        }
      }
    }
  }

  __aicore__ void weighAll(TPipe& pipe, const GlobalTensor<T>& attention) const {
    OnlineSoftmax<T> softmax(pipe, t_);
    for (int64_t index = block_; index < tasks(); index += GetBlockNum()) {
      const Task task = taskAt(index);
      const int64_t upper = ceil_div(task.rows, 2);
      const int64_t first = GetSubBlockIdx() * upper;
      softmax.begin(smaller(upper, task.rows - first));
      for (int64_t step = 0; step <= steps_; ++step) {
        if (step < steps_) {
          CrossCoreWaitFlag(kScoresReady);
          softmax.weigh(weights(step)[first * kKeys], scores(step)[first * kKeys], keysIn(step), slotOf(step));
          CrossCoreSetFlag<kWithinBlock, PIPE_MTE3>(kWeightsReady);
        }
        if (step > 0) {
#ifndef OMIT_WAIT_FOR_OUTPUTS
          CrossCoreWaitFlag(kOutputsReady);
#endif
          softmax.add(outputs(step - 1)[first * t_.depth], slotOf(step - 1));
        }
      }
      softmax.finish(attention[(task.row + first) * t_.depth]);
    }
  }

 private:
  using Tiling = FlashAttentionTiling;
  static constexpr int64_t kKeys = Tiling::kTileKeys;
  static constexpr uint8_t kWithinBlock = 2;  // the mode of a flag between a cube core and its vector cores
  static constexpr uint16_t kScoresReady = 0;
  static constexpr uint16_t kWeightsReady = 1;
  static constexpr uint16_t kOutputsReady = 2;

  struct Task {
    int64_t head;
    int64_t row;  // among the queries of all heads
    int64_t rows;
  };

  __aicore__ int64_t tilesPerHead() const { return ceil_div(t_.queries, Tiling::kTileQueries); }
  __aicore__ int64_t tasks() const { return t_.heads * tilesPerHead(); }
  __aicore__ Task taskAt(int64_t index) const {
    const int64_t head = index / tilesPerHead();
    const int64_t first = index % tilesPerHead() * Tiling::kTileQueries;
    return {head, head * t_.queries + first, smaller(Tiling::kTileQueries, t_.queries - first)};
  }
  __aicore__ int64_t keysIn(int64_t step) const { return smaller(kKeys, t_.keys - step * kKeys); }

  __aicore__ static int64_t slotOf(int64_t step) { return step % Tiling::kSlots; }
  __aicore__ GM_ADDR slotAt(int64_t step) const { return slots_ + slotOf(step) * Tiling::kSlotBytes; }
  __aicore__ GlobalTensor<float> scores(int64_t step) const { return tensor_at<float>(slotAt(step)); }
  __aicore__ GlobalTensor<float> outputs(int64_t step) const {
    return tensor_at<float>(slotAt(step) + Tiling::kScoresBytes);
  }
  __aicore__ GlobalTensor<T> weights(int64_t step) const {
    return tensor_at<T>(slotAt(step) + Tiling::kScoresBytes + Tiling::kOutputsBytes);
  }

  const Tiling& t_;
  int64_t block_;
  GM_ADDR slots_;
  int64_t steps_;
};

}  // namespace port

extern "C" __global__ __aicore__ void flash_attention(GM_ADDR query, GM_ADDR key, GM_ADDR value, GM_ADDR attention,
                                                      GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  GET_TILING_DATA_WITH_STRUCT(FlashAttentionTiling, tilingData, tiling);
  using T = DTYPE_QUERY;
  using port::tensor_at;
  AscendC::TPipe pipe;
  const port::FlashAttention<T> kernel(AscendC::GetUserWorkspace(workspace), tilingData);
  if ASCEND_IS_AIC {
    kernel.multiplyAll(pipe, tensor_at<T>(query), tensor_at<T>(key), tensor_at<T>(value));
  } else {
    kernel.weighAll(pipe, tensor_at<T>(attention));
  }
}
