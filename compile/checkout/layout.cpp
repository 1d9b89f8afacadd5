#include "compile/checkout/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "base/input_error.h"
#include "base/input_file.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSharedKernelHeaders = "common/inc/op_kernel";
constexpr std::string_view kAtvoss = "pkg_inc/op_common/atvoss";

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

// `tests/ut` has subfolders of the same names as an operator.
bool is_operator(const fs::path& folder) {
  return is_folder(folder / "op_kernel") && folder.parent_path().filename() != "tests" && folder.filename() != "tests";
}

// Operators lie in a category, which may itself lie in `experimental`.
fs::path checkout_around(const fs::path& operator_path) {
  fs::path folder = operator_path;
  for (int depth = 0; depth < 3 && folder.has_relative_path(); ++depth) {
    folder = folder.parent_path();
    const bool builds_itself = is_folder(folder / "cmake") && is_folder(folder / "common");
    if (builds_itself || is_folder(folder / kSharedKernelHeaders)) return folder;
  }
  return {};
}

void add_neighbours(const fs::path& category, OperatorFolder& to) {
  for (const fs::path& child : children_of(category)) {
    // Its functions do nothing, and only let the vendor's build link.
    if (child.filename() == "stub") continue;
    if (is_folder(child / "op_kernel") || is_folder(child / "op_host") || is_folder(child / "op_api")) {
      to.neighbours.emplace(child.filename(), child);
    }
  }
}

std::vector<std::string> words_of_build_file(const fs::path& file) {
  if (std::error_code unreadable; !fs::is_regular_file(file, unreadable)) return {};
  std::string text = read_input(file, kMaxSourceBytes);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '(' || c == ')' || c == '"' || c == ';'; }, ' ');
  std::vector<std::string> words;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream code(line.substr(0, line.find('#')));
    for (std::string word; code >> word;) words.push_back(word);
  }
  return words;
}

}  // namespace

std::vector<fs::path> children_of(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code error;
  for (fs::directory_iterator child(folder, error); !error && child != fs::directory_iterator();
       child.increment(error)) {
    if (!child->path().filename().string().starts_with('.')) children.push_back(child->path());
  }
  std::sort(children.begin(), children.end());
  return children;
}

std::optional<OperatorFolder> operator_folder_of(const fs::path& inside) {
  fs::path path = fs::absolute(inside).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  while (path.has_relative_path() && !is_operator(path)) path = path.parent_path();
  return path.has_relative_path() ? std::optional(operator_folder_at(path)) : std::nullopt;
}

OperatorFolder project_of(std::vector<fs::path> host_sources) {
  fs::path path = host_sources.front().parent_path();
  for (fs::path outer = path; outer.has_relative_path(); outer = outer.parent_path()) {
    if (outer.filename() == "op_host") path = outer.parent_path();
  }
  return {.path = path, .neighbours = {{path.filename(), path}}, .host_sources = std::move(host_sources)};
}

OperatorFolder operator_folder_at(const fs::path& path) {
  OperatorFolder folder{path, checkout_around(path), {{path.filename(), path}}};
  add_neighbours(path.parent_path(), folder);
  if (folder.root.empty()) return folder;
  for (const fs::path& category : children_of(folder.root)) {
    if (category.filename() != "tests") add_neighbours(category, folder);
  }
  return folder;
}

std::vector<fs::path> with_dependencies(const OperatorFolder& folder) {
  std::vector<fs::path> found = {folder.path};
  for (size_t next = 0; next < found.size(); ++next) {
    for (const char* file : {"CMakeLists.txt", "op_host/CMakeLists.txt"}) {
      for (const std::string& word : words_of_build_file(found[next] / file)) {
        const auto named = folder.neighbours.find(word);
        if (named == folder.neighbours.end()) continue;
        if (std::find(found.begin(), found.end(), named->second) == found.end()) found.push_back(named->second);
      }
    }
  }
  return found;
}

std::vector<fs::path> opbase_places(const OperatorFolder& folder) {
  const fs::path& root = folder.root.empty() ? folder.path : folder.root;
  const fs::path beside = root.parent_path();
  return {root / "third_party/opbase", beside / "opbase", beside / "ops-base", beside.parent_path() / "ops-base"};
}

std::optional<fs::path> find_opbase(const OperatorFolder& folder, const fs::path& chosen) {
  const char* variable = std::getenv("ASCSIM_OPBASE");
  const fs::path named = chosen.empty() && variable != nullptr ? variable : chosen;
  if (named.empty()) {
    for (const fs::path& place : opbase_places(folder)) {
      if (is_folder(place / kAtvoss)) return fs::canonical(place);
    }
    return std::nullopt;
  }
  if (is_folder(named / kAtvoss)) return fs::canonical(named);
  throw InputError(fmt::format("{}: {} is no checkout of opbase, since it has no {}",
                               chosen.empty() ? "ASCSIM_OPBASE" : "--opbase", named.string(), kAtvoss));
}

StagedLayout staged_layout(const OperatorFolder& folder, const std::optional<fs::path>& opbase) {
  StagedLayout layout;
  const auto stage = [&](const std::string& name, const fs::path& origin) {
    if (std::error_code unreadable; fs::exists(origin, unreadable)) layout.emplace(name, origin);
  };
  if (opbase) {
    stage("common/atvoss", *opbase / kAtvoss);
    stage("common/op_common", *opbase / "pkg_inc/op_common");
    // Older releases keep these beside atvoss.
    stage("common/op_kernel", *opbase / "include/op_common/op_kernel");
    stage("common/op_kernel", *opbase / "pkg_inc/op_common/op_kernel");
  }
  if (!folder.root.empty()) {
    stage("inc", folder.root / kSharedKernelHeaders);
    // The shared code of all categories is merged.
    for (const fs::path& category : children_of(folder.root)) {
      stage("common/cmct", category / "common/cmct");
      for (const fs::path& shared : children_of(category / "common/op_kernel")) {
        stage("common/" + shared.filename().string(), shared);
      }
    }
  }
  for (const auto& [name, path] : folder.neighbours) {
    if (name != "common") stage(name, path / "op_kernel");
  }
  return layout;
}

}  // namespace ascsim::tool
