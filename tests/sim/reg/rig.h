// Runs one kernel body on the 950, with the checker watching, on UB buffers that lie one after another.
#pragma once

#include <gmock/gmock.h>

#include <numeric>

#include "hazard/checker.h"
#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {

using Lines = std::vector<std::string>;

class Rig : public ::testing::Test {
 protected:
  explicit Rig(Schedule schedule = {}) : fixture_(Arch::Ascend950, schedule) {
    fixture_.device().add_observer(checker_);
  }

  // Findings that no expectation has looked at fail the test.
  void TearDown() override {
    if (!findings_seen_) {
      EXPECT_EQ(findings(), Lines{});
    }
  }

  void run(const std::function<void()>& body) {
    bool finished = false;
    next_ = 0;
    fixture_.run([&] {
      body();
      finished = true;
    });
    EXPECT_TRUE(finished) << ::testing::PrintToString(fixture_.fault_lines());
  }

  template <class T>
  T* blank(size_t count) {
    const auto bytes = static_cast<uint32_t>((count * sizeof(T) + 31) / 32 * 32);
    return reinterpret_cast<T*>(abi::declare_ub("Alloc", std::exchange(next_, next_ + bytes), bytes).address);
  }

  template <class T>
  static AscendC::LocalTensor<T> tensor_at(const T* at, size_t count) {
    const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(at) - abi::running_core.ub);
    return {AscendC::TPosition::VECCALC, offset, static_cast<uint32_t>(count)};
  }

  // Element i is make(i). Those from `count` to `room` stay undefined.
  template <class T, class Make>
  T* filled(size_t count, Make make, size_t room = 0) {
    T* at = blank<T>(std::max(count, room));
    for (size_t i = 0; i < count; ++i) tensor_at(at, count).SetValue(i, static_cast<T>(make(static_cast<int>(i))));
    AscendC::PipeBarrier<PIPE_ALL>();
    return at;
  }
  template <class T>
  T* ramp(size_t count, size_t room = 0) {
    return filled<T>(
        count, [](int i) { return i; }, room);
  }

  template <class T, class Make>
  static void expect_each(const T* values, int count, Make make, int line = __builtin_LINE()) {
    AscendC::PipeBarrier<PIPE_ALL>();
    std::vector<double> got;
    std::vector<double> wanted;
    for (int i = 0; i < count; ++i) {
      got.push_back(static_cast<double>(values[i]));
      wanted.push_back(static_cast<double>(static_cast<T>(make(i))));
    }
    EXPECT_EQ(got, wanted) << "expected on line " << line;
  }

  // '.' for each element that is defined, and '?' for the others.
  template <class T>
  std::string definedness(const T* at, size_t count) {
    AscendC::PipeBarrier<PIPE_ALL>();
    findings_seen_ = true;
    std::string marks;
    for (size_t i = 0; i < count; ++i) {
      const size_t before = fixture_.faults().size();
      tensor_at(at, count).GetValue(i);
      marks += fixture_.faults().size() == before ? '.' : '?';
    }
    return marks;
  }

  // "error vf-race RAW"
  Lines findings() {
    findings_seen_ = true;
    Lines lines;
    for (const hazard::Finding& finding : checker_.findings()) {
      lines.push_back(std::string(name_of(finding.severity)) + " " + std::string(name_of(finding.code)) +
                      (finding.hazard ? " " + std::string(hazard::name_of(*finding.hazard)) : ""));
    }
    return lines;
  }

  Lines vector_steps() const {
    Lines steps = fixture_.steps();
    std::erase_if(steps, [](const std::string& step) { return !step.starts_with("V "); });
    return steps;
  }

  KernelFixture& fixture() { return fixture_; }
  const hazard::Checker& checker() const { return checker_; }

 private:
  hazard::Checker checker_;
  KernelFixture fixture_;
  uint32_t next_ = 0;
  bool findings_seen_ = false;
};

}  // namespace ascsim::testing
