// What the command line says about every run. It overrides what a case says.
#pragma once

#include <optional>
#include <span>

#include "ascsim/operator.h"
#include "compile/options.h"
#include "sim/device.h"

namespace ascsim::tool {

struct RunOptions {
  // These two flow down whole, and the case fills in what they leave open. So an option that no case file can set
  // needs only its member there, and its declaration on the command line.
  CompileOptions compile{};
  DeviceOptions device{};  // its chip is that of `compile`
  std::optional<bool> no_dcache_flush{};
  std::optional<bool> vf_fusion{};
  bool zeroes_device_memory = false;
  bool poisons_device_memory = false;
  bool strict = false;
  bool werror = false;
  double timeout = 0;                     // seconds of simulation; 0 for no limit
  std::span<const op::Operator> ports{};  // the built-in operators that a case may call
};

// With that chip in place of the one that they name, unless it is null.
inline RunOptions on_chip(RunOptions options, const Chip* chip) {
  if (chip != nullptr) options.compile.chip = chip;
  return options;
}

}  // namespace ascsim::tool
