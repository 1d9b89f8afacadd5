// A sum of very many floats that stays accurate: no addition ever joins more than 256 numbers of like size.
#pragma once

#include "../common/threads.h"

namespace port {

__simd_vf__ inline void sum_floats(__ubuf__ float* sum, __ubuf__ float* values, uint32_t count) {
  constexpr uint32_t kFloats = kRegisterBytes / sizeof(float);
  Reg::RegTensor<float> total;
  Reg::RegTensor<float> x;
  Reg::Duplicate(total, 0.0F);
  const uint16_t registers = ceil_div(count, kFloats);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg active = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(x, values + i * kFloats);
    Reg::Add<float, Reg::MaskMergeMode::MERGING>(total, total, x, active);
  }
  Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::Reduce<Reg::ReduceType::SUM>(total, total, all);
  Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(sum, total, all);
}

// Each slot of a level holds the sum of a full level below it.
class Cascade {
 public:
  static constexpr int kLevels = 3;
  static constexpr uint32_t kSlots = 256;
  static constexpr uint32_t kFloats = kLevels * kSlots + kBlockBytes / sizeof(float);  // the total comes last

  __aicore__ explicit Cascade(const LocalTensor<float>& floats) : floats_(floats) {}

  __aicore__ void add(const LocalTensor<float>& values, uint32_t count) {
    append(0, values, count);
    for (int level = 0; level + 1 < kLevels && used_[level] == kSlots; ++level) carry(level);
  }

  // One float, which the vector pipe writes.
  __aicore__ LocalTensor<float> total() {
    for (int level = 0; level < kLevels; ++level) carry(level);
    return floats_[kLevels * kSlots];
  }

 private:
  __aicore__ void append(int level, const LocalTensor<float>& values, uint32_t count) {
    asc_vf_call<sum_floats>(pointer_to(floats_) + level * kSlots + used_[level]++, pointer_to(values), count);
  }
  __aicore__ void carry(int level) {
    append(level + 1, floats_[level * kSlots], used_[level]);
    used_[level] = 0;
  }

  LocalTensor<float> floats_;
  uint32_t used_[kLevels + 1] = {};
};

}  // namespace port
