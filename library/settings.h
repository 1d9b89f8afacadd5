// How a process that links the library is checked: as its environment, `ascsim exec` and ascsim_configure() say.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "run/cases/json_node.h"
#include "run/suite/gate.h"
#include "sim/core/requests.h"

namespace ascsim::tool {

struct ProcessSettings {
  DeviceOptions device{};  // its chip is null unless the program has chosen one
  bool strict = false;
  bool werror = false;
  std::optional<bool> auto_sync{};  // in place of how each kernel was compiled
  double timeout = 0;               // for each launch
  bool is_quiet = false;            // the program reports its findings itself, and chooses its own exit status
  std::string label{};
  std::filesystem::path save_next_launch{};

  // Only `ascsim exec` sets these.
  std::filesystem::path exec_folder{};
  GateOptions gate{};
  std::filesystem::path profile_folder{};
  bool profiles_timeline = false;
};

// A copy. The first call reads the environment. Throws InputError.
ProcessSettings process_settings();
// Nothing changes if `change` throws. It cannot turn off a check or a time limit that `ascsim exec` has asked for.
void change_process_settings(const std::function<void(ProcessSettings&)>& change);

// Those keys of ascsim_configure() that are settings. Throws InputError.
void read_settings_into(ProcessSettings& settings, const JsonNode& node);
// For the processes below `ascsim exec`, in `settings.exec_folder`. Throws OutputError.
void write_exec_settings(const ProcessSettings& settings);

// $ASCSIM_CHIP; null if it is not set. Throws InputError.
const Chip* chip_of_environment();

}  // namespace ascsim::tool
