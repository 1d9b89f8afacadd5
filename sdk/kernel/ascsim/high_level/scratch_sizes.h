// How much scratch each high-level call asks for, as the vendor's tiling functions answer. Host tiling and the
// simulator both read it; kernels do not.
#pragma once

#include "ascsim/abi/high_level_data.h"

namespace ascsim::scratch {

inline constexpr uint32_t kBlock = 32;
inline constexpr uint32_t kRepeat = 256;
inline constexpr uint32_t kFloat = 4;
inline constexpr uint32_t kFloatsPerBlock = kBlock / kFloat;
inline constexpr uint32_t kFloatsPerRepeat = kRepeat / kFloat;

constexpr uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }
constexpr uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }
constexpr uint32_t round_up(uint32_t amount, uint32_t unit) { return (amount + unit - 1) / unit * unit; }
constexpr uint32_t power_of_two_within(uint32_t limit) { return limit == 0 ? 1 : 1U << (31 - __builtin_clz(limit)); }

// In bytes. With `least` a call works in many rounds, and with `most` in one.
struct Sizes {
  uint32_t least = 0;
  uint32_t most = 0;
};

constexpr Sizes exactly(uint32_t bytes) { return {bytes, bytes}; }

struct Rows {
  uint32_t rows;
  uint32_t columns;  // with their padding
  uint32_t size;     // of an element

  constexpr uint32_t count() const { return rows * columns; }
  constexpr bool is_float() const { return size == kFloat; }
  // For calls that need `floats` for each row that they have in hand.
  constexpr Sizes by_row(uint32_t floats, uint32_t fixed_floats = 0) const {
    return {(floats + fixed_floats) * kFloat, (rows * floats + fixed_floats) * kFloat};
  }
};

// How many temporaries of the operand's size a function of each lane keeps.
struct Temporaries {
  uint32_t of_halves = 0;
  uint32_t of_floats = 0;
  bool source_can_be_one = false;

  constexpr uint32_t of(uint32_t size, bool reuses_source = false) const {
    return size == kFloat ? of_floats - (reuses_source && source_can_be_one ? 1 : 0) : of_halves;
  }
};

constexpr Temporaries temporaries_of(abi::Function function) {
  using F = abi::Function;
  switch (function) {
    case F::Sigmoid:
    case F::Xor: return {1, 1};
    case F::Round: return {1, 0};
    case F::Floor:
    case F::Log2: return {2, 0};
    case F::Acosh:
    case F::Ceil:
    case F::Trunc: return {2, 1};
    case F::Asinh:
    case F::Sign: return {3, 3};
    case F::Frac:
    case F::GeGLU: return {4, 0};
    case F::Atanh:
    case F::Axpy:
    case F::Sinh:
    case F::Tanh: return {4, 1};
    case F::ReGlu:
    case F::SwiGLU: return {6, 0};
    case F::Acos:
    case F::Asin:
    case F::Cosh: return {6, 2};
    case F::Gelu:
    case F::FasterGelu:
    case F::FasterGeluV2: return {6, 3};
    case F::Fmod: return {8, 1};
    case F::Erf: return {8, 3};
    case F::Cos:
    case F::Exp:
    case F::Sin: return {8, 3, true};
    case F::Tan: return {10, 4};
    case F::Atan: return {12, 5};
    case F::Digamma: return {16, 7, true};
    case F::Erfc: return {16, 7};
    case F::Lgamma: return {26, 8, true};
    default: return {};
  }
}

// The answers for most functions are the same on both chips, though 950 then leaves the buffer alone.
constexpr Sizes of_function(abi::Function function, uint32_t count, uint32_t size, bool reuses_source,
                            bool in_registers) {
  using F = abi::Function;
  const uint32_t temporaries = temporaries_of(function).of(size, reuses_source);
  const Sizes usual{temporaries * kRepeat, temporaries * larger(count * size, kRepeat)};
  // Some count in floats whatever the type.
  const uint32_t floats = temporaries * size / kFloat;
  const Sizes in_floats{floats * kRepeat, floats * larger(count * kFloat, kRepeat)};
  switch (function) {
    case F::Acosh: return {usual.least, larger(temporaries * count, kRepeat) * size};
    case F::Axpy: return size == kFloat ? Sizes{} : usual;
    case F::Clamp:
    case F::ClampMax:
    case F::ClampMin: return {kRepeat / size, larger(count, kRepeat / size)};
    case F::Digamma: return in_registers ? exactly(size == kFloat ? 0 : 4 * larger(count * size, kRepeat)) : usual;
    case F::Lgamma: return in_registers ? exactly(count * kFloat) : usual;
    case F::Exp:
    case F::Gelu:
    case F::FasterGelu:
    case F::FasterGeluV2:
    case F::Log2: return in_floats;
    case F::ReGlu: return size == kFloat ? exactly(kRepeat) : usual;
    case F::Round: return in_registers ? Sizes{} : usual;
    default: return usual;
  }
}

