// An operator's CMake files, read as data: CMake would need the vendor's toolkit to run them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/chip/chip.h"

namespace ascsim::tool {

struct BuildCall {
  std::string command{};  // in lower case
  std::vector<std::string> arguments{};
  std::filesystem::path file{};
  int line = 0;
  bool may_not_run = false;  // calls_for_chip() found it under a condition that it cannot decide

  // The arguments between `keyword` and the next word in capitals.
  std::vector<std::string> after(std::string_view keyword) const;
};

// Variables that the file sets are expanded, and others stay as written. Both sides of an `if` are read. A missing
// file has no calls. Throws InputError.
std::vector<BuildCall> read_build_file(const std::filesystem::path& file);

// Those of the operator's own CMakeLists.txt, and of op_host's and op_kernel's.
std::vector<BuildCall> build_calls_of(const std::filesystem::path& operator_path);

// Without the calls in each branch of an `if` that tests the compute unit, and is not taken for this chip.
std::vector<BuildCall> calls_for_chip(std::vector<BuildCall> calls, const Chip& chip);

// Whether a name such as `ascend950` or `Ascend910B1` means this chip.
bool is_compute_unit_of(const Chip& chip, std::string_view unit);

// Those of ours that the operator's build files or definition name, the newest first.
std::vector<const Chip*> chips_of(const std::filesystem::path& operator_path);

// The subfolder of op_host that holds this chip's tiling, such as `arch35`. Empty if the build files name none.
std::string tiling_folder_of(const std::filesystem::path& operator_path, const Chip& chip);

}  // namespace ascsim::tool
