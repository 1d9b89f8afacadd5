// DeepNorm: layer normalisation of h = alpha * x + gx, in four regimes by the length of a row.
#include "../common/kernel.h"
#include "tiling.h"

namespace port {

inline constexpr int64_t kBlockFloats = 8;
inline constexpr int64_t kRepeatFloats = 64;

// On the 910b a vector instruction may start before the one before it has finished.
__aicore__ inline void vectorBarrier() { PipeBarrier<PIPE_V>(); }

struct DeepNormTensors {
  GM_ADDR x;
  GM_ADDR gx;
  GM_ADDR beta;
  GM_ADDR gamma;
  GM_ADDR mean;
  GM_ADDR rstd;
  GM_ADDR y;
};

template <class T>
class DeepNorm {
 public:
  __aicore__ DeepNorm(TPipe& pipe, const DeepNormTensors& gm, const DeepNormTiling& tiling, DeepNormRegime regime)
      : t_(tiling), gm_(gm), regime_(regime) {
    const int64_t step = t_.rows_per_step * t_.piece;
    const int64_t statistics = round_up(t_.rows_per_step, kBlockFloats);
    pipe.InitBuffer(inQueue_, 2, step * sizeof(T));
    pipe.InitBuffer(yQueue_, 2, step * sizeof(T));
    pipe.InitBuffer(meanQueue_, 2, statistics * sizeof(float));
    pipe.InitBuffer(rstdQueue_, 2, statistics * sizeof(float));
    h_ = floats(pipe, regime == kLong ? round_up(t_.columns, t_.piece) : step);
    scratch_ = floats(pipe, step);
    gamma_ = floats(pipe, t_.piece);
    beta_ = floats(pipe, t_.piece);
    lanes_ = floats(pipe, statistics * kBlockFloats);
  }

  __aicore__ void run() {
    if (regime_ == kShort || regime_ == kMedium) loadParameters(0, t_.columns);
    const int64_t first = GetBlockIdx() * t_.rows_per_core;
    const int64_t end = smaller(first + t_.rows_per_core, t_.rows);
    for (int64_t row = first; row < end; row += t_.rows_per_step) {
      const int64_t rows = smaller(t_.rows_per_step, end - row);
      mean_ = meanQueue_.AllocTensor<float>();
      rstd_ = rstdQueue_.AllocTensor<float>();
      if (regime_ == kShort) {
        shortRows(row, rows);
      } else {
        regime_ == kMedium ? mediumRows(row, rows) : rowInPieces(row);
        sync<HardEvent::S_MTE3>();
      }
      store(meanQueue_, tensor_at<float>(gm_.mean)[row], mean_, rows);
      store(rstdQueue_, tensor_at<float>(gm_.rstd)[row], rstd_, rows);
    }
  }

 private:
  // Every instruction takes many rows, one to a repeat, and the scalar unit touches no data.
  __aicore__ void shortRows(int64_t row, int64_t rows) {
    loadResidual(h_, row, 0, t_.columns, rows);
    averageRows(mean_, h_, rows);
    spreadOverLanes(mean_, rows);
    const uint8_t pitch = t_.piece / kBlockFloats;
    const BinaryRepeatParams byRow{1, 1, 0, pitch, pitch, 1};
    const BinaryRepeatParams byColumn{1, 1, 1, pitch, pitch, 0};
    for (int64_t at = 0; at < t_.columns; at += kRepeatFloats) Sub(h_[at], h_[at], lanes_, maskAt(at), rows, byRow);
    vectorBarrier();

    Mul(scratch_, h_, h_, rows * t_.piece);
    vectorBarrier();
    averageRows(rstd_, scratch_, rows);
    Adds(rstd_, rstd_, t_.epsilon, rows);
    Duplicate(scratch_, 1.0F, rows);
    vectorBarrier();
    Sqrt(rstd_, rstd_, rows);
    vectorBarrier();
    Div(rstd_, scratch_, rstd_, rows);
    vectorBarrier();
    spreadOverLanes(rstd_, rows);

    for (int64_t at = 0; at < t_.columns; at += kRepeatFloats) {
      Mul(h_[at], h_[at], lanes_, maskAt(at), rows, byRow);
      vectorBarrier();
      Mul(h_[at], h_[at], gamma_[at], maskAt(at), rows, byColumn);
      vectorBarrier();
      Add(h_[at], h_[at], beta_[at], maskAt(at), rows, byColumn);
    }
    vectorBarrier();
    storeResult(h_, row, 0, t_.columns, rows);
  }

