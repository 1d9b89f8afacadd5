// One line for each case in a log. On a terminal, a counter stands in for the lines of cases that pass.
#pragma once

#include <iosfwd>
#include <map>
#include <set>
#include <span>
#include <string>

#include "driver/report_files.h"

namespace ascsim::tool {

class Progress {
 public:
  Progress(const ReportFiles& files, size_t total);

  // Leaves the findings for finish(), since a search for a patch changes their help.
  void hold_details() { holds_details_ = true; }
  void add(const RunReport& report, const std::string& output);
  void finish(std::span<const RunReport> reports);
  void erase_counter();

 private:
  size_t drop_findings_shown_before(RunReport& report);
  void show_details(RunReport report, const std::string& output);
  void show_counter(const std::string& latest);

  std::ostream& out_;
  TextOptions text_;
  bool on_terminal_;
  size_t total_;
  size_t passed_ = 0;
  size_t failed_ = 0;
  size_t skipped_ = 0;
  std::set<std::string> shown_findings_;
  std::set<std::string> shown_warnings_;
  bool holds_details_ = false;
  std::map<std::string, std::string> held_outputs_;  // by case
};

}  // namespace ascsim::tool
