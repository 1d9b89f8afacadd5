#include "operators/cases/operator_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/checkout/build_files.h"
#include "compile/checkout/definition.h"
#include "operators/tables/case_table.h"
#include "run/session/prepare.h"
#include "run/suite/discovery.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

std::string name_of_table(const fs::path& file, const OperatorFolder& folder) {
  const fs::path inner = fs::absolute(file).lexically_normal().lexically_relative(folder.path);
  return inner.empty() || *inner.begin() == ".." ? file.filename() : inner;
}

void add_table(const fs::path& file, const OperatorFolder& folder, const Chip& chip, std::vector<OperatorRow>& to) {
  CaseTable table = read_case_table(file);
  for (SystemCase& call : table.cases) {
    if (is_meant_for(call, chip)) {
      to.push_back({call.name, file, std::move(call)});
    } else {
      const std::string reason =
          fmt::format("its `soc_series` is {}, which leaves out {}", fmt::join(call.chips, ", "), chip.name);
      to.push_back({.name = call.name, .source = file, .left_out = reason});
    }
  }
  for (const BadRow& row : table.bad_rows) to.push_back({.name = row.name, .source = file, .error = row.message});
  if (table.cases.empty() && table.bad_rows.empty()) {
    to.push_back({.name = name_of_table(file, folder), .source = file, .left_out = "the table has no rows"});
  }
}

void add_case_files(const fs::path& path, std::vector<OperatorRow>& to) {
  for (const fs::path& file : find_cases({path})) {
    const fs::path whole = fs::absolute(file).lexically_normal();
    const bool goes_by_folder = whole.filename() == "case.json";
    to.push_back({goes_by_folder ? whole.parent_path().filename() : whole.stem().stem(), file});
  }
}

// Tables repeat names, and a report or a replay must tell its cases apart.
void make_names_unique(std::vector<OperatorRow>& rows) {
  std::map<std::string, int> seen;
  for (OperatorRow& row : rows) {
    if (const int count = ++seen[row.name]; count > 1) row.name += fmt::format("#{}", count);
  }
}

}  // namespace

const Chip& chip_for(const OperatorFolder& folder, const Chip* chosen) {
  const std::vector<const Chip*> chips = chips_of(folder.path);
  if (chips.empty()) return chosen != nullptr ? *chosen : default_chip();
  if (chosen == nullptr) {
    const auto has_cases = [&](const Chip* chip) { return !find_case_tables(folder.path, *chip).empty(); };
    const auto found = std::find_if(chips.begin(), chips.end(), has_cases);
    return found != chips.end() ? **found : *chips.front();
  }
  if (std::find(chips.begin(), chips.end(), &chip_of(chosen->arch)) != chips.end()) return *chosen;
  throw OtherChip(fmt::format("{} is built for {}, not for {}", folder.path.filename().string(), chips.front()->name,
                              chosen->name));
}

std::vector<OperatorRow> rows_of(const OperatorFolder& folder, const Chip& chip, const OperatorRequest& request) {
  std::vector<OperatorRow> rows;
  if (!request.flags.empty()) rows.push_back({"flags"});
  for (const fs::path& path : request.names_cases() ? request.case_files : find_case_tables(folder.path, chip)) {
    std::error_code unreadable;  // reading the file reports it
    if (extension_of(path) == ".json" || fs::is_directory(path, unreadable)) {
      add_case_files(path, rows);
    } else {
      add_table(path, folder, chip, rows);
    }
  }
  if (!request.names_cases()) {
    for (const FoundTable& table : all_case_tables(folder.path, chip)) {
      if (table.skipped.empty()) continue;
      rows.push_back({.name = name_of_table(table.file, folder), .source = table.file, .left_out = table.skipped});
    }
  }
  std::stable_partition(rows.begin(), rows.end(), [](const OperatorRow& row) { return row.left_out.empty(); });
  make_names_unique(rows);
  return rows;
}

}  // namespace ascsim::tool