  __aicore__ void mediumRows(int64_t row, int64_t rows) {
    loadResidual(h_, row, 0, t_.columns, rows);
    for (int64_t i = 0; i < rows; ++i) {
      const LocalTensor<float> h = h_[i * t_.piece];
      const float mean = sum(h, t_.columns) * t_.inverse_columns;
      centre(h, mean, t_.columns);
      scale(h, keepStatistics(i, mean, sumOfSquares(h, t_.columns)), t_.columns);
    }
    storeResult(h_, row, 0, t_.columns, rows);
  }

  // A long row stays in UB between the three passes. A streamed one is loaded for each.
  __aicore__ void rowInPieces(int64_t row) {
    const bool streamed = regime_ == kStreamed;
    float total = 0;
    for (int64_t at = 0; at < t_.columns; at += t_.piece) {
      loadResidual(pieceAt(at), row, at, lengthAt(at), 1);
      total += sum(pieceAt(at), lengthAt(at));
    }
    const float mean = total * t_.inverse_columns;

    float squares = 0;
    for (int64_t at = 0; at < t_.columns; at += t_.piece) {
      if (streamed) loadResidual(h_, row, at, lengthAt(at), 1);
      centre(pieceAt(at), mean, lengthAt(at));
      squares += sumOfSquares(pieceAt(at), lengthAt(at));
    }
    const float rstd = keepStatistics(0, mean, squares);

    for (int64_t at = 0; at < t_.columns; at += t_.piece) {
      if (streamed) {
        loadResidual(h_, row, at, lengthAt(at), 1);
        centre(h_, mean, lengthAt(at));
      }
      loadParameters(at, lengthAt(at));
      scale(pieceAt(at), rstd, lengthAt(at));
      storeResult(pieceAt(at), row, at, lengthAt(at), 1);
    }
  }

  __aicore__ uint64_t maskAt(int64_t column) const { return smaller(kRepeatFloats, t_.columns - column); }
  __aicore__ int64_t lengthAt(int64_t column) const { return smaller(t_.piece, t_.columns - column); }
  __aicore__ LocalTensor<float> pieceAt(int64_t column) const { return h_[regime_ == kLong ? column : 0]; }

  // Folds each row into one block of lanes, then each block into one number.
  __aicore__ void averageRows(const LocalTensor<float>& averages, const LocalTensor<float>& values, int64_t rows) {
    const int64_t repeats = ceil_div(rows, kBlockFloats);
    Duplicate(lanes_, 0.0F, repeats * kRepeatFloats);
    vectorBarrier();
    const BinaryRepeatParams folding{1, 1, 1, 1, 1, static_cast<uint8_t>(t_.piece / kBlockFloats)};
    for (int64_t at = 0; at < t_.columns; at += kBlockFloats) {
      Add(lanes_, lanes_, values[at], smaller(kBlockFloats, t_.columns - at), rows, folding);
      vectorBarrier();
    }
    BlockReduceSum(averages, lanes_, repeats, kRepeatFloats, 1, 1, kBlockFloats);
    vectorBarrier();
    Muls(averages, averages, t_.inverse_columns, rows);
    vectorBarrier();
  }

  __aicore__ void spreadOverLanes(const LocalTensor<float>& perRow, int64_t rows) {
    Brcb(lanes_, perRow, ceil_div(rows, kBlockFloats), {1, kBlockFloats});
    vectorBarrier();
  }

  // The count form of ReduceSum ends with a V_S flag of its own, on both chips.
  __aicore__ float sum(const LocalTensor<float>& values, int64_t count) {
    ReduceSum(lanes_, values, scratch_, count);
    return lanes_.GetValue(0);
  }

  __aicore__ float sumOfSquares(const LocalTensor<float>& values, int64_t count) {
    Mul(scratch_, values, values, count);
    vectorBarrier();
    return sum(scratch_, count);
  }

