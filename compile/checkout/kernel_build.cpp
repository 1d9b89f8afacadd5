#include "compile/checkout/kernel_build.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/checkout/build_files.h"
#include "compile/checkout/definition.h"
#include "compile/checkout/reserved_ub.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSharedSettings = "scripts/kernel/binary_config/ascendc_config.json";

struct StatedOption {
  std::string text{};
  std::string place{};  // "op_host/CMakeLists.txt:4"
  bool may_not_apply = false;
};

struct StatedBuild {
  fs::path source{};
  std::optional<StatedOption> auto_sync{};  // as the option that it amounts to
  std::vector<StatedOption> options{};
};

std::string place_of_call(const BuildCall& call, const fs::path& operator_path) {
  const std::string file = call.file.lexically_relative(operator_path);
  return call.line > 0 ? fmt::format("{}:{}", file, call.line) : file;
}

// One string may hold several. A flag and its separate value become one option.
std::vector<StatedOption> options_in(const std::vector<std::string>& strings, const std::string& place,
                                     bool may_not_apply = false) {
  std::vector<StatedOption> options;
  std::istringstream words(fmt::to_string(fmt::join(strings, " ")));
  for (std::string word; words >> word;) {
    std::string value;
    if ((word == "-D" || word == "-I") && words >> value) word += value;
    if ((word == "-mllvm" || word == "-include" || word == "-U") && words >> value) word += ' ' + value;
    options.push_back({word, place, may_not_apply});
  }
  return options;
}

StatedOption auto_sync_option(bool is_on, const std::string& place) {
  return {is_on ? "--cce-auto-sync=on" : "--cce-auto-sync=off", place};
}

bool names_chip(const std::vector<std::string>& units, const Chip& chip) {
  return std::any_of(units.begin(), units.end(), [&](const auto& unit) { return is_compute_unit_of(chip, unit); });
}

