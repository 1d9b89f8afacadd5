#include "library/settings.h"

#include <cstdlib>
#include <limits>
#include <mutex>
#include <string_view>

#include "base/input_file.h"
#include "base/message.h"
#include "base/output_file.h"
#include "library/exec_record.h"
#include "run/cases/case_reader.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSettingsFile = "settings";

std::string_view variable_named(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

ProcessSettings settings_of_environment() {
  ProcessSettings settings{.is_quiet = variable_named("ASCSIM_QUIET") == "1", .exec_folder = folder_of_exec()};
  if (settings.exec_folder.empty()) return settings;
  const fs::path file = settings.exec_folder / kSettingsFile;
  const JsonNode root(decode_message<nlohmann::json>(read_input(file, JsonNode::kMaxBytes)), file);
  read_settings_into(settings, root);
  for (const JsonNode& path : root.list_at("suppressions")) settings.gate.suppressions.emplace_back(path.text());
  settings.gate.baseline = root.text_at("baseline");
  settings.gate.update_baselines = root.at("update_baselines").boolean();
  settings.gate.mismatch_folder = root.text_at("cases");
  settings.profile_folder = root.text_at("profile");
  settings.profiles_timeline = root.at("timeline").boolean();
  return settings;
}

std::mutex settings_mutex;

const ProcessSettings& first_settings() {
  static const ProcessSettings settings = settings_of_environment();
  return settings;
}

ProcessSettings& current_settings() {
  static ProcessSettings settings = first_settings();
  return settings;
}

}  // namespace

ProcessSettings process_settings() {
  const std::lock_guard lock(settings_mutex);
  return current_settings();
}

void change_process_settings(const std::function<void(ProcessSettings&)>& change) {
  const std::lock_guard lock(settings_mutex);
  ProcessSettings changed = current_settings();
  change(changed);
  const ProcessSettings& least = first_settings();
  changed.strict = changed.strict || least.strict;
  changed.werror = changed.werror || least.werror;
  if (changed.timeout == 0) changed.timeout = least.timeout;
  current_settings() = std::move(changed);
}

void read_settings_into(ProcessSettings& settings, const JsonNode& node) {
  DeviceOptions& device = settings.device;
  if (const auto chip = node.find("chip")) device.chip = chip->blame([&] { return &chip_named(chip->text()); });
  if (const auto cores = node.find("cores")) device.cores = cores->whole(1, std::numeric_limits<CoreId>::max());
  if (const auto limit = node.find("work_limit")) device.work_limit = limit->whole(1, UINT64_MAX);
  if (const auto strict = node.find("strict")) settings.strict = strict->boolean();
  if (const auto werror = node.find("werror")) settings.werror = werror->boolean();
  if (const auto auto_sync = node.find("auto_sync")) settings.auto_sync = auto_sync->boolean();
  if (const auto quiet = node.find("quiet")) settings.is_quiet = quiet->boolean();
  if (const auto label = node.find("label")) settings.label = label->text();
  if (const auto folder = node.find("save_next_launch")) {
    settings.save_next_launch = folder->text().empty() ? "" : fs::absolute(folder->text());
  }
  if (const auto timeout = node.find("timeout")) {
    constexpr double kMostSeconds = 1e9;
    settings.timeout = static_cast<double>(timeout->number());
    if (!(settings.timeout >= 0 && settings.timeout <= kMostSeconds)) timeout->refuse("expected 0 or more seconds");
  }
}

void write_exec_settings(const ProcessSettings& settings) {
  const GateOptions& gate = settings.gate;
  nlohmann::json root{{"work_limit", settings.device.work_limit},
                      {"strict", settings.strict},
                      {"werror", settings.werror},
                      {"timeout", settings.timeout},
                      {"update_baselines", gate.update_baselines},
                      {"timeline", settings.profiles_timeline},
                      {"cases", fs::absolute(gate.mismatch_folder).string()}};
  if (settings.device.chip != nullptr) root["chip"] = settings.device.chip->own_name();
  if (settings.device.cores != 0) root["cores"] = settings.device.cores;
  if (settings.auto_sync) root["auto_sync"] = *settings.auto_sync;
  if (!settings.profile_folder.empty()) root["profile"] = fs::absolute(settings.profile_folder).string();
  if (!gate.baseline.empty()) root["baseline"] = fs::absolute(gate.baseline).string();
  for (const fs::path& file : gate.suppressions) root["suppressions"].push_back(fs::absolute(file).string());
  OutputFile file(settings.exec_folder / kSettingsFile);
  file.write(encode_message(root));
  file.commit();
}

const Chip* chip_of_environment() {
  const std::string name(variable_named("ASCSIM_CHIP"));
  return name.empty() ? nullptr : JsonNode(nullptr, "ASCSIM_CHIP").blame([&] { return &chip_named(name); });
}

}  // namespace ascsim::tool
