// Which cases a suite has, and which of them this process is to run.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "report/suite_report.h"

namespace ascsim::tool {

// "I/N". Throws InputError.
Shard parse_shard(const std::string& text);

bool is_case_file_name(const std::filesystem::path& file);

// Each `case.json` and `*.case.json` at any depth, through links too.
std::vector<std::filesystem::path> case_files_under(const std::filesystem::path& folder);

// The case files under the folders among `paths`, and the files among them, in the order of their names and each once.
// Throws InputError for a file that is not there.
std::vector<std::filesystem::path> find_cases(const std::vector<std::filesystem::path>& paths);

// Is offered each case of a suite in order, and takes those of this process. With filters, a name must contain one of
// these shell patterns. Shards are dealt cases in turn, since neighbours tend to cost alike.
class CasePicker {
 public:
  CasePicker(std::vector<std::string> filters, Shard shard) : filters_(std::move(filters)), shard_(shard) {}

  bool takes(const std::string& name) { return fits_filters(name) && is_dealt_here(); }
  // The two halves of that, for cases that must stay together.
  bool fits_filters(const std::string& name);
  bool is_dealt_here() { return dealt_++ % shard_.count == shard_.index - 1; }
  // Says so if the filters left nothing for any shard, and is otherwise empty.
  std::string lack_of_match() const;

 private:
  std::vector<std::string> filters_;
  Shard shard_;
  size_t offered_ = 0;
  size_t matched_ = 0;
  size_t dealt_ = 0;
};

}  // namespace ascsim::tool
