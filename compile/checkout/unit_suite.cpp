#include "compile/checkout/unit_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cstdint>
#include <set>
#include <sstream>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/checkout/build_files.h"
#include "compile/checkout/definition.h"
#include "compile/checkout/host_file.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// All operators of this category share one tiling header.
constexpr std::string_view kForeachTiling = "foreach/foreach_abs/tests/ut/op_kernel/foreach_abs_tiling_def.h";

// One `AddOpTestCase([OPERATOR] UNITS FLAGS [DEPENDENCY...])`, for one of its units.
struct Registration {
  std::string unit;
  std::vector<std::string> flags;
  fs::path tests;
  bool tests_hold_kernel;                   // MULTI_KERNEL_TARGET: then only the chip's own subfolder counts
  std::vector<std::string> dependencies{};  // among other words
};

enum class Naming : uint8_t { AfterKernel, Any };

bool is_plain_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

fs::path resolved_path(const fs::path& path) {
  std::error_code unreadable;
  return fs::weakly_canonical(fs::absolute(path), unreadable);
}

bool names_unit(const std::string& word) {
  // Operators are called `ascend_quant` too.
  return word.size() > 6 && boost::istarts_with(word, "ascend") && word[6] >= '0' && word[6] <= '9';
}

void add_registrations(const BuildCall& call, const fs::path& operator_path, std::vector<Registration>& all) {
  const std::vector<std::string>& words = call.arguments;
  const auto first_unit = std::find_if(words.begin(), words.end(), names_unit);
  const auto flags = std::find_if_not(first_unit, words.end(), names_unit);
  Registration each{"", {}, operator_path / kUnitSuiteFolder, false};
  std::istringstream spelled(flags != words.end() ? *flags : "");
  for (std::string flag; spelled >> flag;) each.flags.push_back(flag);
  each.dependencies.assign(flags, words.end());
  each.tests_hold_kernel = std::find(flags, words.end(), "MULTI_KERNEL_TARGET") != words.end();
  if (const auto moved = call.after("UT_SRC_DIR"); !moved.empty()) each.tests = resolved_path(moved.front());
  for (auto unit = first_unit; unit != flags; ++unit) {
    each.unit = *unit;
    all.push_back(each);
  }
}

std::vector<Registration> registrations_of(const fs::path& operator_path) {
  std::vector<Registration> all;
  for (const fs::path& folder : {operator_path / kUnitSuiteFolder, operator_path}) {
    for (const BuildCall& call : read_build_file(folder / "CMakeLists.txt")) {
      if (call.command == "addoptestcase") add_registrations(call, operator_path, all);
    }
  }
  return all;
}

fs::path kernel_of(const fs::path& operator_path, const KernelBuild& build, const Chip& chip) {
  if (!build.source.empty()) return build.source;
  const std::string name = operator_path.filename();
  const fs::path folder = operator_path / "op_kernel";
  const fs::path apart = folder / (name + "_apt.cpp");
  std::vector<fs::path> candidates = {folder / (name + ".cpp"), folder / chip.vendor.arch_folders[0] / (name + ".cpp")};
  candidates.insert(chip.vendor.has_sources_apart ? candidates.begin() : candidates.end(), apart);
  const auto found = std::find_if(candidates.begin(), candidates.end(), is_plain_file);
  return found != candidates.end() ? *found : fs::path();
}

std::vector<fs::path> files_starting_with(const std::string& start, const std::vector<fs::path>& folders) {
  std::vector<fs::path> files;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : children_of(folder)) {
      if (file.extension() == ".cpp" && file.filename().string().starts_with(start)) files.push_back(file);
    }
  }
  return files;
}

// Where both chips have tests in one folder, those of the 950 are named after its `_apt` kernel.
std::vector<fs::path> test_files_of(const Registration& registration, const fs::path& kernel, const Chip& chip,
                                    Naming naming) {
  std::vector<fs::path> folders = {registration.tests / chip.vendor.arch_folders[0]};
  if (!registration.tests_hold_kernel || children_of(folders.front()).empty()) {
    folders.insert(folders.begin(), registration.tests);
  }
  std::vector<fs::path> files =
      files_starting_with(naming == Naming::AfterKernel ? "test_" + kernel.stem().string() : "test_", folders);
  if (!chip.vendor.has_sources_apart && !kernel.stem().string().ends_with("_apt")) {
    std::erase_if(files, [](const fs::path& file) { return file.stem().string().ends_with("_apt"); });
  }
  return files;
}

bool includes_file(const fs::path& source, const fs::path& included) {
  const std::string name = included.filename().string() + '"';
  std::istringstream lines(read_input(source, kMaxSourceBytes));
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
    if (line.starts_with("#include\"" + name)) return true;
    if (line.starts_with("#include") && line.find('/' + name) != std::string::npos) return true;
  }
  return false;
}

void add_flags(const Registration& registration, UnitSuite& suite) {
  suite.defines = {"__CCE_KT_TEST__=1", "ASCENDC_CPU_DEBUG=1",
                   fmt::format("UT_SOC_VERSION=\"A{}\"", registration.unit.substr(1))};
  if (!registration.tests_hold_kernel) suite.defines.emplace_back("KERNELUT=1");
  for (auto flag = registration.flags.begin(); flag != registration.flags.end(); ++flag) {
    if (flag->starts_with("-D")) suite.defines.push_back(flag->substr(2));
    if (flag->starts_with("-I")) suite.includes.emplace_back(flag->substr(2));
    if (*flag == "-include" && flag + 1 != registration.flags.end()) suite.forced_includes.emplace_back(*++flag);
  }
}

