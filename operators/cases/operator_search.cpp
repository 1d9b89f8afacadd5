#include "operators/cases/operator_search.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>

#include "compile/checkout/build_files.h"
#include "compile/checkout/definition.h"
#include "compile/checkout/layout.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Empty if it is no operator at all, as with shared code.
std::string reason_not_to_run(const fs::path& folder) {
  std::error_code unreadable;
  if (folder.filename() == "common") return {};
  const bool has_host = fs::is_directory(folder / "op_host", unreadable);
  if (fs::is_directory(folder / "op_kernel", unreadable)) {
    return has_host ? "no file in its op_host has an OP_ADD" : "it has no op_host";
  }
  return has_host ? "it has no op_kernel" : "";
}

// A library may link to an operator, which then takes its shared code from whichever checkout it has.
fs::path operator_behind(const fs::path& path) {
  const fs::path real = fs::canonical(path);
  const bool is_linked = real != fs::absolute(path).lexically_normal();
  const bool stands_alone = operator_folder_of(real).value_or(OperatorFolder{}).root.empty();
  return !is_linked || (stands_alone && real.filename() == path.filename()) ? path : real;
}

}  // namespace

bool is_operator_folder(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::is_directory(path / "op_host", unreadable)) return false;
  const std::optional<OperatorFolder> folder = operator_folder_of(path);
  return folder && fs::equivalent(folder->path, path, unreadable);
}

std::vector<FoundOperator> operator_folders_under(const fs::path& folder) {
  if (is_operator_folder(folder)) return {{folder, folder}};
  std::vector<FoundOperator> found;
  std::set<fs::path> seen;
  for (fs::path above = fs::canonical(folder); above.has_relative_path();) seen.insert(above = above.parent_path());
  // Links wait at the back, so that a folder with several names goes by its own.
  for (std::deque<fs::path> waiting{folder}; !waiting.empty();) {
    const fs::path next = std::move(waiting.front());
    waiting.pop_front();
    std::error_code unreadable;
    if (!seen.insert(fs::canonical(next, unreadable)).second || unreadable) continue;
    if (is_operator_folder(next) && !read_operator_names(next).type.empty()) {
      found.push_back({next, operator_behind(next)});
      continue;
    }
    if (std::string reason = reason_not_to_run(next); !reason.empty()) found.push_back({next, next, std::move(reason)});
    for (const fs::path& child : children_of(next)) {
      // An operator's tests have subfolders of the same names as its own.
      const bool is_unit_tests = child.filename() == "ut" && next.filename() == "tests";
      if (is_unit_tests || !fs::is_directory(child, unreadable)) continue;
      waiting.insert(fs::is_symlink(child, unreadable) ? waiting.end() : waiting.begin(), child);
    }
  }
  std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.named < b.named; });
  return found;
}

}  // namespace ascsim::tool
