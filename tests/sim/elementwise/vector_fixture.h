#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {

// Tensors at bare addresses of UB, filled by the scalar unit so that their lanes are defined.
template <class T>
AscendC::LocalTensor<T> tensor_at(uint32_t address, const std::vector<T>& values = {}) {
  const AscendC::LocalTensor<T> tensor(AscendC::TPosition::VECCALC, address, values.size());
  for (size_t i = 0; i < values.size(); ++i) tensor.SetValue(i, values[i]);
  return tensor;
}

template <class T>
std::vector<T> ramp(size_t count) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(i);
  return values;
}

template <class T>
std::vector<T> peek(const AscendC::LocalTensor<T>& tensor, size_t count) {
  const auto* first = reinterpret_cast<const T*>(tensor.ref().address);
  return {first, first + count};
}

// The faults of one block.
inline std::vector<std::string> faults_of(Arch arch, const std::function<void()>& kernel) {
  KernelFixture fixture(arch);
  EXPECT_TRUE(fixture.run(kernel).completed);
  return fixture.fault_lines();
}

inline void expect_clean(Arch arch, const std::function<void()>& kernel) {
  EXPECT_THAT(faults_of(arch, kernel), ::testing::IsEmpty());
}

inline void expect_clean_on_both_chips(const std::function<void()>& kernel) {
  for (const Arch arch : {Arch::A2, Arch::Ascend950}) expect_clean(arch, kernel);
}

inline void expect_fault(Arch arch, const std::string& text, const std::function<void()>& kernel) {
  EXPECT_THAT(faults_of(arch, kernel), ::testing::ElementsAre(::testing::HasSubstr(text)));
}

}  // namespace ascsim::testing