// A call for this chip comes before one for all. As in the vendor's build, `AUTO_SYNC true` says nothing.
StatedBuild stated_by_kernel_sources(const fs::path& operator_path, const Chip& chip) {
  StatedBuild stated;
  bool is_for_chip = false;
  for (const BuildCall& call : calls_for_chip(build_calls_of(operator_path), chip)) {
    if (call.command != "add_kernel_sources" || is_for_chip) continue;
    const std::vector<std::string> units = call.after("COMPUTE_UNITS");
    is_for_chip = names_chip(units, chip);
    if (!is_for_chip && !units.empty()) continue;
    const std::vector<std::string> source = call.after("KERNEL_SRC");
    const std::vector<std::string> auto_sync = call.after("AUTO_SYNC");
    const std::string place = place_of_call(call, operator_path);
    stated = {.options = options_in(call.after("OPTIONS"), place)};
    if (!source.empty()) {
      stated.source = operator_path / "op_kernel" / (source[0] + (source[0].ends_with(".cpp") ? "" : ".cpp"));
    }
    if (!auto_sync.empty() && (boost::iequals(auto_sync[0], "false") || boost::iequals(auto_sync[0], "off"))) {
      stated.auto_sync = auto_sync_option(false, place);
    }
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
      if (!stated.auto_sync && !auto_sync.is_null())
        stated.auto_sync = auto_sync_option(auto_sync.get<bool>(), file.filename());
      if (stated.options.empty() && !options.is_null())
        stated.options = options_in(options.get<std::vector<std::string>>(), file.filename());
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

// Those of the folders around the operator, the outermost first, and then its own.
std::vector<BuildCall> calls_around(const OperatorFolder& folder, const Chip& chip) {
  std::vector<BuildCall> calls;
  calls.reserve(folder.build_calls.size());
  for (const std::vector<std::string>& words : folder.build_calls) {
    calls.push_back({words.at(1), {words.begin() + 2, words.end()}, words[0]});
  }
  if (!folder.host_sources.empty()) return calls;
  calls = calls_for_chip(build_calls_of(folder.path), chip);
  for (fs::path outer = folder.path; !folder.root.empty() && outer != folder.root && outer.has_relative_path();) {
    outer = outer.parent_path();
    const std::vector<BuildCall> more = calls_for_chip(read_build_file(outer / "CMakeLists.txt"), chip);
    calls.insert(calls.begin(), more.begin(), more.end());
  }
  return calls;
}

// The operator that a call is about, or "ALL".
std::string subject_of(const BuildCall& call) {
  const std::vector<std::string>& words = call.arguments;
  const auto named =
      std::find_if(words.begin(), words.end(), [](const auto& word) { return word == "OP_NAME" || word == "OP_TYPE"; });
  const size_t position = named != words.end() ? named - words.begin() + 1 : call.command.starts_with("npu_") ? 1 : 0;
  return position < words.size() ? words[position] : "";
}

// The calls of custom operator projects. Options for all operators come before those for this one, which so win.
void add_project_calls(const OperatorFolder& folder, const std::string& type, const Chip& chip, StatedBuild& stated) {
  std::vector<StatedOption> for_all;
  for (const BuildCall& call : calls_around(folder, chip)) {
    const std::string subject = subject_of(call);
    const bool is_own_file = call.file.native().starts_with((folder.path / "").native());
    const bool is_named =
        snake_case_of(subject) == snake_case_of(type) || (is_own_file && subject.find("${") != std::string::npos);
    const std::vector<std::string> units = call.after("COMPUTE_UNIT");
    const bool is_for_any_chip = units.empty() || units[0].starts_with("${");
    if ((!is_named && subject != "ALL") || (!is_for_any_chip && !names_chip(units, chip))) continue;
    if (call.command == "add_ops_compile_options" || call.command == "npu_op_kernel_options") {
      const std::vector<StatedOption> options =
          options_in(call.after("OPTIONS"), place_of_call(call, folder.path), call.may_not_run);
      std::vector<StatedOption>& to = is_named ? stated.options : for_all;
      to.insert(to.end(), options.begin(), options.end());
    } else if (call.command == "npu_op_kernel_sources" && !call.after("KERNEL_FILE").empty()) {
      const std::vector<std::string> subfolder = call.after("KERNEL_DIR");
      const fs::path kernels = folder.kernel_folder.empty() ? folder.path / "op_kernel" : folder.kernel_folder;
      stated.source = kernels / (subfolder.empty() ? "" : subfolder[0]) / call.after("KERNEL_FILE")[0];
      stated.source = stated.source.lexically_normal();
    }
  }
  stated.options.insert(stated.options.begin(), for_all.begin(), for_all.end());
}

// The lists of binaries to build, `op_host/config/UNIT/*_binary.json`, have null for such an input.
std::set<size_t> inputs_left_out_of_binaries(const fs::path& operator_path, const Chip& chip) {
  std::set<size_t> inputs;
  for (const fs::path& unit : children_of(operator_path / "op_host/config")) {
    if (!is_compute_unit_of(chip, unit.filename().native())) continue;
    for (const fs::path& file : children_of(unit)) {
      if (!file.native().ends_with("_binary.json")) continue;
      try {
        const auto list = nlohmann::json::parse(without_trailing_commas(read_input(file, kMaxSourceBytes)));
        for (const nlohmann::json& binary : list.value("op_list", nlohmann::json::array())) {
          const nlohmann::json stated = binary.value("inputs", nlohmann::json::array());
          for (size_t i = 0; i < stated.size(); ++i) {
            if (stated.at(i).is_null()) inputs.insert(i);
          }
        }
      } catch (const nlohmann::json::exception& error) {
        throw InputError(fmt::format("{}: {}", file.string(), error.what()));
      }
    }
  }
  return inputs;
}

bool changes_no_result(const std::string& option) {
  return option.starts_with("-W") || option.starts_with("-O") || option == "-g" || option == "-fpermissive" ||
         option == "--save-temp-files";
}

// Where the files leave it open, it is off, so that it hides no race.
void set_auto_sync(const StatedOption& stated, KernelBuild& build) {
  const bool is_on = stated.text == "--cce-auto-sync" || stated.text == "--cce-auto-sync=on";
  const bool is_open = is_on ? stated.may_not_apply && !build.auto_sync : stated.text != "--cce-auto-sync=off";
  if (is_open) {
    build.warnings.push_back(fmt::format("{}: only CMake can tell what becomes of `{}`, so auto-sync is taken as off",
                                         stated.place, stated.text));
  }
  if (is_on && is_open) return;
  build.auto_sync = is_on;
  build.auto_sync_source = stated.place;
}

void add_compiler_option(const StatedOption& stated, KernelBuild& build) {
  const std::string& option = stated.text;
  const bool is_spelt_out = option.find("${") == std::string::npos;
  if (is_spelt_out && option.starts_with("-D") && option.size() > 2) {
    build.defines.push_back(option.substr(2));
  } else if (is_spelt_out && option.starts_with("-I/")) {
    build.includes.emplace_back(option.substr(2));
  } else if (option == "--cce-no-dcache-flush" || option.ends_with("-cce-aicore-dcci-before-kernel-end=false")) {
    build.no_dcache_flush = true;
  } else if (option.ends_with("-cce-aicore-dcci-before-kernel-end=true")) {
    build.no_dcache_flush = false;
  } else if (option == "--cce-simd-vf-fusion=true" || option == "--cce-simd-vf-fusion=false") {
    build.vf_fusion = option.ends_with("=true");
  } else if (const ReservedUb* freed = ub_freed_by(option)) {
    build.defines.emplace_back(freed->macro);
  } else if (option.starts_with("--cce-auto-sync")) {
    set_auto_sync(stated, build);
  } else if (!changes_no_result(option)) {
    build.warnings.push_back(fmt::format("{}: the compiler option `{}` is not modelled", stated.place, option));
  }
}

}  // namespace

KernelBuild kernel_build_of(const OperatorFolder& folder, const std::string& type, const Chip& chip) {
  StatedBuild stated = stated_by_kernel_sources(folder.path, chip);
  if (!folder.root.empty()) add_shared_settings(folder.root / kSharedSettings, type, chip, stated);
  add_project_calls(folder, type, chip, stated);
  KernelBuild build{.source = stated.source, .inputs_left_out = inputs_left_out_of_binaries(folder.path, chip)};
  if (stated.auto_sync) add_compiler_option(*stated.auto_sync, build);
  for (const StatedOption& option : stated.options) add_compiler_option(option, build);
  return build;
}

}  // namespace ascsim::tool
