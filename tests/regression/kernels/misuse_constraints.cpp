// What the pages of single calls forbid: overlaps, offsets, zeros and masks (O59, O62).
#include "bench.h"

using Offsets = LocalTensor<uint32_t>;

// Element i gets (first + i * step) / share * unit.
__attribute__((noinline)) __aicore__ inline Offsets fill(const Offsets& offsets, int32_t count, int32_t first,
                                                         int32_t step, int32_t share, int32_t unit) {
  for (int32_t i = 0; i < count; ++i) offsets.SetValue(i, (first + i * step) / share * unit);
  PipeBarrier<PIPE_ALL>();
  return offsets;
}

KERNEL(gather_by_indices_in_place_of_bytes) {
  const Offsets offsets = fill(buffer<uint32_t>(8), 8, 0, 1, 1, fixed() ? 4 : 1);
  Gather(a, b, offsets, 0, 8);  // expect: error misaligned "offset 1 is not a multiple of 4"
}

// The gather waits for its offsets, so it runs long after its call.
KERNEL(held_gather_with_a_misaligned_offset) {
  const Offsets offsets = buffer<uint32_t>(8);
  WaitFlag<HardEvent::S_V>(EVENT_ID3);
  Gather(a, b, offsets, 0, 1);  // expect: error misaligned "Gather: offset 6"
  offsets.SetValue(0, fixed() ? 8 : 6);
  SetFlag<HardEvent::S_V>(EVENT_ID3);  // expect[faulty fixed]: warning flag-misuse
}

KERNEL(gather_of_blocks_off_a_block) {
  const Offsets offsets = fill(buffer<uint32_t>(8), 8, 0, 1, 1, fixed() ? 32 : 16);
  Gatherb(a, b, offsets, 1, {1, 8});  // expect: error misaligned "not a multiple of 32"
}

// chips: 950
KERNEL(gather_of_bytes_beyond_its_index_register) {
  const auto table = buffer<uint8_t>(65568);
  Duplicate(table.ReinterpretCast<uint16_t>(), uint16_t{1}, 65568 / 2);
  PipeBarrier<PIPE_V>();
  const Offsets offsets = fill(buffer<uint32_t>(8), 1, fixed() ? 65535 : 65536, 0, 1, 1);
  Gather(a.ReinterpretCast<uint8_t>(), table, offsets, 0, 1);  // expect: error bad-argument "over 65535"
}

// One repeat reads all its lanes before it writes any.
KERNEL(gather_reverses_in_place) {
  const int32_t count = fixed() ? kCount : 2 * kCount;
  const Offsets offsets = fill(buffer<uint32_t>(2 * kCount), count, count - 1, -1, 1, 4);
  Gather(a, a, offsets, 0, count);  // expect: error operand-overlap "repeat 1 reads a source"
}

KERNEL(gather_spreads_its_first_element_in_place) {
  Gather(a, a, fill(buffer<uint32_t>(2 * kCount), 2 * kCount, 0, 0, 1, 4), 0, 2 * kCount);
}

// chips: 950
KERNEL(scatter_of_two_values_to_one_place) {
  b.SetValue(1, 5.0F);
  const Offsets offsets = fill(buffer<uint32_t>(8), 8, 0, 1, fixed() ? 1 : 2, 4);
  Scatter(a, b, offsets, 0, 8);  // expect: error operand-overlap "different values"
}

// chips: 950
// options: --strict
KERNEL(scatter_of_one_value_to_one_place) {
  const Offsets offsets = fill(buffer<uint32_t>(8), 8, 0, 1, fixed() ? 1 : 2, 4);
  Scatter(a, b, offsets, 0, 8);  // expect: note operand-overlap "the same value"
}

// chips: 950
KERNEL(refused_scatter_leaves_no_undefined_result) {
  const auto result = buffer(8);
  const Offsets offsets = fill(buffer<uint32_t>(8), 8, 0, 1, 1, 4);
  Scatter(result, b[fixed() ? 8 : 4], offsets, 0, 8);  // expect: error misaligned
  sync<HardEvent::V_MTE3>();
  DataCopy(y, result, 8);
}

KERNEL(refused_top_k_leaves_no_undefined_result) {
  const auto values = buffer(64);
  const auto indices = buffer<int32_t>(64);
  const TopKInfo shape{1, 32, 32};
  // expect: error bad-argument "k is 33"
  TopK<float>(values, indices, a, {}, {}, buffer<uint8_t>(4096), fixed() ? 8 : 33, TopkTiling(), shape);
  PipeBarrier<PIPE_ALL>();
  DataCopy(y, values, 8);
  DataCopy(z, indices, 8);
}

KERNEL(copy_shifts_up_over_itself) {
  DataCopy(a[fixed() ? 64 : 8], a, kCount);  // expect: error operand-overlap "overwritten"
}

KERNEL(copy_shifts_down_over_itself) { DataCopy(a, a[8], kCount); }

KERNEL(copy_spreads_its_rows_in_place) {
  DataCopy(fixed() ? b : a, a, DataCopyParams(4, 1, 0, 1));  // expect: error operand-overlap "overwritten"
}

KERNEL(brcb_over_its_source) {
  Brcb(a, a[fixed() ? 0 : 48], 1, {1, 8});  // expect: error operand-overlap "dst and src"
}

KERNEL(transpose_partly_in_place) {
  const auto square = buffer<half>(512);
  Duplicate(square, half(1.0F), 512);
  PipeBarrier<PIPE_V>();
  Transpose(square[fixed() ? 0 : 16], square);  // expect: error operand-overlap
}

KERNEL(mask_longer_than_a_repeat) {
  Abs(a, b, fixed() ? 64 : 65, 1, {1, 1, 8, 8});  // expect: error bad-argument "only 64 lanes"
}

