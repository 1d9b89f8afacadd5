// The "big kernel" of both adaptive pools: a core reduces one window at a time, in as many pieces as UB demands.
#pragma once

#include "pool_tiling.h"
#include "registers.h"

namespace port {

struct Box {
  int64_t depth;
  int64_t height;
  int64_t width;

  __aicore__ int64_t volume() const { return depth * height * width; }
};

struct Window {
  int64_t volume_start;  // where its (n, c) volume starts in x
  int64_t start;         // where it starts in that volume
  Box size;
};

// Densely packed in UB. A window's pieces come in order, and together list its elements in row-major order.
template <class T>
struct Piece {
  __ubuf__ T* elements;
  uint32_t count;
  int64_t before;  // elements of the window in earlier pieces
};

// A Pool has beginBatch(), add(slot, window, piece) and endBatch(first output, count).
template <class T>
class WindowWalk {
 public:
  __aicore__ WindowWalk(TPipe& pipe, GM_ADDR x, const PoolTiling& tiling) : t_(tiling), x_(tensor_at<T>(x)) {
    pipe.InitBuffer(pieceQueue_, 2, t_.piece * sizeof(T));
  }

  template <class Pool>
  __aicore__ void run(Pool& pool) {
    const KeepInfinities keep;
    NdDmaDci();  // the 3-D copy has a cache of its own, which may hold what x was before
    const int64_t end = firstOutputOf(GetBlockIdx() + 1);
    for (int64_t first = firstOutputOf(GetBlockIdx()); first < end; first += kPoolBatch) {
      const int64_t count = smaller(kPoolBatch, end - first);
      pool.beginBatch();
      for (int64_t slot = 0; slot < count; ++slot) reduce(pool, slot, windowOf(first + slot));
      pool.endBatch(first, count);
    }
  }

 private:
  struct Span {
    int64_t start;
    int64_t length;
  };

  // The first cores take one output more than the rest.
  __aicore__ int64_t firstOutputOf(int64_t core) const {
    return core * (t_.outputs / GetBlockNum()) + smaller(core, t_.outputs % GetBlockNum());
  }

  // Takes the innermost coordinate off `output`.
  __aicore__ static Span takeSpan(const PoolAxis& axis, int64_t& output) {
    const int64_t at = output % axis.output;
    output /= axis.output;
    const int64_t start = at * axis.input / axis.output;
    return {start, ceil_div((at + 1) * axis.input, axis.output) - start};
  }

  __aicore__ Window windowOf(int64_t output) const {
    const Span w = takeSpan(t_.width, output);
    const Span h = takeSpan(t_.height, output);
    const Span d = takeSpan(t_.depth, output);
    return {
        offsetOf(output * t_.depth.input, 0, 0), offsetOf(d.start, h.start, w.start), {d.length, h.length, w.length}};
  }

  __aicore__ int64_t offsetOf(int64_t d, int64_t h, int64_t w) const {
    return (d * t_.height.input + h) * t_.width.input + w;
  }

  __aicore__ Box largestPiece(const Box& window) const {
    const int64_t slice = window.height * window.width;
    if (window.volume() <= t_.piece) return window;                                   // no split
    if (slice <= t_.piece) return {t_.piece / slice, window.height, window.width};    // split D
    if (window.width <= t_.piece) return {1, t_.piece / window.width, window.width};  // split H
    return {1, 1, t_.piece};                                                          // split W
  }

  template <class Pool>
  __aicore__ void reduce(Pool& pool, int64_t slot, const Window& window) {
    const Box& all = window.size;
    const Box step = largestPiece(all);
    int64_t before = 0;
    for (int64_t d = 0; d < all.depth; d += step.depth) {
      for (int64_t h = 0; h < all.height; h += step.height) {
        for (int64_t w = 0; w < all.width; w += step.width) {
          const Box box{smaller(step.depth, all.depth - d), smaller(step.height, all.height - h),
                        smaller(step.width, all.width - w)};
          LocalTensor<T> piece = loadBox(window.volume_start + window.start + offsetOf(d, h, w), box);
          pool.add(slot, window, Piece<T>{pointer_to(piece), static_cast<uint32_t>(box.volume()), before});
          pieceQueue_.FreeTensor(piece);
          before += box.volume();
        }
      }
    }
  }

  __aicore__ LocalTensor<T> loadBox(int64_t start, const Box& box) {
    NdDmaParams<T, 3> copy{};
    const int64_t sizes[] = {box.width, box.height, box.depth};  // innermost first
    const int64_t strides[] = {1, offsetOf(0, 1, 0), offsetOf(1, 0, 0)};
    for (int64_t axis = 0, packed = 1; axis < 3; packed *= sizes[axis++]) {
      copy.loopInfo.loopSize[axis] = sizes[axis];
      copy.loopInfo.loopSrcStride[axis] = strides[axis];
      copy.loopInfo.loopDstStride[axis] = packed;
    }
    const LocalTensor<T> piece = pieceQueue_.AllocTensor<T>();
    DataCopy(piece, x_[start], copy);
    pieceQueue_.EnQue(piece);
    return pieceQueue_.DeQue<T>();
  }

  const PoolTiling& t_;
  GlobalTensor<T> x_;
  TQue<TPosition::VECIN, 1> pieceQueue_;
};

}  // namespace port
