// The cube core's side: small products from GM to GM. Queues order its pipes.
#pragma once

#include "../common/cube.h"
#include "tiling.h"

namespace port {

template <class T>
class Products {
 public:
  __aicore__ explicit Products(TPipe& pipe) {
    using Tiling = FlashAttentionTiling;
    constexpr int64_t kLeft = Tiling::kTileQueries * Tiling::kMostDepth;
    constexpr int64_t kRight = Tiling::kTileKeys * Tiling::kMostDepth;
    pipe.InitBuffer(leftPanels_, 2, kLeft * sizeof(T));
    pipe.InitBuffer(rightPanels_, 2, kRight * sizeof(T));
    pipe.InitBuffer(lefts_, 2, kLeft * sizeof(T));
    pipe.InitBuffer(rights_, 2, kRight * sizeof(T));
    pipe.InitBuffer(sums_, 2, kLeft * sizeof(float));
  }

  // A matrix in GM, whose rows start `pitch` elements apart.
  template <class Element>
  struct Matrix {
    GlobalTensor<Element> data;
    int64_t pitch;
  };

  __aicore__ void run(const Matrix<float>& c, const Matrix<T>& a, const Matrix<T>& b, int64_t m, int64_t n, int64_t k,
                      bool transposeB) {
    Fractals<T> aPanel = fetch(leftPanels_, a, m, k);
    Fractals<T> bPanel = transposeB ? fetch(rightPanels_, b, n, k) : fetch(rightPanels_, b, k, n);

    LocalTensor<T> left = lefts_.AllocTensor<T>();
    LocalTensor<T> right = rights_.AllocTensor<T>();
    load_left(left, aPanel, m, k);
    load_right(right, bPanel, k, n, transposeB);
    leftPanels_.FreeTensor(aPanel.first);
    rightPanels_.FreeTensor(bPanel.first);
    left = handOver(lefts_, left);
    right = handOver(rights_, right);

    LocalTensor<float> sums = sums_.AllocTensor<float>();
    multiply(sums, left, right, m, n, k, true);
    lefts_.FreeTensor(left);
    rights_.FreeTensor(right);
    sums = handOver(sums_, sums);
    copy_from_l0c(c.data, sums, m, n, c.pitch);
    sums_.FreeTensor(sums);
  }

 private:
  template <class Queue, class Element>
  __aicore__ static LocalTensor<Element> handOver(Queue& queue, const LocalTensor<Element>& tensor) {
    queue.EnQue(tensor);
    return queue.template DeQue<Element>();
  }

  template <class Queue>
  __aicore__ static Fractals<T> fetch(Queue& queue, const Matrix<T>& from, int64_t rows, int64_t columns) {
    const Fractals<T> panel = copy_to_l1(queue.template AllocTensor<T>(), from.data, rows, columns, from.pitch);
    return {handOver(queue, panel.first), panel.height};
  }

  TQue<TPosition::A1, 1> leftPanels_;
  TQue<TPosition::B1, 1> rightPanels_;
  TQue<TPosition::A2, 1> lefts_;
  TQue<TPosition::B2, 1> rights_;
  TQue<TPosition::CO1, 1> sums_;
};

}  // namespace port
