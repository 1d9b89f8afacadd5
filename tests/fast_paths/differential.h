// Runs random kernels with the simulator's fast paths and without them, and compares all that can be seen of the two.
// Set ASCSIM_RANDOM_PROGRAMS for more programs, and ASCSIM_RANDOM_SEED for other ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <random>
#include <string>

#include "sim/events/cores.h"

namespace ascsim::fast_paths {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint32_t below(uint32_t end) { return static_cast<uint32_t>(engine_() % end); }
  bool one_in(uint32_t count) { return below(count) == 0; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<uint32_t>(choices.size()))];
  }

 private:
  std::mt19937_64 engine_;
};

inline constexpr size_t kTensorBytes = 64 << 10;

struct Tensors {
  std::byte* input;
  std::byte* in_place;  // defined, and half of it zeros
  std::byte* output;    // undefined
};

struct Kernel {
  BlockId blocks = 1;
  std::function<void(const Tensors&)> body;
};

// Returns how many of the kernels had each code of finding, and how many were "clean".
std::map<std::string, int> compare_paths(const std::function<Kernel(Dice&)>& generate);

}  // namespace ascsim::fast_paths