KERNEL(mask_register_longer_than_a_repeat) {
  SetVectorMask<float>(fixed() ? 64 : 128);  // expect: error bad-argument "only 64 lanes"
  ResetMask();
}

KERNEL(mask_length_in_counter_mode) {
  uint64_t count[2] = {20, 0};
  SetMaskCount();
  if (fixed()) Abs(a, b, count, 1, {1, 1, 8, 8});
  if (!fixed()) Abs(a, b, count[0], 1, {1, 1, 8, 8});  // expect[faulty 910b]: error bad-argument "count 1048575"
  SetMaskNorm();
  ResetMask();
}

KERNEL(destination_block_stride_of_zero) {
  Abs(a, b, fixed() ? 8 : 9, 1, {0, 1, 8, 8});  // expect: error bad-argument "dstBlkStride is 0"
}

KERNEL(ramp_of_nothing) {
  Arange(a, 0.0F, 1.0F, fixed() ? 1 : 0);  // expect: error bad-argument "must be positive"
}

KERNEL(copy_of_nothing_within_ub) {
  DataCopy(a, b, fixed() ? 8 : 0);  // expect[faulty 910b]: warning bad-argument "count is 0"
}

KERNEL(copy_of_nothing_beyond_its_tensor) {
  const DataCopyExtParams no_rows{0, 64, 0, 0, 0};
  // expect[faulty 950]: error out-of-bounds "moves nothing"
  DataCopyPad(a, x[fixed() ? 1024 : 1 << 20], no_rows, DataCopyPadExtParams<float>());
}

KERNEL(false_debug_assertion) {
  ASSERT(fixed() && "only the fixed revision passes");  // expect: error assertion "only the fixed"
}

// The device's compiler never sees these conditions.
KERNEL(debug_assertions_that_do_not_compile) {
  ASSERT(undeclared != 0);
  ASCENDC_ASSERT(a.NoSuchCall(), { KERNEL_LOG(KERNEL_ERROR, "never shown"); });
  ASSERT(GetBlockNum() != 0)
  Abs(a, b, kCount);
}

#if __NPU_ARCH__ == 3510

// chips: 950
KERNEL(loop_mode_lays_bursts_over_each_other) {
  SetLoopModePara({2, 1, 64, fixed() ? 64U : 32U, 0, 0}, DataCopyMVType::OUT_TO_UB);
  copy_in(a, x, 16);  // expect: error operand-overlap "two of its bursts"
  ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
}

// chips: 950
KERNEL(loop_mode_interleaves_bursts) {
  SetLoopModePara({2, 1, 256, 32, 0, 0}, DataCopyMVType::OUT_TO_UB);
  DataCopyPad(a, x, DataCopyExtParams(4, 32, 0, 1, 0), DataCopyPadExtParams<float>());
  ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
}

// chips: 950
KERNEL(dimensions_of_a_copy_overlap) {
  const MultiCopyParams<float, 2> rows{{{1, 8}, {1, fixed() ? 3U : 2U}, {3, 2}, {0, 0}, {0, 0}}, 0};
  DataCopy(a, x, rows);  // expect: error operand-overlap "two of its bursts"
}

// chips: 950
KERNEL(register_scatter_to_one_place) {
  const Offsets indices = fill(buffer<uint32_t>(kCount), kCount, 0, 1, fixed() ? 1 : 2, 1);
  __VEC_SCOPE__ {
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::RegTensor<float> values;
    Reg::RegTensor<uint32_t> places;
    Reg::Arange(values, 0.0F);
    Reg::LoadAlign(places, pointer(indices));
    Reg::Scatter(pointer(a), values, places, all);  // expect: error operand-overlap "different values"
  }
}

// chips: 950
KERNEL(register_shift_by_a_negative_distance) {
  const int16_t distance = fixed() ? 1 : -1;
  __VEC_SCOPE__ {
    Reg::MaskReg all = Reg::CreateMask<int32_t>();
    Reg::RegTensor<int32_t> values;
    Reg::Arange(values, 0);
    Reg::ShiftLefts(values, values, distance, all);  // expect: error bad-argument "negative"
  }
}

__simt_vf__ __aicore__ inline void scatter_by_threads(__ubuf__ float* to, uint32_t share) {
  to[threadIdx.x / share] = static_cast<int32_t>(threadIdx.x);  // expect: error simt-race WAW
}

// chips: 950
KERNEL(threads_scatter_to_one_place) { asc_vf_call<scatter_by_threads>(dim3(4), pointer(a), fixed() ? 1U : 2U); }

// Clang defines no static member that is named only as a template argument, so no call may need a config's address.
template <class T>
struct ConfigsAsMembers {
  static constexpr SortConfig kSort{SortType::RADIX_SORT, false};
  static constexpr CumSumConfig kSums{true, false, false};
  static constexpr BinaryConfig kBinary{1};
  static constexpr QuantizeConfig kQuantise{QuantizePolicy::PER_TENSOR, true};
  static constexpr NdDmaConfig kBox{};

  __aicore__ static void run(const LocalTensor<T>& to, const LocalTensor<T>& from, const GlobalTensor<T>& far) {
    Sort<T, false, kSort>(to, from, kCount);
    CumSum<T, kSums>(to, to, from, {1, kCount});
    Adds<T, true, kBinary>(to, from, from, kCount);
    Quantize<kQuantise>(to.template ReinterpretCast<int8_t>(), from, 1.0F, 0.0F, {1, kCount});
    PipeBarrier<PIPE_ALL>();
    DataCopy<T, 1, kBox>(to, far, {{{1}, {1}, {8}, {0}, {0}}, 0});
  }
};

// chips: 950
KERNEL(configs_as_static_members) { ConfigsAsMembers<float>::run(a, b, x); }

#endif
