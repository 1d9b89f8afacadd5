// A package is a JSON object. Built libraries hold theirs, so keys may only be added.
//   folders                        operators' folders; or, for a CMake project:
//   host_sources, kernel_folder    what npu_op_code_gen and npu_op_kernel_library were given
//   build_calls                    each npu_op_kernel_ call, as its file, its command and its arguments
//   compute_units                  the chips that it is built for; none means all
//   defines, includes, opbase      for host code and kernels
//   layers_built_by                the version of ascsim, if it has hand-written layers, which bind to our objects
#include "library/aclnn/packages.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "ascsim/generated_aclnn.h"
#include "compile/checkout/build_files.h"
#include "compile/checkout/definition.h"
#include "library/aclnn/failures.h"
#include "library/c_calls.h"
#include "operators/cases/operator_rows.h"

namespace ascsim::aclnn {
namespace {

namespace fs = std::filesystem;
using tool::JsonNode;
using tool::OperatorFolder;

struct Packages {
  std::mutex mutex;
  std::vector<std::string> texts;
  std::map<std::string, ascsim_operator*> opened;
};

Packages& packages() {
  static auto* const all = new Packages;
  return *all;
}

std::vector<std::string> texts_at(const JsonNode& package, const std::string& key) {
  std::vector<std::string> texts;
  for (const JsonNode& node : package.list_at(key)) {
    if (!node.text().empty()) texts.push_back(node.text());
  }
  return texts;
}

std::vector<const Chip*> chips_of_package(const JsonNode& package) {
  const std::vector<std::string> units = texts_at(package, "compute_units");
  std::vector<const Chip*> chips;
  for (const Chip& chip : all_chips()) {
    const auto is_it = [&](const std::string& unit) { return tool::is_compute_unit_of(chip, unit); };
    if (units.empty() || std::any_of(units.begin(), units.end(), is_it)) chips.push_back(&chip);
  }
  return chips;
}

std::vector<OperatorFolder> folders_of_package(const JsonNode& package) {
  std::vector<OperatorFolder> folders;
  for (const std::string& path : texts_at(package, "folders")) {
    if (!fs::is_directory(path)) throw InputError(path + ", from which an aclnn library was built, is gone");
    folders.push_back(tool::operator_folder_at(path));
  }
  const std::vector<std::string> sources = texts_at(package, "host_sources");
  if (sources.empty()) return folders;
  OperatorFolder& project = folders.emplace_back(tool::project_of({sources.begin(), sources.end()}));
  project.kernel_folder = package.text_at("kernel_folder");
  for (const JsonNode& call : package.list_at("build_calls")) {
    std::vector<std::string>& words = project.build_calls.emplace_back();
    for (const JsonNode& word : call.list()) words.push_back(word.text());
  }
  return folders;
}

bool defines_type(const OperatorFolder& folder, const std::string& type) {
  const std::vector<std::string> types = tool::operator_types_in(folder);
  return std::count(types.begin(), types.end(), type) > 0;
}

std::optional<OperatorFolder> neighbour_of_type(const OperatorFolder& folder, const std::string& type) {
  std::vector<fs::path> paths;
  for (const auto& [name, path] : folder.neighbours) {
    const bool is_likely = boost::iequals(boost::erase_all_copy(name, "_"), type);
    paths.insert(is_likely ? paths.begin() : paths.end(), path);
  }
  for (const fs::path& path : paths) {
    if (defines_type(OperatorFolder{.path = path}, type)) return tool::operator_folder_at(path);
  }
  return std::nullopt;
}

ascsim_operator& open_from(const JsonNode& package, OperatorFolder folder, const std::string& type) {
  const Chip* chip = nullptr;
  tool::with_process_session(nullptr, [&](tool::ProcessSession& session) { chip = &session.chip(); });
  const std::vector<const Chip*> chips = chips_of_package(package);
  if (std::count(chips.begin(), chips.end(), &chip_of(chip->arch)) == 0) {
    throw InputError(fmt::format("{} is built for {}, and the chip is {}; choose it with `ascsim env --chip`", type,
                                 fmt::join(texts_at(package, "compute_units"), ", "), chip->name));
  }
  if (folder.host_sources.empty()) {
    const std::vector<const Chip*> own = tool::chips_of(folder.path);
    if (!fs::is_directory(folder.path / "op_kernel") ||
        (!own.empty() && std::count(own.begin(), own.end(), &chip_of(chip->arch)) == 0)) {
      throw UnsupportedSource(fmt::format("ascsim does not model the built-in operator {}: {} has no kernel for {}",
                                          type, folder.path.string(), chip->name));
    }
  }
  const std::vector<std::string> includes = texts_at(package, "includes");
  tool::CompileOptions options;
  options.chip = chip;
  options.defines = texts_at(package, "defines");
  options.includes = {includes.begin(), includes.end()};
  options.opbase = package.text_at("opbase");
  folder.type = type;
  return tool::open_operator(folder, options);
}

ascsim_operator& find_and_open(const std::vector<std::string>& texts, const std::string& type) {
  std::vector<std::pair<JsonNode, OperatorFolder>> named;
  for (const std::string& text : texts) {
    const JsonNode package = JsonNode::parse(text, "an aclnn library");
    for (OperatorFolder& folder : folders_of_package(package)) {
      if (defines_type(folder, type)) return open_from(package, std::move(folder), type);
      const auto is_beside = [&](const auto& other) { return other.second.neighbours == folder.neighbours; };
      if (std::none_of(named.begin(), named.end(), is_beside)) named.emplace_back(package, std::move(folder));
    }
  }
  for (const auto& [package, folder] : named) {
    if (const auto neighbour = neighbour_of_type(folder, type)) return open_from(package, *neighbour, type);
  }
  throw UnsupportedSource("ascsim does not model the built-in operator " + type);
}

}  // namespace

bool add_package(const char* text) {
  guarded("loading an aclnn library", [&] {
    const JsonNode package = JsonNode::parse(text, "an aclnn library");
    if (const std::string version = package.text_at("layers_built_by"); !version.empty() && version != ASCSIM_VERSION) {
      throw UnsupportedSource(
          fmt::format("an aclnn library with hand-written layers was built by ascsim {}, and this "
                      "is {}; build it again",
                      version, ASCSIM_VERSION));
    }
    if (const std::vector<const Chip*> chips = chips_of_package(package);
        chips.size() == 1 && tool::chosen_chip() == nullptr) {
      tool::change_process_settings([&](tool::ProcessSettings& settings) { settings.device.chip = chips.front(); });
    }
    const std::lock_guard lock(packages().mutex);
    std::vector<std::string>& texts = packages().texts;
    if (std::count(texts.begin(), texts.end(), text) == 0) texts.emplace_back(text);
  });
  return true;
}

ascsim_operator& operator_of_type(const std::string& type) {
  const std::lock_guard lock(packages().mutex);
  ascsim_operator*& opened = packages().opened[type];
  if (opened == nullptr) opened = &find_and_open(packages().texts, type);
  return *opened;
}

}  // namespace ascsim::aclnn
