#include "driver/system_test/case_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "driver/checkout/layout.h"
#include "driver/data/input_file.h"
#include "driver/input_error.h"
#include "driver/system_test/case_row.h"
#include "driver/system_test/csv.h"
#include "traces/output_file.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;

CsvFile read_sheet(const fs::path& file) { return read_csv(file, {"input_shapes", "input_dtypes", "api_name"}); }

bool has_column(const CsvFile& csv, const char* name) {
  return std::find(csv.columns.begin(), csv.columns.end(), name) != csv.columns.end();
}

// A file that is named as one, or cannot be read, counts: reading it then says what is wrong.
bool is_kernel_table(const fs::path& file) {
  if (extension_of(file) != ".csv" || file.filename().string().starts_with('.')) return false;
  if (file.filename().string().starts_with("ttk_kernel")) return true;
  if (file.filename().string().starts_with("ttk_")) return false;
  try {
    const CsvFile csv = read_sheet(file);
    return !csv.columns.empty() && !has_column(csv, "api_name");
  } catch (const InputError&) {
    return true;
  }
}

void require_kernel_columns(const CsvFile& csv, const fs::path& file) {
  const auto refuse = [&](const std::string& cause) { throw InputError(fmt::format("{}: {}", file.string(), cause)); };
  if (has_column(csv, "api_name")) refuse("its column `api_name` makes it a table of API calls, not of kernel cases");
  if (!has_column(csv, "input_shapes") && !has_column(csv, "input_ori_shapes"))
    refuse("there is no column `input_shapes`");
  if (!has_column(csv, "input_dtypes")) refuse("there is no column `input_dtypes`");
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

std::vector<fs::path> find_case_tables(const fs::path& operator_path, const Chip& chip) {
  const fs::path root = operator_path / "tests" / "st";
  std::vector<fs::path> files = children_of(root);
  for (const fs::path& child : children_of(root)) {
    const std::string name = child.filename().string();
    if (name != fmt::format("arch{}", chip.npu_arch / 100) && find_chip(name) != &chip) continue;
    for (fs::path& file : children_of(child)) files.push_back(std::move(file));
  }
  std::erase_if(files, [](const fs::path& file) { return !is_kernel_table(file); });
  std::sort(files.begin(), files.end());
  return files;
}

CaseTable read_case_table(const fs::path& file) {
  const CsvFile csv = read_sheet(file);
  require_kernel_columns(csv, file);
  CaseTable table;
  for (const CsvRecord& record : csv.records) {
    const std::string origin = fmt::format("{}:{}", file.string(), record.line);
    try {
      SystemCase& call = table.cases.emplace_back(case_of_row(cells_by_column(csv, record), file.parent_path()));
      call.name = name_of_row(csv, record);
      call.origin = origin;
    } catch (const InputError& error) {
      table.bad_rows.push_back({name_of_row(csv, record), fmt::format("{}: {}", origin, error.what())});
    }
  }
  return table;
}

void write_case_table(const fs::path& file, std::span<const SystemCase> cases) {
  traces::OutputFile out(file);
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
      if (find_chip(name.substr(1)) == &chip) return false;
      continue;
    }
    names_any = true;
    names_this = names_this || find_chip(name) == &chip;
  }
  return names_this || !names_any;
}

}  // namespace ascsim::driver
