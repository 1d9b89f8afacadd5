#include "driver/checkout/kernel_build.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>
#include <optional>

#include "driver/checkout/build_files.h"
#include "driver/compile/resources.h"
#include "driver/data/input_file.h"
#include "driver/input_error.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSharedSettings = "scripts/kernel/binary_config/ascendc_config.json";

struct StatedBuild {
  std::string source{};
  std::optional<bool> auto_sync{};
  std::vector<std::string> options{};
};

bool names_chip(const std::vector<std::string>& units, const Chip& chip) {
  return std::any_of(units.begin(), units.end(), [&](const auto& unit) { return is_compute_unit_of(chip, unit); });
}

// A call for this chip comes before one for all. As in the vendor's build, `AUTO_SYNC true` says nothing.
StatedBuild stated_by_build_files(const fs::path& operator_path, const Chip& chip) {
  StatedBuild stated;
  bool is_for_chip = false;
  for (const BuildCall& call : build_calls_of(operator_path)) {
    if (call.command != "add_kernel_sources" || is_for_chip) continue;
    const std::vector<std::string> units = call.after("COMPUTE_UNITS");
    is_for_chip = names_chip(units, chip);
    if (!is_for_chip && !units.empty()) continue;
    const std::vector<std::string> source = call.after("KERNEL_SRC");
    const std::vector<std::string> auto_sync = call.after("AUTO_SYNC");
    stated = {.source = source.empty() ? "" : source.front(), .options = call.after("OPTIONS")};
    if (!auto_sync.empty() && boost::iequals(auto_sync.front(), "false")) stated.auto_sync = false;
  }
  return stated;
}

// A setting holds for every chip, or is an object by chip. Null if it has nothing for this one.
nlohmann::json setting_for(const Chip& chip, const nlohmann::json& entry, const char* name) {
  nlohmann::json setting = entry.value(name, nlohmann::json());
  if (!setting.is_object()) return setting;
  for (const auto& by_chip : setting.items()) {
    if (is_compute_unit_of(chip, by_chip.key())) return by_chip.value();
  }
  return {};
}

// The vendor's build greps the file, so checkouts with such commas do build.
std::string without_trailing_commas(std::string text) {
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      is_quoted = !is_quoted;
    } else if (text[at] == ',' && !is_quoted) {
      const size_t next = text.find_first_not_of(" \t\r\n", at + 1);
      if (next != std::string::npos && (text[next] == '}' || text[next] == ']')) text[at] = ' ';
    }
  }
  return text;
}

void add_shared_settings(const fs::path& file, const std::string& type, const Chip& chip, StatedBuild& stated) {
  if (std::error_code unreadable; !fs::is_regular_file(file, unreadable)) return;
  try {
    const std::string text = without_trailing_commas(read_input(file, kMaxSourceBytes));
    for (const nlohmann::json& entry : nlohmann::json::parse(text, nullptr, true, true)) {
      if (entry.value("name", "") != type) continue;
      if (!names_chip(entry.value("compute_units", std::vector<std::string>{}), chip)) continue;
      const nlohmann::json auto_sync = setting_for(chip, entry, "auto_sync");
      const nlohmann::json options = setting_for(chip, entry, "compile_options");
      if (!stated.auto_sync && !auto_sync.is_null()) stated.auto_sync = auto_sync.get<bool>();
      if (stated.options.empty() && !options.is_null()) stated.options = options.get<std::vector<std::string>>();
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

void add_compiler_option(const std::string& option, KernelBuild& build) {
  if (option.starts_with("-D")) {
    build.defines.push_back(option.substr(2));
  } else if (option == "--cce-no-dcache-flush" || option.ends_with("-cce-aicore-dcci-before-kernel-end=false")) {
    build.no_dcache_flush = true;
  } else if (option.starts_with("--cce-simd-vf-fusion=")) {
    build.vf_fusion = option.ends_with("=true");
  } else if (option.starts_with("--cce-auto-sync")) {
    build.auto_sync = !option.ends_with("=off");
  } else if (!option.starts_with("-W") && !option.starts_with("-O") && !option.ends_with("before-kernel-end=true")) {
    build.unmodelled_options.push_back(option);
  }
}

}  // namespace

KernelBuild kernel_build_of(const OperatorFolder& folder, const std::string& type, const Chip& chip) {
  StatedBuild stated = stated_by_build_files(folder.path, chip);
  if (!folder.root.empty()) add_shared_settings(folder.root / kSharedSettings, type, chip, stated);
  KernelBuild build{.auto_sync = stated.auto_sync.value_or(true)};
  if (!stated.source.empty()) {
    build.source = folder.path / "op_kernel" / (stated.source + (stated.source.ends_with(".cpp") ? "" : ".cpp"));
  }
  for (const std::string& option : stated.options) add_compiler_option(option, build);
  return build;
}

}  // namespace ascsim::driver
