#include "driver/suite/discovery.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "driver/cases/case_reader.h"
#include "driver/data/input_file.h"

namespace ascsim::driver {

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

std::vector<fs::path> case_files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().stem().string() + extension_of(entry.path());
    if (!name.starts_with('.') && (name == "case.json" || name.ends_with(".case.json"))) files.push_back(entry.path());
  }
  return files;
}

std::vector<fs::path> find_cases(const std::vector<fs::path>& paths) {
  std::map<std::string, fs::path> by_name;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) size_of_input(path);
    const std::vector<fs::path> files = fs::is_directory(path) ? case_files_under(path) : std::vector{path};
    if (files.empty()) throw InputError(fmt::format("there is no case.json or *.case.json under {}", path.string()));
    for (const fs::path& file : files) by_name.emplace(case_name(file), file);
  }
  std::vector<fs::path> cases;
  cases.reserve(by_name.size());
  for (const auto& entry : by_name) cases.push_back(entry.second);
  return cases;
}

bool CasePicker::takes(const std::string& name) {
  ++offered_;
  const auto fits = [&](const std::string& filter) {
    return fnmatch(("*" + filter + "*").c_str(), name.c_str(), 0) == 0;
  };
  if (!filters_.empty() && std::none_of(filters_.begin(), filters_.end(), fits)) return false;
  return matched_++ % shard_.count == shard_.index - 1;
}

void CasePicker::require_a_match() const {
  if (matched_ > 0 || filters_.empty()) return;
  throw InputError(fmt::format("none of the {} cases fits --filter {}", offered_, fmt::join(filters_, " or ")));
}

}  // namespace ascsim::driver
