// What the command line says about every run. It overrides what a case says.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/device.h"

namespace ascsim::tool {

struct RunOptions {
  const Chip* chip = nullptr;
  CoreId cores = 0;
  std::vector<std::string> defines{};
  std::vector<std::filesystem::path> includes{};
  std::vector<std::filesystem::path> forced_includes{};
  std::vector<std::string> dtypes{};
  std::filesystem::path opbase{};
  std::optional<bool> auto_sync{};
  std::optional<bool> no_dcache_flush{};
  std::optional<bool> vf_fusion{};
  bool zeroes_device_memory = false;
  bool poisons_device_memory = false;
  bool strict = false;
  bool werror = false;
  Schedule schedule{};
  uint64_t work_limit = DeviceOptions{}.work_limit;
  uint64_t l2_bytes = 0;
  double timeout = 0;  // seconds of simulation; 0 for no limit
};

}  // namespace ascsim::tool