// What Get...TmpBufferFactorSize answers.
constexpr uint32_t factor_of(abi::Function function, uint32_t size, bool in_registers) {
  using F = abi::Function;
  if (function == F::Clamp) return 1;
  if (function == F::Lgamma && size != kFloat) return 13;
  if (function == F::Digamma && in_registers) return size == kFloat ? 0 : 4;
  return function == F::Round && in_registers ? 0 : temporaries_of(function).of(size);
}

// Of Sin, Cos and SinCos on 950, where they reduce the angle exactly.
constexpr Sizes of_angle_reduction(uint32_t count) { return exactly(2 * round_up(count, 32) * kFloat + kBlock); }

constexpr uint32_t temporaries_of_power(bool of_two_tensors, bool is_integer, uint32_t size, bool in_registers) {
  if (in_registers) return is_integer ? 0 : 3 * kFloat / size;
  if (!is_integer && size != kFloat) return 14;
  return (is_integer ? 6 : 4) + (of_two_tensors ? 0 : 1);
}

constexpr Sizes of_power(uint32_t count, bool of_two_tensors, bool is_integer, uint32_t size, bool in_registers) {
  const uint32_t temporaries = temporaries_of_power(of_two_tensors, is_integer, size, in_registers);
  if (in_registers) return exactly(temporaries * count * size);
  const uint32_t repeat = kFloatsPerRepeat * size;
  const uint32_t masks = is_integer ? 0 : kRepeat;
  return {temporaries * repeat + masks, temporaries * larger(count * size, repeat) + masks};
}

// The floats that 910b keeps for each row of a softmax.
constexpr uint32_t softmax_row(Rows x) { return kBlock / x.size + x.columns + kFloatsPerRepeat; }
constexpr uint32_t flash_update_row(Rows x) { return 4 * kBlock / x.size + 2 * x.columns; }
constexpr uint32_t flash_v3_row(Rows x, uint32_t statistic_size) {
  return 5 * kBlock / statistic_size + 2 * x.columns + kFloatsPerRepeat;
}
constexpr uint32_t flash_v2_row(Rows x, uint32_t statistic_size, bool is_basic_block) {
  const uint32_t block = kBlock / statistic_size;
  const uint32_t converted = x.is_float() ? 0 : x.columns + (is_basic_block ? 0 : block);
  return block + converted + (is_basic_block && x.columns == 1024 ? 2 : 1) * kFloatsPerRepeat;
}
constexpr uint32_t softmax_gradient_row(Rows x, bool sums_only) {
  if (!x.is_float()) return softmax_row(x) + kBlock / x.size + 2 * x.columns;
  return softmax_row(x) + (sums_only ? 0 : kFloatsPerBlock);
}

// 950 works on all rows at once.
constexpr Sizes of_softmax_in_registers(Rows x, uint32_t statistic_size, uint32_t floats_for_sum = kFloatsPerBlock) {
  const auto whole = [&](uint32_t sum) { return x.rows * (sum + x.columns) + 256 + round_up(x.rows, kFloatsPerBlock); };
  const uint32_t rows = x.rows * (kBlock / statistic_size + x.columns);
  return {larger(whole(floats_for_sum), rows) * kFloat,
          larger(whole(kFloatsPerBlock), rows + x.rows * kFloatsPerRepeat) * kFloat};
}

constexpr Sizes of_softmax(Rows x, bool in_registers) {
  return in_registers ? of_softmax_in_registers(x, x.size) : x.by_row(softmax_row(x));
}

constexpr Sizes of_flash(Rows x, bool updates, bool in_registers) {
  if (!updates) return of_softmax(x, in_registers);
  if (!in_registers) return x.by_row(flash_update_row(x));
  return {x.rows * (softmax_row(x) - kFloatsPerRepeat) * kFloat, x.rows * softmax_row(x) * kFloat};
}

