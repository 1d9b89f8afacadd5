// How the vendor's build would compile an operator's kernel for one chip.
#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "compile/checkout/layout.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

struct KernelBuild {
  std::filesystem::path source{};  // empty unless the build files name one
  bool auto_sync = true;
  std::string auto_sync_source = "the default of operator builds";  // or "op_host/CMakeLists.txt:4"
  bool no_dcache_flush = false;
  bool vf_fusion = false;
  std::vector<std::string> defines{};
  std::vector<std::filesystem::path> includes{};
  std::vector<std::string> warnings{};  // each names an option that is not obeyed
  std::set<size_t> inputs_left_out{};   // it is built without these too, and then has no macros for them
};

// From `add_kernel_sources`, and then from the entry for `type` in the checkout's ascendc_config.json; also from
// `add_ops_compile_options` and the `npu_op_kernel_` calls, up to the top of the checkout. Throws InputError.
KernelBuild kernel_build_of(const OperatorFolder& folder, const std::string& type, const Chip& chip);

}  // namespace ascsim::tool
