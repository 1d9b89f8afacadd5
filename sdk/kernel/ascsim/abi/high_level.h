// The high-level calls that compute: functions of each lane, softmax, normalisation and sums.
#pragma once

#include "ascsim/abi/elementwise.h"
#include "ascsim/abi/work_area.h"

namespace ascsim::abi {

// A tensor, a scalar, or nothing.
using Argument = LaneSource;

// Rows of `columns` elements, each `pitch` elements after the one before.
struct RowShape {
  uint32_t rows = 1;
  uint32_t columns = 0;
  uint32_t pitch = 0;
};

// clang-format off
enum class Function : uint8_t {
  Acos, Acosh, Asin, Asinh, Atan, Atanh, Cos, Cosh, Sin, Sinh, Tan, Tanh, SinOfPair, CosOfPair,
  Erf, Erfc, Lgamma, Digamma, Exp, Log, Log2, Log10, Power, Hypot, Fmod, Fma, Axpy,
  Ceil, Floor, Round, Rint, Trunc, Frac, Sign, Clamp, ClampMax, ClampMin,
  Sigmoid, Silu, Swish, Gelu, FasterGelu, FasterGeluV2, GeGLU, SwiGLU, ReGlu,
  IsFinite, IsInf, IsNan, LogicalAnd, LogicalAnds, LogicalOr, LogicalOrs, LogicalXor, LogicalNot,
  Xor, BitwiseAnd, BitwiseOr, BitwiseXor, BitwiseNot,
};
// clang-format on

struct FunctionCall {
  Argument dst;
  Argument sources[3];
  WorkArea work;
  uint32_t count;
  bool reuses_source;
  bool precisely;  // its config names an algorithm other than the default
};

void apply_function(Function function, const FunctionCall& arguments);

// What a softmax keeps for each row: a block of equal values, or one value.
struct RowStatistics {
  Argument sum{};
  Argument max{};
  Argument mean{};
};

struct SoftmaxCall {
  enum class Form : uint8_t { Plain, Log, Simple, Flash, FlashV2, FlashV3 };

  Form form;
  Argument dst;
  Argument src;
  WorkArea work;
  RowShape shape;
  uint32_t padded_rows;
  RowStatistics out{};
  RowStatistics in{};  // of the columns before these; absent unless the call updates
  Argument rescale{};  // expMax
  Argument own_max{};  // outReduceMax
  bool reuses_source = false;
  bool is_basic_block = false;
  bool packs_statistics = false;
  // FlashV3.
  uint32_t round = 1;
  uint32_t pieces = 8;
  float alpha = 0;
};

void softmax(const SoftmaxCall& arguments);

struct SoftmaxGradientCall {
  Argument dst;
  Argument gradient;
  Argument src;
  WorkArea work;
  RowShape shape;
  uint32_t padded_rows;
  bool sums_only;
};

void softmax_gradient(const char* api, const SoftmaxGradientCall& arguments);

// Fills the rows whose maximum has the bits `from`, and returns whether there were any.
bool adjust_softmax(const Argument& result, const Argument& max, uint32_t from, uint64_t to_bits, RowShape shape,
                    bool max_is_packed);

struct NormalisationCall {
  enum class Form : uint8_t { LayerNorm, SeparateLayerNorm, Normalize, RmsNorm, DeepNorm };

  Form form;
  Argument dst;
  Argument src;
  Argument gamma;
  Argument beta;
  WorkArea work;
  RowShape shape;
  float epsilon;
  float reciprocal;     // of the columns, as the tiling has it
  Argument mean{};      // an input of Normalize, and otherwise an output
  Argument variance{};  // likewise
  Argument rstd{};
  bool reuses_source = false;
  // DeepNorm normalises alpha * src + residual.
  Argument residual{};
  float alpha = 1;
};

void normalise(const NormalisationCall& arguments);

// BatchNorm has one row of statistics, and a gamma for each row. GroupNorm has statistics for each `group_rows` rows,
// and `channels` gammas that the rows take in turn.
struct ChannelNormalisationCall {
  Argument dst;
  Argument mean;
  Argument variance;
  Argument src;
  Argument gamma;
  Argument beta;
  WorkArea work;
  RowShape shape;
  float epsilon;
  float reciprocal;  // of the samples in each mean
  uint32_t channels = 0;
  uint32_t group_rows = 0;
  bool reuses_source = false;
};

void batch_norm(const ChannelNormalisationCall& arguments, bool is_basic_block);
void group_norm(const ChannelNormalisationCall& arguments);

struct LayerNormGradientCall {
  Argument dx;
  Argument normalised;
  Argument dy;
  Argument x;
  Argument variance;
  Argument mean;
  Argument gamma;
  WorkArea work;
  RowShape shape;
  float epsilon;
  bool reuses_source;
};

void layer_norm_gradient(const LayerNormGradientCall& arguments);
void layer_norm_parameter_gradients(const Argument& dgamma, const Argument& dbeta, const Argument& normalised,
                                    const Argument& dy, const WorkArea& work, RowShape shape, bool reuses_source);

// Means, and sums of squared deviations.
struct Moments {
  Argument mean;
  Argument squares;
};

struct WelfordUpdateCall {
  Moments out;
  Moments in;
  Argument src;
  WorkArea work;
  uint32_t length;
  uint32_t updated;
  float reciprocal;
  bool copies_rest;
  bool reuses_source;
};

void welford_update(const WelfordUpdateCall& arguments);

struct WelfordFinalizeCall {
  struct Run {
    uint32_t count;  // the samples in each lane
    uint32_t length;
  };

  Moments out;
  Moments in;
  Argument counts;
  WorkArea work;
  uint32_t rounds;
  uint32_t length;
  Run head;
  Run tail;
  float length_reciprocal;
  float total_reciprocal;
  float variance_factor;
};

void welford_finalize(const WelfordFinalizeCall& arguments);

enum class RowFold : uint8_t { Sum, Mean, MeanInFloat, ReduceMean, ReduceProd, ReduceAny, ReduceAll };

struct FoldCall {
  RowFold fold;
  Argument dst;
  Argument src;
  WorkArea work;
  RowShape shape;  // a pitch of 0 leaves the padding to the chip
  bool along_rows = true;
  bool reuses_source = false;
};

void fold_matrix(const FoldCall& arguments);
void sum_of_xors(const FunctionCall& arguments);
void cumulative_sum(const Argument& dst, const Argument& last_row, const Argument& src, const WorkArea& work,
                    RowShape shape, bool along_rows);
void arange(const char* api, const Argument& dst, uint64_t first_bits, uint64_t step_bits, int32_t count);

struct ChoiceCall {
  Argument dst;
  Argument where_zero;
  Argument elsewhere;
  Argument mask;
  WorkArea work;
  RowShape shape;  // the pitch is the mask's
  bool reuses_mask;
};

void select_by_bytes(const char* api, const ChoiceCall& arguments);
void select_where(const ChoiceCall& arguments);

}  // namespace ascsim::abi
