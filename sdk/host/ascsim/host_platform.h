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

struct PlatformPart {
  const char* name;    // "Ascend910B4"
  const char* series;  // "Ascend910B"
  uint32_t clock_mhz;
  uint64_t l2_bytes;
  uint64_t memory_bytes;  // 0 if it is not known
};

PlatformPart platform_part();

// As in abi/core.h, which an operator's host code has no other need of.
[[noreturn]] void unsupported(const char* what);

}  // namespace ascsim::abi
