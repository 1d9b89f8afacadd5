// Builds rewritten units in two steps. Between clang's front end and its back end, their IR is held to the rules of the
// device's language, and gets the calls that watch its scalars and indices, hide views and announce polls.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "compile/clang.h"
#include "compile/language/sides.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

struct DeviceBuild {
  const Chip& chip;
  bool refuses;  // what the device's compiler would
  bool watches_scalars = true;
  std::optional<DeviceLinkage> linkage{};  // without it, host code is instrumented too
  Arguments options{};                     // the user's, for clang's front end
  bool tolerates_missing_symbols = false;

  // `files` hold `units`, and others are written beside them. These throw InputError for a refusal.
  ClangResult binary(std::span<const std::string> units, const Arguments& files, const Arguments& more,
                     const std::filesystem::path& output) const;
  // Each is named as its file, with `.o` added. `front_end` has further arguments for each unit, or is empty.
  ClangResult objects(std::span<const std::string> units, const Arguments& files, const Arguments& more,
                      std::span<const Arguments> front_end = {}) const;
};

}  // namespace ascsim::tool
