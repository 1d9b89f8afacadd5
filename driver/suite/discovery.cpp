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

std::vector<fs::path> find_cases(const std::vector<fs::path>& paths, const std::vector<std::string>& filters) {
  std::map<std::string, fs::path> by_name;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      size_of_input(path);
      by_name.emplace(case_name(path), path);
      continue;
    }
    bool has_case = false;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      const std::string name = entry.path().stem().string() + extension_of(entry.path());
      if (name.starts_with('.') || (name != "case.json" && !name.ends_with(".case.json"))) continue;
      by_name.emplace(case_name(entry.path()), entry.path());
      has_case = true;
    }
    if (!has_case) throw InputError(fmt::format("there is no case.json or *.case.json under {}", path.string()));
  }

  std::vector<fs::path> cases;
  for (const auto& entry : by_name) {
    const auto fits = [&](const std::string& filter) {
      return fnmatch(("*" + filter + "*").c_str(), entry.first.c_str(), 0) == 0;
    };
    if (filters.empty() || std::any_of(filters.begin(), filters.end(), fits)) cases.push_back(entry.second);
  }
  if (cases.empty()) {
    throw InputError(fmt::format("none of the {} cases fits --filter {}", by_name.size(), fmt::join(filters, " or ")));
  }
  return cases;
}

std::vector<fs::path> share_of(const std::vector<fs::path>& cases, Shard shard) {
  std::vector<fs::path> share;
  for (size_t i = shard.index - 1; i < cases.size(); i += shard.count) share.push_back(cases[i]);
  return share;
}

}  // namespace ascsim::driver
