// A critical path and its idle pipes, as the rows that the text, the page and the CSV files show.
#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// The cells may hold users' text, unescaped.
struct PathTable {
  std::string title;
  std::vector<std::vector<std::string>> rows;  // the first names the columns
  size_t number_columns = 0;                   // at the left
};

// At most `most` rows of their own, and one for the rest.
PathTable steps_table(const PathReport& path, size_t most);
PathTable idle_table(const PathReport& path, size_t most);

// The lines of a table, its columns aligned, without the title.
std::vector<std::string> aligned_lines(const PathTable& table);

void write_steps_csv(std::ostream& out, std::span<const PathReport> paths);
void write_idle_csv(std::ostream& out, std::span<const PathReport> paths);

}  // namespace ascsim::tool