constexpr Sizes of_flash_v2_in_registers(Rows x, uint32_t statistic_size, bool updates, bool is_basic_block) {
  if (!updates) return of_softmax_in_registers(x, statistic_size, is_basic_block ? 4 : kFloatsPerBlock);
  const uint32_t block = kBlock / statistic_size;
  const uint32_t converted = x.columns + (statistic_size == kFloat ? block : 0);
  const uint32_t least =
      x.rows * 2 * block + (x.is_float() ? round_up(x.rows, 64) : round_up(2 * x.rows, 128) + x.rows * converted);
  const bool blocked = is_basic_block && x.columns % 64 == 0 && x.rows % 8 == 0;
  const uint32_t row = block + kFloatsPerRepeat + (x.is_float() ? 0 : x.columns + (blocked ? 0 : block));
  return {least * kFloat, (x.rows <= 2 ? least : x.rows * row) * kFloat};
}

constexpr Sizes of_flash_v2(Rows x, uint32_t statistic_size, bool updates, bool is_basic_block, bool packs_statistics,
                            bool in_registers) {
  if (in_registers) return of_flash_v2_in_registers(x, statistic_size, updates, is_basic_block);
  const bool whole_repeats = is_basic_block && x.columns % 64 == 0;
  const bool blocked = whole_repeats && x.rows % 8 == 0;
  uint32_t most_rows = x.rows;
  while (blocked && most_rows * x.columns >= 64 * 256) most_rows /= 2;
  const uint32_t least_rows = packs_statistics ? smaller(kBlock / x.size, x.rows) : whole_repeats ? 8 : 1;
  return {least_rows * flash_v2_row(x, statistic_size, whole_repeats) * kFloat,
          most_rows * flash_v2_row(x, statistic_size, blocked) * kFloat};
}

constexpr Sizes of_flash_v3(Rows x, uint32_t statistic_size, bool updates, bool in_registers) {
  if (!in_registers) return x.by_row(flash_v3_row(x, statistic_size));
  return exactly(x.rows * (kFloatsPerRepeat + x.columns + (updates ? kBlock / statistic_size : 0)) * kFloat);
}

constexpr Sizes of_softmax_gradient(Rows x, bool sums_only, bool in_registers) {
  const Sizes sizes = x.by_row(softmax_gradient_row(x, sums_only));
  if (!in_registers) return sizes;
  return {(sums_only ? round_up(x.rows, 64) : round_up(2 * x.rows, 128)) * kFloat, sizes.most};
}

// A round takes some columns of every row.
constexpr Sizes of_batch_norm(Rows x, bool is_basic_block) {
  const uint32_t statistics = 2 * round_up(x.columns * kFloat, kBlock);
  const uint32_t columns_of_a_round = is_basic_block ? kFloatsPerRepeat : kBlock / x.size;
  return {3 * x.rows * columns_of_a_round * kFloat + statistics, 3 * round_up(x.count() * kFloat, kBlock) + statistics};
}

// Of GroupNorm with a row for each group, of LayerNorm with a variance, and of DeepNorm.
constexpr uint32_t layer_norm_temporaries(Rows x, bool reuses_source) { return reuses_source && x.is_float() ? 2 : 3; }
constexpr Sizes of_layer_norm(Rows x, bool reuses_source) {
  const uint32_t statistics = 2 * round_up(x.rows * kFloat, kBlock);
  const uint32_t temporaries = layer_norm_temporaries(x, reuses_source);
  return {temporaries * round_up(x.columns * kFloat, kBlock) + statistics,
          temporaries * round_up(x.count() * kFloat, kBlock) + statistics};
}

constexpr Sizes of_normalize(Rows x, uint32_t weight_size, bool in_registers) {
  if (in_registers) return {};
  const uint32_t row = round_up(x.columns * kFloat, kBlock);
  return {larger(round_up(x.rows * kFloat, kBlock), (weight_size == kFloat ? 2 : 4) * row),
          2 * row * (1 + round_up(x.rows, 8))};
}

constexpr Sizes of_separate_layer_norm(Rows x, bool outputs_rstd, bool in_registers) {
  if (in_registers) {
    const uint32_t partial_sums = round_up(round_up(x.columns, kFloatsPerRepeat) / kFloatsPerRepeat, 128);
    return exactly((partial_sums + (outputs_rstd ? 1 : 2) * x.rows) * kFloat);
  }
  const Sizes normalize = of_normalize(x, x.size, false);
  const uint32_t variances = round_up(x.rows * kFloat, kBlock);
  return {normalize.least + variances, normalize.most + variances};
}

