#pragma once

#include <gmock/gmock.h>
#include <kernel_operator.h>

#include <numeric>
#include <vector>

#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {

using namespace AscendC;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// Fresh memory is all ones.
inline constexpr int kUntouched = -1;

class OnBothChips : public ::testing::TestWithParam<Arch> {
 protected:
  KernelFixture npu{GetParam()};
};

inline std::string chip_name(const ::testing::TestParamInfo<Arch>& info) {
  return std::string(chip_of(info.param).name);
}

// first, first + 1, ...
template <class T>
std::vector<T> ramp(size_t count, T first = 1) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <class T>
LocalTensor<T> ub(uint32_t address = 0) {
  return {TPosition::VECCALC, address, 0};
}

template <class T>
GlobalTensor<T> gm(T* data) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

// These two read memory unseen.
template <class T>
std::vector<T> peek(const T* data, size_t count) {
  return {data, data + count};
}
template <class T>
std::vector<T> peek(const LocalTensor<T>& tensor, size_t count) {
  return peek(reinterpret_cast<const T*>(tensor.GetPhyAddr()), count);
}

// A fault line with this start, such as "error misaligned", and these words.
inline ::testing::Matcher<std::string> fault(const std::string& kind, const std::string& words) {
  return AllOf(StartsWith(kind), HasSubstr(words));
}

}  // namespace ascsim::testing
