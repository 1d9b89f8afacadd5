// The chip, as host code sees it.
#pragma once

#include <cstdint>

namespace ascsim::abi {

struct Platform {
  uint32_t vector_cores;
  uint64_t ub_bytes;
  bool high_level_uses_registers;  // which decides the sizes of its scratch
  uint32_t npu_arch;
};

Platform platform();

// As in abi/core.h, which an operator's host code has no other need of.
[[noreturn]] void unsupported(const char* what);

}  // namespace ascsim::abi
