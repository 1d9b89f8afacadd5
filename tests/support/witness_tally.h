// Counts what witnesses show, for the figures of docs/evidence.md.
#pragma once

#include <iostream>
#include <map>
#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {

class WitnessTally {
 public:
  struct Shown {
    bool a_race = false;
    bool harm = false;
  };

  // A run with --witness.
  Shown add_races(const std::string& name, const CommandResult& result) {
    Shown shown;
    for (const nlohmann::json& finding : result.report.at("findings")) {
      if (!finding.contains("witness")) continue;
      const nlohmann::json& witness = finding["witness"];
      const std::string kind = finding.value("code", "") + ' ' + finding.value("severity", "");
      const std::string outcome = witness.value("outcome", "");
      ++outcomes_[kind][outcome];
      shown = {true, shown.harm || outcome == "changes" || outcome == "faults" || outcome == "hangs"};
      if (witness.value("alone", false)) ++outcomes_[kind]["(alone)"];
      if (outcome != "changes") {
        std::cout << "  " << outcome << ": " << kind << " in " << name << ' ' << witness.value("detail", "") << '\n';
      }
    }
    return shown;
  }

  // A run with --schedule each and --verbose.
  void add_clean(const CommandResult& result) {
    constexpr std::string_view kCount = "reran the launch under ";
    ++clean_runs_;
    const size_t at = result.err.find(kCount);
    if (at != std::string::npos) schedules_ += std::stoul(result.err.substr(at + kCount.size()));
  }

  void print() const {
    for (const auto& [kind, counts] : outcomes_) {
      std::cout << "witnesses of " << kind;
      for (const auto& [outcome, count] : counts) std::cout << ", " << outcome << ' ' << count;
      std::cout << '\n';
    }
    std::cout << "clean runs " << clean_runs_ << ", schedules " << schedules_ << '\n';
  }

 private:
  std::map<std::string, std::map<std::string, int>> outcomes_;
  int clean_runs_ = 0;
  size_t schedules_ = 0;
};

}  // namespace ascsim::test