constexpr Sizes of_rms_norm(Rows x) {
  const uint32_t row = x.columns * kFloat / x.size;
  return {(row + kFloatsPerBlock) * kFloat, (x.rows * row + round_up(x.rows, kBlock / x.size)) * kFloat};
}

constexpr uint32_t layer_norm_gradient_temporaries(Rows x, bool reuses_source) {
  return !x.is_float() ? 9 : reuses_source ? 4 : 6;
}
constexpr Sizes of_layer_norm_gradient(Rows x, bool reuses_source, bool in_registers) {
  if (in_registers)
    return exactly(reuses_source && x.is_float() ? 0 : 2 * round_up(x.columns, kFloatsPerBlock) * kFloat);
  const uint32_t bytes = layer_norm_gradient_temporaries(x, reuses_source) * x.size * x.columns;
  return {bytes * smaller(x.rows, x.columns), bytes * larger(x.rows, x.columns)};
}

constexpr Sizes of_layer_norm_parameter_gradients(Rows x) { return x.by_row((x.is_float() ? 2 : 4) * x.columns); }

constexpr Sizes of_welford_update(Rows x, bool reuses_source, bool in_registers) {
  if (in_registers) return {};
  const uint32_t least = (!x.is_float() ? 3 : reuses_source ? 1 : 2) * kRepeat;
  return {least, round_up(x.count(), kFloatsPerRepeat) / kFloatsPerRepeat * least};
}

constexpr Sizes of_welford_finalize(uint32_t length, bool in_registers) {
  if (in_registers) return exactly((length + round_up(power_of_two_within(length) / kFloatsPerRepeat, 128)) * kFloat);
  return {4 * kRepeat, 2 * kRepeat + 2 * larger(length * kFloat, kRepeat)};
}

constexpr Sizes of_sum(uint32_t columns, uint32_t size) {
  return exactly(round_up(round_up(columns * size, kRepeat) / kRepeat * size, kBlock));
}

constexpr Sizes of_mean(uint32_t columns, uint32_t size, uint32_t sum_size) {
  const uint32_t converted = sum_size > size ? round_up(columns * size, kBlock) / size * kFloat : 0;
  return exactly(round_up(round_up(columns * sum_size, kRepeat) / kRepeat, kBlock) + converted);
}

// A tree folds its first level into the largest power of two below the count.
constexpr uint32_t first_level(uint32_t count) { return power_of_two_within(count > 1 ? count - 1 : 1); }
constexpr uint32_t first_level_of_rows(Rows x) {
  return x.rows > 1 ? first_level(x.columns) : power_of_two_within(x.columns);
}

// For these, `x` has no padding.
constexpr Sizes of_column_folds(Rows x, bool reuses_source) {
  return exactly(reuses_source ? 0 : first_level(x.rows) * round_up(x.columns * x.size, kBlock));
}
constexpr Sizes of_row_sums(Rows x, bool reuses_source) {
  return exactly(reuses_source || x.columns <= kFloatsPerRepeat ? 0 : x.rows * first_level_of_rows(x) * kFloat);
}
constexpr Sizes of_row_extremes(Rows x, bool reuses_source) {
  const uint32_t bytes = x.columns * x.size;
  return exactly(reuses_source || bytes <= kBlock ? 0 : x.rows * (bytes < kRepeat ? kBlock : kRepeat));
}
constexpr Sizes of_row_products(Rows x, bool reuses_source) {
  const uint32_t folded = larger(first_level_of_rows(x) * kFloat, kBlock) + x.rows * kBlock;
  return exactly(kRepeat + (reuses_source ? 0 : folded));
}
constexpr Sizes of_row_truths(Rows x, bool reuses_source) {
  return x.size == 1 ? exactly(2 * round_up(x.columns, kBlock) + x.rows * kBlock) : of_row_extremes(x, reuses_source);
}

constexpr Sizes of_xor_sum(uint32_t count, uint32_t size, bool reuses_source) {
  return exactly((reuses_source ? 2 : 3) * larger(count * size, kRepeat));
}

