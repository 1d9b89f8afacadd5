#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/chip/chip.h"

namespace ascsim::driver {

struct CompileOptions {
  const Chip* chip = nullptr;
  std::vector<std::string> defines{};  // NAME or NAME=VALUE
  std::vector<std::filesystem::path> includes{};
  std::vector<std::filesystem::path> forced_includes{};
  std::string prelude{};  // generated source, read before the forced includes
  std::string entry{};    // a template instance to make an entry of, such as `k<half>`; other names change nothing
  bool embed_sources = true;

  // The device compiler's options change no code here. The manifest keeps them for whoever runs the binary.
  std::optional<bool> auto_sync{};
  bool no_dcache_flush = false;
  bool vf_fusion = false;
};

}  // namespace ascsim::driver
