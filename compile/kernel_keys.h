// The tiling keys that a preprocessed source knows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "source/source.h"

namespace ascsim::tool {

// Stands in for the key while a source that needs a constant one is searched for its keys. No kernel has it.
inline constexpr uint64_t kProbeKey = UINT64_MAX;

struct KernelKey {
  uint64_t key;
  std::string arguments{};  // of a template kernel: "mode=1, T=half"
};

// Each number in a TILING_KEY_IS, once, in the order of the source.
std::vector<KernelKey> tested_keys(const rewrite::Source& source);

}  // namespace ascsim::tool
