#pragma once

#include <cstdint>

namespace ascsim {

// The order in which effects reach memory. Findings and cycles always come from program order.
struct Schedule {
  enum class Kind : uint8_t { Program, Late, Random, Reversed /* only by Reruns */ };

  Kind kind = Kind::Program;
  uint64_t seed = 1;
};

}  // namespace ascsim