// Without a header of its own, a suite gets the structs that the operator's host describes.
void add_tiling_header(const Registration& registration, UnitSuite& suite) {
  const OperatorFolder& folder = suite.folder;
  fs::path header = registration.tests / (folder.path.filename().string() + "_tiling_def.h");
  if (!is_plain_file(header)) header = registration.tests / (folder.path.filename().string() + "_tiling.h");
  if (!is_plain_file(header) && folder.path.parent_path() == folder.root / "foreach") {
    header = folder.root / kForeachTiling;
  }
  if (is_plain_file(header)) suite.forced_includes.insert(suite.forced_includes.begin(), header);
}

uint64_t first_key_set_in(const std::vector<fs::path>& sources) {
  for (const fs::path& source : sources) {
    const HostFile file(source);
    for (const rewrite::Index call : file.tokens().find_all("ICPU_SET_TILING_KEY")) {
      if (const std::optional<uint64_t> key = rewrite::whole_literal(file.tokens()[call + 2])) return *key;
    }
  }
  return 0;
}

void add_shared_helpers(UnitSuite& suite) {
  if (suite.folder.root.empty()) return;
  const fs::path helpers = suite.folder.root / kUnitSuiteFolder;
  suite.includes.insert(suite.includes.end(), {helpers, suite.folder.root / "tests/ut/common"});
  for (const fs::path& source : files_starting_with("", {helpers})) {
    if (is_plain_file(fs::path(source).replace_extension(".h"))) suite.helpers.push_back(source);
  }
}

// Has no sources if the registration does not cover `input`.
UnitSuite suite_of(const OperatorFolder& folder, const Registration& registration, const fs::path& input,
                   Naming naming) {
  UnitSuite suite{folder, find_chip(registration.unit)};
  suite.device_build = kernel_build_of(folder, read_operator_names(folder.path).type, *suite.chip);
  const fs::path kernel = kernel_of(folder.path, suite.device_build, *suite.chip);
  suite.sources = test_files_of(registration, kernel, *suite.chip, naming);
  std::erase_if(suite.sources, [&](const fs::path& file) {
    return input != file && input != file.parent_path() && input != folder.path / kUnitSuiteFolder;
  });
  const auto includes_kernel = [&](const fs::path& test) { return includes_file(test, kernel); };
  if (!suite.sources.empty() && !kernel.empty() && !registration.tests_hold_kernel &&
      std::none_of(suite.sources.begin(), suite.sources.end(), includes_kernel)) {
    suite.sources.push_back(kernel);
  }
  add_flags(registration, suite);
  add_tiling_header(registration, suite);
  add_shared_helpers(suite);
  suite.includes.push_back(folder.path / "op_kernel");
  for (const std::string& name : registration.dependencies) {
    if (const auto named = folder.neighbours.find(name); named != folder.neighbours.end())
      suite.includes.push_back(named->second / "op_kernel");
  }
  return suite;
}

// The best first. The vendor takes only tests that are named after the kernel, whose name we may have guessed wrongly.
std::vector<UnitSuite> suites_covering(const OperatorFolder& folder, const fs::path& input) {
  std::vector<UnitSuite> suites;
  const std::vector<Registration> registrations = registrations_of(folder.path);
  for (const Naming naming : {Naming::AfterKernel, Naming::Any}) {
    // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile the views of this standard library
    for (auto chip = all_chips().rbegin(); chip != all_chips().rend(); ++chip) {
      for (const Registration& registration : registrations) {
        if (!is_compute_unit_of(*chip, registration.unit)) continue;
        UnitSuite suite = suite_of(folder, registration, input, naming);
        if (!suite.sources.empty()) suites.push_back(std::move(suite));
      }
    }
  }
  return suites;
}

std::optional<OperatorFolder> operator_with_suite_at(const fs::path& input) {
  if ((input.string() + '/').find(fmt::format("/{}/", kUnitSuiteFolder)) == std::string::npos) return std::nullopt;
  return operator_folder_of(input);
}

}  // namespace

bool is_unit_suite(const fs::path& input) {
  const fs::path path = resolved_path(input);
  const std::optional<OperatorFolder> folder = operator_with_suite_at(path);
  if (!folder) return false;
  if (std::error_code unreadable; fs::is_directory(path, unreadable)) return !is_plain_file(path / "case.json");
  return path.extension() == ".cpp" && !suites_covering(*folder, path).empty();
}

UnitSuite read_unit_suite(const fs::path& input, const Chip* chip) {
  const fs::path path = resolved_path(input);
  const std::optional<OperatorFolder> folder = operator_with_suite_at(path);
  if (!folder) throw InputError(fmt::format("it is not in the {} of an operator", kUnitSuiteFolder));
  std::set<std::string_view> chips;
  for (UnitSuite& suite : suites_covering(*folder, path)) {
    suite.first_key = first_key_set_in(suite.sources);
    if (chip == nullptr || &chip_of(chip->arch) == suite.chip) return std::move(suite);
    chips.insert(suite.chip->name);
  }
  if (!chips.empty()) throw InputError(fmt::format("its tests are for {}, not {}", fmt::join(chips, ", "), chip->name));
  std::set<std::string> units;
  for (const Registration& registration : registrations_of(folder->path)) units.insert(registration.unit);
  if (units.empty()) {
    throw InputError("no `AddOpTestCase` in its CMakeLists.txt, or in the operator's, says how to build the suite");
  }
  throw InputError(fmt::format("it has no test_*.cpp for a chip that is modelled; `AddOpTestCase` names {}",
                               fmt::join(units, ", ")));
}

}  // namespace ascsim::tool
