// Reads advice out of a report, and follows it as a user would.
#pragma once

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/command_line.h"

namespace ascsim::test {

// The reports of a run, or of a suite.
inline nlohmann::json cases_of(const CommandResult& result) {
  return result.report.contains("cases") ? result.report["cases"] : nlohmann::json::array({result.report});
}

inline std::vector<nlohmann::json> advice_notes(const CommandResult& result) {
  std::vector<nlohmann::json> notes;
  for (const nlohmann::json& report : cases_of(result)) {
    for (const nlohmann::json& finding : report.at("findings")) {
      if (finding["code"] == "redundant-sync") notes.push_back(finding);
    }
  }
  return notes;
}

// In ascending order.
inline std::vector<int> advised_lines(const CommandResult& result) {
  std::vector<int> lines;
  for (const nlohmann::json& note : advice_notes(result)) lines.push_back(note["first"]["line"]);
  std::sort(lines.begin(), lines.end());
  return lines;
}

inline int64_t total_cycles(const CommandResult& result) {
  int64_t cycles = 0;
  for (const nlohmann::json& report : cases_of(result)) {
    for (const nlohmann::json& launch : report.at("launches")) cycles += launch["cycles"].get<int64_t>();
  }
  return cycles;
}

inline void follow_advice(const ScratchFolder& folder, const std::vector<nlohmann::json>& notes) {
  std::vector<nlohmann::json> edits;
  for (const nlohmann::json& note : notes) {
    edits.insert(edits.end(), note["advice"]["edits"].begin(), note["advice"]["edits"].end());
  }
  std::sort(edits.begin(), edits.end(), [](const auto& a, const auto& b) { return a["line"] > b["line"]; });
  for (const nlohmann::json& edit : edits) {
    std::istringstream lines(folder.read(edit["file"]));
    std::string text;
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (number < edit["line"] || number > edit["last_line"]) text += line + '\n';
      if (number != edit["line"]) continue;
      for (const std::string code : edit["code"]) text += code + '\n';
    }
    folder.write(edit["file"], text);
  }
}

}  // namespace ascsim::test
