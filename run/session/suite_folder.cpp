#include "run/session/suite_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/input_error.h"
#include "compile/checkout/unit_suite.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// The copy is writable even if the checkout is not, and holds no link that leads back into it.
void copy_files(const fs::path& from, const fs::path& to, int depth) {
  fs::create_directories(to);
  for (const fs::path& child : children_of(from)) {
    const fs::path copy = to / child.filename();
    if (fs::is_directory(child) && depth > 0) copy_files(child, copy, depth - 1);
    if (!fs::is_regular_file(child)) continue;
    fs::copy_file(child, copy);
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
  }
}

bool is_named_in(const SourceTexts& sources, const std::string& operator_name) {
  const std::string part = fmt::format("/{}/", operator_name);
  return std::any_of(sources.begin(), sources.end(), [&](const auto& source) {
    return source.first.find(kUnitSuiteFolder) != std::string::npos && source.second.find(part) != std::string::npos;
  });
}

}  // namespace

SuiteFolder::SuiteFolder(const OperatorFolder& folder, const SourceTexts& sources) {
  const char* chosen = std::getenv("TMPDIR");
  std::string root = fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp") / "ascsim-suite-XXXXXX";
  if (mkdtemp(root.data()) == nullptr) {
    throw InputError(fmt::format("cannot make {} for the suite: {}; TMPDIR moves it", root, std::strerror(errno)));
  }
  root_ = root;
  try {
    copy_from(folder, sources);
  } catch (const fs::filesystem_error& error) {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
    throw InputError(fmt::format("cannot copy {} for the suite: {}", error.path1().string(), error.code().message()));
  }
}

SuiteFolder::~SuiteFolder() {
  std::error_code ignored;
  if (getpid() == owner_) fs::remove_all(root_, ignored);
}

fs::path SuiteFolder::working_folder() const { return root_ / "build" / kUnitSuiteFolder; }

void SuiteFolder::copy_from(const OperatorFolder& folder, const SourceTexts& sources) const {
  constexpr int kDeepestFolder = 8;  // ends a loop of links
  fs::create_directories(working_folder());
  // Helpers know the top of a checkout by its files.
  if (!folder.root.empty()) copy_files(folder.root, root_, 0);
  const fs::path top = folder.root.empty() ? folder.path.parent_path().parent_path() : folder.root;
  for (const auto& [name, path] : folder.neighbours) {
    if (path != folder.path && !is_named_in(sources, name)) continue;
    copy_files(path / kUnitSuiteFolder, root_ / path.lexically_relative(top) / kUnitSuiteFolder, kDeepestFolder);
  }
}

}  // namespace ascsim::tool