  // The queues make V wait until their buffers are free, and sum() has since made S wait for V.
  __aicore__ float keepStatistics(int64_t slot, float mean, float squares) {
    const float rstd = 1.0F / sqrt(squares * t_.inverse_columns + t_.epsilon);
    mean_.SetValue(slot, mean);
    rstd_.SetValue(slot, rstd);
    return rstd;
  }

  __aicore__ void centre(const LocalTensor<float>& h, float mean, int64_t count) {
    Adds(h, h, -mean, count);
    vectorBarrier();
  }

  __aicore__ void scale(const LocalTensor<float>& h, float rstd, int64_t count) {
    Muls(h, h, rstd, count);
    vectorBarrier();
    Mul(h, h, gamma_, count);
    vectorBarrier();
    Add(h, h, beta_, count);
    vectorBarrier();
  }

  __aicore__ void loadResidual(const LocalTensor<float>& h, int64_t row, int64_t column, int64_t columns,
                               int64_t rows) {
    const int64_t offset = row * t_.columns + column;
    loadAsFloat(h, tensor_at<T>(gm_.gx)[offset], columns, rows);
    loadAsFloat(scratch_, tensor_at<T>(gm_.x)[offset], columns, rows);
    vectorBarrier();
    Axpy(h, scratch_, t_.alpha, rows * padded(columns, sizeof(T)));
    vectorBarrier();
  }

  __aicore__ void loadParameters(int64_t column, int64_t columns) {
    loadAsFloat(gamma_, tensor_at<T>(gm_.gamma)[column], columns, 1);
    loadAsFloat(beta_, tensor_at<T>(gm_.beta)[column], columns, 1);
    vectorBarrier();
  }

  __aicore__ void loadAsFloat(const LocalTensor<float>& to, const GlobalTensor<T>& from, int64_t columns,
                              int64_t rows) {
    LocalTensor<T> input = load(inQueue_, from, columns, rows);
    convert(to, input, RoundMode::CAST_NONE, rows * padded(columns, sizeof(T)));
    inQueue_.FreeTensor(input);
  }

  __aicore__ void storeResult(const LocalTensor<float>& h, int64_t row, int64_t column, int64_t columns, int64_t rows) {
    const LocalTensor<T> y = yQueue_.AllocTensor<T>();
    convert(y, h, RoundMode::CAST_RINT, rows * padded(columns, sizeof(T)));
    vectorBarrier();
    store(yQueue_, tensor_at<T>(gm_.y)[row * t_.columns + column], y, columns, rows);
  }

  template <class To, class From>
  static __aicore__ void convert(const LocalTensor<To>& to, const LocalTensor<From>& from, RoundMode mode,
                                 int64_t count) {
    if constexpr (kIsFloat<T>) {
      DataCopy(to, from, count);
    } else {
      Cast(to, from, mode, count);
    }
  }

  static __aicore__ LocalTensor<float> floats(TPipe& pipe, int64_t count) {
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, count * sizeof(float));
    return buffer.Get<float>();
  }

  const DeepNormTiling& t_;
  DeepNormTensors gm_;
  DeepNormRegime regime_;
  TQue<TPosition::VECIN, 1> inQueue_;
  TQue<TPosition::VECOUT, 1> yQueue_;
  TQue<TPosition::VECOUT, 1> meanQueue_;
  TQue<TPosition::VECOUT, 1> rstdQueue_;
  LocalTensor<float> h_;
  LocalTensor<float> scratch_;
  LocalTensor<float> gamma_;
  LocalTensor<float> beta_;
  LocalTensor<float> lanes_;  // one block for each row of a step
  LocalTensor<float> mean_;
  LocalTensor<float> rstd_;
};

}  // namespace port

extern "C" __global__ __aicore__ void deep_norm(GM_ADDR x, GM_ADDR gx, GM_ADDR beta, GM_ADDR gamma, GM_ADDR mean,
                                                GM_ADDR rstd, GM_ADDR y, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(DeepNormTiling, tilingData, tiling);
  AscendC::TPipe pipe;
  const auto regime = static_cast<DeepNormRegime>(TILING_KEY_VAR / 4 * 4);
  port::DeepNorm<DTYPE_X>(pipe, {x, gx, beta, gamma, mean, rstd, y}, tilingData, regime).run();
}
