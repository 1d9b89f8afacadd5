#include "operators/cases/operator_inputs.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <sstream>
#include <system_error>
#include <vector>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/process.h"
#include "compile/cache.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

bool is_build_file(const fs::path& file) {
  return file.filename() == "CMakeLists.txt" || file.extension() == ".cmake" ||
         file.filename() == "ascendc_config.json";
}

// Not documents, and not the reports and logs that a run may leave in the checkout.
bool is_operator_input(const fs::path& file) {
  static const std::set<std::string> kCode{".asc", ".c", ".cc", ".cpp", ".h", ".hpp", ".inc", ".inl", ".py"};
  static const std::set<std::string> kData{".bin", ".csv", ".json", ".npy"};
  const bool is_in_tests = std::find(file.begin(), file.end(), "tests") != file.end();
  return is_build_file(file) || kCode.contains(extension_of(file)) ||
         (is_in_tests && kData.contains(extension_of(file)));
}

bool lies_in(const fs::path& file, const fs::path& folder) { return file.native().starts_with((folder / "").native()); }

std::string git_output(const fs::path& folder, const std::vector<std::string>& arguments) {
  const MemoryFile out;
  const MemoryFile errors;
  try {
    const int status = wait_for(
        start_program({.program = "git",
                       .arguments = arguments,
                       .descriptors = {{STDOUT_FILENO, out.descriptor()}, {STDERR_FILENO, errors.descriptor()}},
                       .folder = folder}));
    // `git grep` gives 1 if nothing matches.
    if (status == 0 || (WIFEXITED(status) && WEXITSTATUS(status) == 1 && errors.head().empty())) return out.head();
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("--changed needs git: {}", error.code().message()));
  }
  const std::string said = errors.head();
  throw InputError(fmt::format("--changed, in {}: {}", folder.string(), said.substr(0, said.find('\n'))));
}

// By the stem of the file that they include, so that a source counts as its header.
std::multimap<fs::path, fs::path> includers_in(const fs::path& top) {
  std::istringstream found(git_output(top, {"grep", "--no-color", "--no-line-number", "--no-column", "--untracked",
                                            "-zIoE", R"(^[[:space:]]*#[[:space:]]*include[[:space:]]*["<][^">]+)"}));
  std::multimap<fs::path, fs::path> includers;
  for (std::string file, line; std::getline(found, file, '\0') && std::getline(found, line);) {
    includers.emplace(fs::path(line.substr(line.find_first_of("\"<") + 1)).stem(), top / file);
  }
  return includers;
}

}  // namespace

std::string stamp_of_inputs(std::span<const fs::path> places) {
  std::vector<std::string> stamps;
  std::error_code unreadable;  // a run that needs the file says so
  const auto add = [&](const fs::directory_entry& file) {
    stamps.push_back(fmt::format("{} {} {}", file.path().string(), file.file_size(unreadable),
                                 file.last_write_time(unreadable).time_since_epoch().count()));
  };
  for (const fs::path& place : places) {
    if (fs::is_regular_file(place, unreadable)) add(fs::directory_entry(place));
    const auto options = fs::directory_options::skip_permission_denied;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(place, options, unreadable)) {
      if (is_operator_input(entry.path().lexically_relative(place))) add(entry);
    }
  }
  std::ranges::sort(stamps);
  return content_hash(stamps);
}

ChangedOperators::Files ChangedOperators::changed_in(const fs::path& folder) const {
  const fs::path top = boost::trim_right_copy(git_output(folder, {"rev-parse", "--show-toplevel"}));
  std::istringstream names(
      git_output(top, {"diff", "--name-only", "--no-renames", "-z", "--end-of-options", range_, "--"}));
  std::vector<fs::path> left;
  for (std::string name; std::getline(names, name, '\0');) {
    if (is_operator_input(name)) left.push_back(top / name);
  }
  const std::multimap<fs::path, fs::path> includers = includers_in(top);
  Files changed;
  while (!left.empty()) {
    const fs::path file = std::move(left.back());
    left.pop_back();
    if (!changed.insert(file).second) continue;
    for (auto [at, end] = includers.equal_range(file.stem()); at != end; ++at) left.push_back(at->second);
  }
  return changed;
}

bool ChangedOperators::has(const OperatorFolder& folder) {
  const fs::path& checkout = folder.root.empty() ? folder.path : folder.root;
  if (!by_checkout_.contains(checkout)) by_checkout_.emplace(checkout, changed_in(checkout));
  std::vector<fs::path> own = with_dependencies(folder);
  for (fs::path& path : own) path = fs::weakly_canonical(path);
  return std::ranges::any_of(by_checkout_.at(checkout), [&](const fs::path& file) {
    if (std::ranges::any_of(own, [&](const fs::path& path) { return lies_in(file, path); })) return true;
    if (file.filename() == "CMakeLists.txt") return lies_in(own.front(), file.parent_path());
    return is_build_file(file);
  });
}

}  // namespace ascsim::tool
