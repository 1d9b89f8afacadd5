// Shipped faults of kernels built on register functions. Each is named by its operator and its fix in ops-nn.
// chips: 950
#include "bench.h"

// Writes `rows` rows of `width` elements.
__simd_vf__ inline void scale_rows(__ubuf__ float* to, __ubuf__ float* from, uint32_t width, uint16_t rows,
                                   uint32_t stride) {
  Reg::RegTensor<float> values;
  Reg::MaskReg lanes = Reg::UpdateMask<float>(width);
  for (uint16_t row = 0; row < rows; ++row) {
    Reg::LoadAlign(values, from);
    Reg::Muls(values, values, 2.0F, lanes);
    Reg::StoreAlign(to + row * stride, values, lanes);
  }
}

// Each pass refills the weights by scalar while the last pass's function may still read them.
KERNEL(embedding_bag_9d62522055) {
  const auto weights = buffer(8);
  for (int32_t bag = 0; bag < 2; ++bag) {
    if (fixed()) sync<HardEvent::V_S>();
    for (int32_t i = 0; i < 8; ++i) weights.SetValue(i, x.GetValue(bag * 8 + i));  // expect: error pipe-race WAR V_S
    sync<HardEvent::S_V>();
    asc_vf_call<scale_rows>(pointer(b[bag * 8]), pointer(weights), 8, 1, 0);  // first
  }
}

// A channel ends by setting ping and pong. The next waits for both at its folded block, and for pong again after it.
KERNEL(batch_norm_grad_1fbb1d5fd9) {
  for (int32_t channel = 0; channel < 2; ++channel) {
    for (int32_t block = 0; block < 2; ++block) {
      const auto tile = a[block * kCount];
      const int32_t start = (2 * channel + block) * kCount;
      if (fixed()) {
        sync<HardEvent::MTE3_MTE2>();
      } else if (channel > 0) {
        if (block == 0) WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
        WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID1);  // expect: error deadlock "this wait took that set"
      }
      DataCopy(tile, x[start], kCount);
      sync<HardEvent::MTE2_V>();
      asc_vf_call<scale_rows>(pointer(tile), pointer(tile), kCount, 1, 0);
      sync<HardEvent::V_MTE3>();
      DataCopy(y[start], tile, kCount);
      if (!fixed() && channel == 0) SetFlag<HardEvent::MTE3_MTE2>(block);
    }
  }
}

// A helper enqueues its output and frees its input, and its caller does both again.
KERNEL(gather_elements_9bbcd24a7e) {
  auto in_queue = queue_of<InQueue>(1);
  auto out_queue = queue_of<OutQueue>(1);
  const auto in = in_queue.AllocTensor<float>();
  const auto out = out_queue.AllocTensor<float>();
  DataCopy(in, x, kCount);
  asc_vf_call<scale_rows>(pointer(out), pointer(pass(in_queue, in)), kCount, 1, 0);
  out_queue.EnQue(out);
  in_queue.FreeTensor(in);
  if (!fixed()) {
    out_queue.EnQue(out);     // expect: error queue-misuse "in the queue already"
    in_queue.FreeTensor(in);  // expect: error queue-misuse "free already"
  }
  DataCopy(y, out_queue.DeQue<float>(), kCount);
  out_queue.FreeTensor(out);
}

// The last row is repeated 0 times, which skips the copy that would have freed its buffer.
// arguments: z=int32[2]:values:1,0
KERNEL(repeat_interleave_d25bd9ac03) {
  auto queue = queue_of<OutQueue>(1);
  for (int32_t row = 0; row < 2; ++row) {
    const auto out = queue.AllocTensor<float>();
    asc_vf_call<scale_rows>(pointer(out), pointer(a), kCount, 1, 0);
    queue.EnQue(out);  // expect: warning queue-misuse "never dequeued"
    const bool is_empty = z.GetValue(row) == 0;
    if (is_empty && !fixed()) continue;
    queue.DeQue<float>();
    if (!is_empty) DataCopy(y[row * kCount], out, kCount);
    queue.FreeTensor(out);
  }
}

// Rows of 20 floats are allotted 24 each, but stepped through with the 32 of the 16-bit input.
KERNEL(dequant_swiglu_quant_68bdf41de5) {
  const auto scratch = buffer(3 * 24);
  buffer(kCount);
  asc_vf_call<scale_rows>(pointer(scratch), pointer(a), 20, 3, fixed() ? 24 : 32);  // expect: error out-of-bounds
}

// The same stride for both stores and loads, with rows of 40 floats.
KERNEL(dequant_swiglu_quant_e13f48ea9e) {
  const uint32_t stride = fixed() ? 40 : 48;
  const auto scratch = buffer(3 * 40);
  buffer(kCount);
  asc_vf_call<scale_rows>(pointer(scratch), pointer(a), 40, 3, stride);  // expect: error out-of-bounds
  asc_vf_call<scale_rows>(pointer(b), pointer(scratch) + 2 * stride, 40, 1, 0);
}

__simd_vf__ inline void sum_into(__ubuf__ float* slot, __ubuf__ float* from, uint32_t count, bool zeroes_the_rest) {
  Reg::RegTensor<float> values;
  Reg::RegTensor<float> zeros;
  Reg::RegTensor<float> sum;
  Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::MaskReg lanes = Reg::UpdateMask<float>(count);
  Reg::Duplicate(zeros, 0.0F);
  Reg::LoadAlign(values, from);
  if (zeroes_the_rest) Reg::Select(values, values, zeros, lanes);
  Reg::Add(sum, zeros, values, all);
  Reg::ReduceSum(sum, sum, all);
  Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(slot, sum, all);
}

// An accumulator of 256 slots is cleared and filled by the number of chunks.
KERNEL(l2_normalize_grad_8ba5c519e7) {
  constexpr int32_t kSlots = 256;
  constexpr int32_t kChunks = 260;
  const auto sums = buffer(kSlots);  // expect: error out-of-bounds "StoreAlign writes"
  buffer(kCount);
  for (int32_t left = kChunks; left > 0;) {
    const int32_t group = fixed() && left > kSlots ? kSlots : left;
    Duplicate(sums, 0.0F, group);
    for (int32_t chunk = 0; chunk < group; ++chunk) {
      asc_vf_call<sum_into>(pointer(sums) + chunk, pointer(a), kCount, false);
    }
    left -= group;
  }
}

// Adds a whole register from a buffer that holds five partial sums.
KERNEL(foreach_norm_aaa3d8e696) {
  const auto partials = buffer(kCount);
  Duplicate(partials, 1.0F, 5);
  asc_vf_call<sum_into>(pointer(b), pointer(partials), 5, fixed());  // first
  sync<HardEvent::V_MTE3>();
  copy_out(y, b, 1);  // expect: error uninitialised
}

// The tail's scratch is filled only if the row has a tail, but is always summed.
KERNEL(add_rms_norm_quant_b7d516b70f) {
  const auto tail = buffer(kCount);
  const bool has_tail = z.GetValue(0) != 0;
  if (has_tail) Mul(tail, c, c, kCount);
  asc_vf_call<sum_into>(pointer(b), pointer(a), kCount, false);
  if (has_tail || !fixed()) {
    asc_vf_call<sum_into>(pointer(b[8]), pointer(tail), kCount, false);  // first
    Add(b, b, b[8], 1);
  }
  sync<HardEvent::V_MTE3>();
  copy_out(y, b, 1);  // expect: error uninitialised
}
