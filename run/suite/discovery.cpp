#include "run/suite/discovery.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <sstream>

#include "base/input_file.h"
#include "run/cases/case_reader.h"

namespace ascsim::tool {

namespace fs = std::filesystem;

Shard parse_shard(const std::string& text) {
  std::istringstream in(text);
  int index = 0;
  int count = 0;
  char slash = 0;
  if (!(in >> index >> slash >> count) || !in.eof() || slash != '/' || index < 1 || index > count) {
    throw InputError(fmt::format("--shard {}: expected I/N, with I from 1 to N", text));
  }
  return {static_cast<size_t>(index), static_cast<size_t>(count)};
}

bool is_case_file_name(const fs::path& file) {
  const std::string name = file.stem().string() + extension_of(file);
  return !name.starts_with('.') && (name == "case.json" || name.ends_with(".case.json"));
}

std::vector<fs::path> case_files_under(const fs::path& folder) {
  // Each folder is searched once. Linked ones come last, so that a case keeps its own name where it has one.
  std::set<fs::path> searched;
  for (fs::path above = fs::canonical(folder); above.has_relative_path();) searched.insert(above = above.parent_path());
  std::vector<fs::path> files;
  for (std::deque<fs::path> left{folder}; !left.empty();) {
    const fs::path next = std::move(left.front());
    left.pop_front();
    if (!searched.insert(fs::canonical(next)).second) continue;
    for (const fs::directory_entry& entry : std::set<fs::directory_entry>(fs::directory_iterator(next), {})) {
      if (std::error_code dangling; entry.is_directory(dangling)) {
        left.insert(entry.is_symlink() ? left.end() : left.begin(), entry.path());
      } else if (is_case_file_name(entry.path())) {
        files.push_back(entry.path());
      }
    }
  }
  return files;
}

std::vector<fs::path> find_cases(const std::vector<fs::path>& paths) {
  std::map<std::string, fs::path> by_name;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) size_of_input(path);
    const std::vector<fs::path> files = fs::is_directory(path) ? case_files_under(path) : std::vector{path};
    for (const fs::path& file : files) by_name.emplace(case_name(file), file);
  }
  std::vector<fs::path> cases;
  cases.reserve(by_name.size());
  for (const auto& entry : by_name) cases.push_back(entry.second);
  return cases;
}

bool CasePicker::fits_filters(const std::string& name) {
  ++offered_;
  const auto fits = [&](const std::string& filter) {
    return fnmatch(("*" + filter + "*").c_str(), name.c_str(), 0) == 0;
  };
  if (!filters_.empty() && std::none_of(filters_.begin(), filters_.end(), fits)) return false;
  ++matched_;
  return true;
}

std::string CasePicker::lack_of_match() const {
  if (matched_ > 0 || filters_.empty()) return {};
  return fmt::format("none of the {} cases fits --filter {}", offered_, fmt::join(filters_, " or "));
}

}  // namespace ascsim::tool
