// Runs one kernel body on tensors that lie one after another from the start of UB.
#pragma once

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {

using Lines = std::vector<std::string>;

inline constexpr Arch k910b = Arch::A2;
inline constexpr Arch k950 = Arch::Ascend950;
inline constexpr Arch kBothChips[] = {k910b, k950};

class Bench {
 public:
  template <class Body>
  Bench(Arch arch, Body body) : fixture_(arch) {
    fixture_.run([&] { body(*this); });
    EXPECT_TRUE(next_ > 0) << "the kernel did not run";
  }

  // Faults that no expectation has looked at fail the test.
  ~Bench() {
    if (!faults_seen_) {
      EXPECT_EQ(faults(), Lines{});
    }
  }

  template <class T>
  AscendC::LocalTensor<T> blank(size_t count) {
    const uint32_t address = std::exchange(next_, next_ + (count * sizeof(T) + 31) / 32 * 32);
    return {AscendC::TPosition::VECCALC, address, static_cast<uint32_t>(count)};
  }

  // Lanes past `values` stay undefined.
  template <class T, class V>
  AscendC::LocalTensor<T> tensor(const std::vector<V>& values, size_t count = 0) {
    const auto made = blank<T>(std::max(count, values.size()));
    for (size_t i = 0; i < values.size(); ++i) made.SetValue(i, values[i]);
    return made;
  }

  // Looks at memory without an access.
  template <class V, class T>
  static std::vector<V> peek(const AscendC::LocalTensor<T>& from, size_t count) {
    std::vector<V> values;
    const auto* elements = reinterpret_cast<const T*>(from.ref().address);
    values.reserve(count);
    for (size_t i = 0; i < count; ++i) values.push_back(static_cast<V>(elements[i]));
    return values;
  }

  // One character for each element: '.' if it is defined, '?' if not.
  template <class T>
  std::string definedness(const AscendC::LocalTensor<T>& of, size_t count) {
    std::string marks;
    faults_seen_ = true;
    for (size_t i = 0; i < count; ++i) {
      const size_t before = fixture_.faults().size();
      of.GetValue(i);
      marks += fixture_.faults().size() == before ? '.' : '?';
    }
    return marks;
  }

  Lines faults() {
    faults_seen_ = true;
    return fixture_.fault_lines();
  }

  // Without the stores that filled the tensors.
  Lines steps() const {
    Lines steps = fixture_.steps();
    std::erase_if(steps, [](const std::string& step) { return step.starts_with("S SetValue"); });
    return steps;
  }

 private:
  KernelFixture fixture_;
  uint32_t next_ = 0;
  bool faults_seen_ = false;
};

// For a body that holds its own expectations.
template <class Body>
void run_on(Arch arch, Body body) {
  const Bench bench(arch, body);
}

template <class T = float>
std::vector<T> ramp(size_t count, T first = 0) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <class T = float>
std::vector<T> filled(size_t count, T value) {
  return std::vector<T>(count, value);
}

// Whole numbers below `bound`, which half holds exactly.
template <class T = float>
std::vector<T> random_integers(size_t count, unsigned bound, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random() % bound);
  return values;
}

template <class Make>
auto tabulate(size_t count, const Make& make) {
  std::vector<decltype(make(size_t{}))> values;
  values.reserve(count);
  for (size_t i = 0; i < count; ++i) values.push_back(make(i));
  return values;
}

inline auto one_fault(const std::string& code, const std::string& text) {
  return ::testing::ElementsAre(::testing::AllOf(::testing::StartsWith(code), ::testing::HasSubstr(text)));
}

}  // namespace ascsim::testing
