#include "operators/tables/csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <utility>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/stored_text.h"

namespace ascsim::tool {
namespace {

constexpr uint64_t kMaxCsvBytes = 256 << 20;
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

std::string replaced(std::string_view text, std::string_view old_part, char new_part) {
  std::string result;
  for (size_t at = text.find(old_part); at != std::string_view::npos; at = text.find(old_part)) {
    result.append(text.substr(0, at)).push_back(new_part);
    text.remove_prefix(at + old_part.size());
  }
  return result.append(text);
}

// With `\n` for every line break.
std::string text_of_sheet(const std::filesystem::path& file) {
  const std::string bytes = read_input(file, kMaxCsvBytes);
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(fmt::format("{} is a workbook; save it as CSV", file.string()));
  }
  std::string text = stored_table_text(bytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return replaced(replaced(replaced(text, "\r\n", '\n'), "\r", '\n'), kNoBreakSpace, ' ');
}

std::string without_margins(std::string_view cell) {
  const size_t first = cell.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) return {};
  return std::string(cell.substr(first, cell.find_last_not_of(" \t\n") + 1 - first));
}

// Leaves `rest` at the separator or line break after the cell. False if its quotes do not pair up.
bool take_cell(std::string_view& rest, char separator, std::string& cell) {
  const auto skip_blanks = [&] { rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(' '))); };
  skip_blanks();
  if (!rest.starts_with('"')) {
    cell = rest.substr(0, rest.find_first_of(std::string{separator, '\n'}));
    rest.remove_prefix(cell.size());
    return true;
  }
  while (true) {
    const size_t quote = rest.find('"', 1);
    if (quote == std::string_view::npos) return false;
    cell += rest.substr(1, quote - 1);
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('"')) break;
    cell += '"';
  }
  skip_blanks();
  return rest.empty() || rest[0] == separator || rest[0] == '\n';
}

std::string_view after_first_line(std::string_view text) {
  const size_t end = text.find('\n');
  return text.substr(end == std::string_view::npos ? text.size() : end + 1);
}

CsvRecord take_record(std::string_view& rest, char separator) {
  const std::string_view start = rest;
  CsvRecord record;
  for (bool has_more = true; has_more;) {
    std::string cell;
    if (!take_cell(rest, separator, cell)) {
      record.has_broken_quotes = true;
      rest = after_first_line(start);
      break;
    }
    record.cells.push_back(without_margins(cell));
    has_more = rest.starts_with(separator);
    rest.remove_prefix(rest.empty() ? 0 : 1);
  }
  return record;
}

std::vector<std::string> column_names(std::vector<std::string> names) {
  for (std::string& name : names) {
    for (char& c : name) c = c == ' ' || c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<uint8_t>(c)));
  }
  return names;
}

bool is_blank(const CsvRecord& record) {
  if (!record.cells.empty() && record.cells[0].starts_with('#')) return true;
  return !record.has_broken_quotes &&
         std::all_of(record.cells.begin(), record.cells.end(), [](const std::string& cell) { return cell.empty(); });
}

}  // namespace

CsvFile read_csv(const std::filesystem::path& file, const std::vector<std::string_view>& key_columns) {
  const std::string text = text_of_sheet(file);
  std::string_view rest = text;
  CsvFile csv;
  int line = 1;
  for (; !rest.empty() && csv.columns.empty(); ++line, rest = after_first_line(rest)) {
    for (const char separator : {',', ';', '\t', '|'}) {
      std::string_view first_line = rest.substr(0, rest.find('\n'));
      std::vector<std::string> names = column_names(take_record(first_line, separator).cells);
      if (std::find_first_of(names.begin(), names.end(), key_columns.begin(), key_columns.end()) == names.end())
        continue;
      csv = {separator, std::move(names)};
      break;
    }
  }
  while (!rest.empty()) {
    const std::string_view start = rest;
    CsvRecord record = take_record(rest, csv.separator);
    record.line = line;
    line += static_cast<int>(std::count(start.begin(), start.end() - rest.size(), '\n'));
    // Tables that were joined end to end repeat their header.
    const bool is_header = !record.cells.empty() && record.cells[0].size() == csv.columns[0].size() &&
                           column_names(record.cells) == csv.columns;
    if (!is_blank(record) && !is_header) csv.records.push_back(std::move(record));
  }
  return csv;
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    const bool needs_quotes = cell.find_first_of(",\"\n\r") != std::string::npos;
    if (needs_quotes) line += '"';
    for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
    if (needs_quotes) line += '"';
  }
  return line + '\n';
}

}  // namespace ascsim::tool
