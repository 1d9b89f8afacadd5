// The CSV tables of an operator's `tests/st` folder. docs/operator-folders.md has the format.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "operators/tables/system_case.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

struct BadRow {
  std::string name{};
  std::string message{};  // "cases.csv:3: column `input_shapes`: ..."
};

struct CaseTable {
  std::vector<SystemCase> cases{};  // those that are disabled or for other chips too
  std::vector<BadRow> bad_rows{};
};

struct FoundTable {
  std::filesystem::path file{};
  std::string skipped{};  // why it is not read, as with tables of API calls and the folders of other chips
};

// Those under `tests/st`, sorted.
std::vector<FoundTable> all_case_tables(const std::filesystem::path& operator_path, const Chip& chip);
// Those of them that are read.
std::vector<std::filesystem::path> find_case_tables(const std::filesystem::path& operator_path, const Chip& chip);

// Throws InputError if the file is no table of kernel cases at all.
CaseTable read_case_table(const std::filesystem::path& file);

// Throws OutputError.
void write_case_table(const std::filesystem::path& file, std::span<const SystemCase> cases);

// By its `soc_series`.
bool is_meant_for(const SystemCase& call, const Chip& chip);

}  // namespace ascsim::tool
