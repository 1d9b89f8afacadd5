// How the vendor's build would compile an operator's kernel for one chip.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "driver/checkout/layout.h"
#include "sim/chip/chip.h"

namespace ascsim::driver {

struct KernelBuild {
  std::filesystem::path source{};  // empty unless the build files name one
  bool auto_sync = true;
  bool no_dcache_flush = false;
  bool vf_fusion = false;
  std::vector<std::string> defines{};
  std::vector<std::string> unmodelled_options{};
};

// From `add_kernel_sources`, and then from the entry for `type` in the checkout's ascendc_config.json. Throws
// InputError.
KernelBuild kernel_build_of(const OperatorFolder& folder, const std::string& type, const Chip& chip);

}  // namespace ascsim::driver
