#include "operators/tables/case_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/output_file.h"
#include "compile/checkout/layout.h"
#include "operators/tables/case_row.h"
#include "operators/tables/csv.h"
#include "operators/tables/unread_names.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

CsvFile read_sheet(const fs::path& file) {
  return read_csv(file, {"input_shapes", "input_dtypes", "stc_inputs", "api_name"});
}

bool has_column(const CsvFile& csv, const char* name) {
  const auto is_there = [&](std::string_view column) { return std::ranges::count(csv.columns, column) > 0; };
  return is_there(name) || std::ranges::any_of(kOlderColumns, [&](const auto& names) {
           return names.second == std::string_view(name) && is_there(names.first);
         });
}

// A file that is named as a table of kernel cases, or cannot be read, counts: reading it then says what is wrong.
std::string reason_to_leave_unread(const fs::path& file) {
  if (file.filename().string().starts_with("ttk_kernel")) return {};
  try {
    const CsvFile csv = read_sheet(file);
    if (csv.columns.empty()) return "it has no column `input_shapes`";
    return has_column(csv, "api_name") ? "it is a table of API calls, not of kernel cases" : "";
  } catch (const InputError&) {
    return {};
  }
}

void require_kernel_columns(const CsvFile& csv, const fs::path& file) {
  const auto refuse = [&](const std::string& cause) { throw InputError(fmt::format("{}: {}", file.string(), cause)); };
  if (has_column(csv, "api_name")) refuse("its column `api_name` makes it a table of API calls, not of kernel cases");
  if (!has_column(csv, "input_shapes") && !has_column(csv, "input_ori_shapes"))
    refuse("there is no column `input_shapes`");
  if (!has_column(csv, "input_dtypes")) refuse("there is no column `input_dtypes`");
}

std::vector<std::string> column_warnings(const CsvFile& csv, const fs::path& file) {
  try {
    return check_column_names(csv.columns);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

std::map<std::string, std::string> cells_by_column(const CsvFile& csv, const CsvRecord& record) {
  if (record.has_broken_quotes) {
    throw InputError(fmt::format("column `{}`: its double quotes do not pair up",
                                 csv.columns[std::min(record.cells.size(), csv.columns.size() - 1)]));
  }
  std::map<std::string, std::string> cells;
  for (size_t i = 0; i < record.cells.size(); ++i) {
    if (record.cells[i].empty()) continue;
    if (i >= csv.columns.size()) {
      throw InputError(fmt::format("the row has {} cells for {} columns; a cell with a `{}` in it needs double quotes",
                                   record.cells.size(), csv.columns.size(), csv.separator));
    }
    const auto [cell, is_new] = cells.emplace(csv.columns[i], record.cells[i]);
    if (!is_new && cell->second != record.cells[i] && !csv.columns[i].empty()) {
      throw InputError(fmt::format("column `{}` stands twice, with different values", csv.columns[i]));
    }
  }
  for (const auto& [older, newer] : kOlderColumns) {
    if (cells.contains(older)) cells.emplace(newer, cells.at(older));
  }
  // Where semicolons part the cells, a comma is the decimal point.
  std::string& number = cells["absolute_precision"];
  if (csv.separator != ',' && number.find_first_of("([") == std::string::npos) {
    std::replace(number.begin(), number.end(), ',', '.');
  }
  return cells;
}

std::string name_of_row(const CsvFile& csv, const CsvRecord& record) {
  const size_t column = std::find(csv.columns.begin(), csv.columns.end(), "testcase_name") - csv.columns.begin();
  const bool is_named = column < std::min(csv.columns.size(), record.cells.size()) && !record.cells[column].empty();
  return is_named ? record.cells[column] : fmt::format("line_{}", record.line);
}

}  // namespace

std::vector<FoundTable> all_case_tables(const fs::path& operator_path, const Chip& chip) {
  std::vector<FoundTable> tables;
  const auto add = [&](const fs::path& file, const std::string& skipped) {
    const std::string extension = extension_of(file);
    if (extension == ".xlsx" || extension == ".xls") tables.push_back({file, "it is a workbook; save it as CSV"});
    if (extension == ".csv") tables.push_back({file, skipped.empty() ? reason_to_leave_unread(file) : skipped});
  };
  const std::string own = fmt::format("arch{}", chip.npu_arch / 100);
  for (const fs::path& child : children_of(operator_path / "tests" / "st")) {
    add(child, "");
    const std::string name = child.filename().string();
    const bool is_read = name == own || find_chip(name) == &chip_of(chip.arch);
    const std::string elsewhere = fmt::format("only tests/st and its {} are read for {}", own, chip.name);
    for (const fs::path& file : children_of(child)) {
      add(file, is_read ? "" : elsewhere);
      for (const fs::path& deeper : children_of(file)) add(deeper, elsewhere);
    }
  }
  std::sort(tables.begin(), tables.end(), [](const auto& a, const auto& b) { return a.file < b.file; });
  return tables;
}

std::vector<fs::path> find_case_tables(const fs::path& operator_path, const Chip& chip) {
  std::vector<fs::path> files;
  for (const FoundTable& table : all_case_tables(operator_path, chip)) {
    if (table.skipped.empty()) files.push_back(table.file);
  }
  return files;
}

CaseTable read_case_table(const fs::path& file) {
  const CsvFile csv = read_sheet(file);
  require_kernel_columns(csv, file);
  const std::vector<std::string> warnings = column_warnings(csv, file);
  CaseTable table;
  for (const CsvRecord& record : csv.records) {
    const std::string origin = fmt::format("{}:{}", file.string(), record.line);
    try {
      SystemCase& call = table.cases.emplace_back(case_of_row(cells_by_column(csv, record), file.parent_path()));
      call.name = name_of_row(csv, record);
      call.origin = origin;
      call.warnings = warnings;
    } catch (const InputError& error) {
      table.bad_rows.push_back({name_of_row(csv, record), fmt::format("{}: {}", origin, error.what())});
    }
  }
  return table;
}

void write_case_table(const fs::path& file, std::span<const SystemCase> cases) {
  OutputFile out(file);
  std::vector<std::string> cells;
  for (const auto& [column, cell] : row_of_case({})) cells.push_back(column);
  out.write(csv_line(cells));
  for (const SystemCase& call : cases) {
    cells.clear();
    for (const auto& [column, cell] : row_of_case(call)) cells.push_back(cell);
    out.write(csv_line(cells));
  }
  out.commit();
}

bool is_meant_for(const SystemCase& call, const Chip& chip) {
  bool names_any = false;
  bool names_this = false;
  for (const std::string& name : call.chips) {
    if (name.starts_with('-')) {
      if (find_chip(name.substr(1)) == &chip_of(chip.arch)) return false;
      continue;
    }
    names_any = true;
    names_this = names_this || find_chip(name) == &chip_of(chip.arch);
  }
  return names_this || !names_any;
}

}  // namespace ascsim::tool
