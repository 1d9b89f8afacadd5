// Records of a CSV file, however a spreadsheet saved it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

struct CsvRecord {
  int line = 0;
  std::vector<std::string> cells{};  // in UTF-8, trimmed
  bool has_broken_quotes = false;    // in the cell after these; the record then ends with its first line
};

struct CsvFile {
  char separator = ',';
  std::vector<std::string> columns{};  // in lower case, with `_` for spaces
  std::vector<CsvRecord> records{};    // without blank ones and `#` comments
};

// The header is the first line that has one of `key_columns`, and decides the separator. There are no columns if no
// line has. Throws InputError.
CsvFile read_csv(const std::filesystem::path& file, const std::vector<std::string_view>& key_columns);

// With its line break.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace ascsim::tool