// Along rows, 16 of them at a time are transposed and back.
constexpr Sizes of_cumulative_sum(Rows x, bool along_rows) {
  if (!along_rows) return exactly(x.is_float() ? 0 : x.count() * kFloat);
  const uint32_t row = x.columns * x.size * (x.is_float() ? 2 : 3);
  return {16 * row, round_up(x.rows, 16) * row};
}

constexpr Sizes of_byte_select(Rows x, uint32_t mask_columns, uint32_t mask_size, bool reuses_mask) {
  const bool packs_mask = mask_columns != x.columns && mask_columns > 1 && !reuses_mask;
  const uint32_t packed_mask = packs_mask ? round_up(x.count() * mask_size, kBlock) : 0;
  const auto bytes_for = [&](uint32_t count) { return larger(1024, 2 * round_up(count, kBlock) + 512) + packed_mask; };
  return {bytes_for(smaller(x.count(), 4096)), bytes_for(x.count())};
}

constexpr Sizes of_drop_out(uint32_t count) { return {2 * kRepeat, 2 * larger(count * kFloat, kRepeat)}; }

constexpr Sizes of_quantisation(uint32_t count) {
  return {2 * kRepeat, larger(round_up(2 * count, kBlock), 2 * kRepeat)};
}
constexpr Sizes of_dequantisation(Rows x) {
  return x.by_row(x.columns, x.columns + kFloatsPerBlock + kFloatsPerRepeat);
}
// To bfloat16_t; half needs none.
constexpr Sizes of_antiquantisation(Rows x, uint32_t scales, bool is_transposed) {
  if (scales == 1) return {4 * kRepeat, x.count() * kFloat};
  return exactly(is_transposed ? 80 * scales * kFloat : 2 * scales * kFloat + x.rows * kRepeat);
}

// By merging records of 8 bytes.
constexpr Sizes of_top_k(Rows x, bool is_small, bool has_indices, bool largest, bool in_registers) {
  const uint32_t index = has_indices ? 0 : 4;
  if (!is_small) return exactly((16 + index) * x.columns);
  return exactly((8 + index) * x.count() + (in_registers ? 0 : (largest ? 0 : kFloat * x.count()) + 64));
}

constexpr Sizes of_radix_sort(uint32_t count, uint32_t size, uint32_t index_size, bool has_src_index,
                              bool has_dst_index, bool reuses_source) {
  const bool makes_indices = has_dst_index && !has_src_index;
  const uint32_t copied = reuses_source ? 0 : size + (has_src_index ? index_size : 0);
  const uint32_t each = size == 1 ? (makes_indices ? 5 : 7) : 7 + copied + (makes_indices ? 4 : 0);
  return exactly(round_up(count, 32) * each + 512);
}

// Without the sort of the k results.
constexpr uint32_t of_radix_select(Rows x, bool is_small, bool has_indices, bool copies_source) {
  const uint32_t keys = x.size * (x.size == 8 ? larger(x.columns, 256) : x.columns);
  const uint32_t indices = has_indices ? 0 : 4 * (is_small ? x.count() : x.columns);
  return keys + larger(4 * x.columns, 512) + (copies_source ? x.size * x.columns : 0) + indices;
}

constexpr Sizes of_pad(Rows x) { return {4 * kRepeat, 2 * kBlock * round_up(x.count(), 16)}; }

// `type` is an AscendC::TransposeType. Those of the NZ format go through squares of 16 by 16.
constexpr Sizes of_transpose(uint32_t type, uint32_t sequence, uint32_t size) {
  if (type == 1 || type == 2) return {256 * size, 16 * round_up(sequence, 16) * size};
  return exactly(type >= 3 && type <= 6 ? 2 * 256 * size : 0);
}

constexpr Sizes of_format_conversion(abi::VolumeShape x, bool is_fractal, bool from_ncdhw) {
  const uint32_t channel = 2 * x.d * round_up(x.h * x.w, 16);
  const uint32_t batch = round_up(x.c, 16) * channel;
  if (!is_fractal) return exactly(batch + (from_ncdhw ? channel : 512));
  const uint32_t all = round_up(x.n, 16) * batch;
  if (from_ncdhw) return exactly(all + larger(x.c * channel, 2 * x.d * x.h * x.w * round_up(x.n, 16)));
  return exactly(x.n % 16 == 0 && x.c % 16 == 0 ? all : 2 * all);
}

}  // namespace ascsim::scratch
