// One row of a system-test table, as cells by their columns' names.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "operators/tables/system_case.h"

namespace ascsim::tool {

// Of the columns that are ours alone: `cores`, `deterministic` and `seed`.
inline constexpr int64_t kCaseTableVersion = 1;

// Files that a row names are relative to `folder`. Throws an InputError that names the column.
SystemCase case_of_row(const std::map<std::string, std::string>& cells, const std::filesystem::path& folder);

// Every case has the same columns, in the same order.
std::vector<std::pair<std::string, std::string>> row_of_case(const SystemCase& call);

}  // namespace ascsim::tool
