#include "driver/operator_test/operator_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "driver/checkout/build_files.h"
#include "driver/checkout/definition.h"
#include "driver/data/input_file.h"
#include "driver/input_error.h"
#include "driver/run/prepare.h"
#include "driver/suite/discovery.h"
#include "driver/system_test/case_table.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;

void add_table(const fs::path& file, const Chip& chip, std::vector<OperatorRow>& to) {
  CaseTable table = read_case_table(file);
  for (SystemCase& call : table.cases) {
    if (is_meant_for(call, chip)) to.push_back({call.name, file, std::move(call)});
  }
  for (const BadRow& row : table.bad_rows) to.push_back({.name = row.name, .source = file, .error = row.message});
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

bool is_operator_folder(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::is_directory(path / "op_host", unreadable)) return false;
  const std::optional<OperatorFolder> folder = operator_folder_of(path);
  return folder && fs::equivalent(folder->path, path, unreadable);
}

std::vector<fs::path> operator_folders_under(const fs::path& folder) {
  if (is_operator_folder(folder)) return {folder};
  std::vector<fs::path> found;
  for (const fs::path& child : children_of(folder)) {
    if (std::error_code unreadable; fs::is_symlink(child, unreadable)) continue;
    for (fs::path& path : operator_folders_under(child)) {
      if (!read_operator_names(path).type.empty()) found.push_back(std::move(path));
    }
  }
  return found;
}

const Chip& chip_for(const OperatorFolder& folder, const Chip* chosen) {
  const std::vector<const Chip*> chips = chips_of(folder.path);
  if (chips.empty()) return chosen != nullptr ? *chosen : default_chip();
  if (chosen == nullptr) {
    const auto has_cases = [&](const Chip* chip) { return !find_case_tables(folder.path, *chip).empty(); };
    const auto found = std::find_if(chips.begin(), chips.end(), has_cases);
    return found != chips.end() ? **found : *chips.front();
  }
  if (std::find(chips.begin(), chips.end(), chosen) != chips.end()) return *chosen;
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
      add_table(path, chip, rows);
    }
  }
  make_names_unique(rows);
  return rows;
}

}  // namespace ascsim::driver
