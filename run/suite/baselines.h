// What earlier runs gave, stored so that only what is new or slower fails. Entries are filed under the case's path
// from the baseline's folder, and its chip.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

using BaselineKey = std::pair<std::string, std::string>;

// The name of a report that stands for all that a command has launched. Its entry is filed under no path.
inline constexpr std::string_view kWholeSuite = "*";

// Recording a run replaces its own entry and keeps all others, so shards can add to one file in turn.
enum class BaselineUse : uint8_t { Compare, Record };

// Constructors throw InputError, and save() throws OutputError.
class FindingBaseline {
 public:
  FindingBaseline(std::filesystem::path file, BaselineUse use);

  void record(const RunReport& report);
  // Removes and counts the findings that are known, and lists known ones that are gone as unused.
  void apply(RunReport& report) const;
  void save() const;

 private:
  std::filesystem::path file_;
  std::map<BaselineKey, std::vector<std::string>> findings_;
};

class CycleBaseline {
 public:
  CycleBaseline(std::filesystem::path file, BaselineUse use);

  void record(const RunReport& report);
  // Fails the report if all its launches together took more than `percent` longer.
  void apply(RunReport& report, double percent) const;
  // Says so if it knows none of these, since no cycles were then checked. Otherwise empty.
  std::string lack_of_entries(std::span<const RunReport> reports) const;
  void save() const;

 private:
  std::filesystem::path file_;
  std::map<BaselineKey, uint64_t> cycles_;
};

// Names a finding by its code and the text of its lines, so that it survives lines that move or are indented anew.
std::string fingerprint_of(const FindingReport& finding);
// The same with the buffer of a race, as a baseline has it.
std::string baseline_entry_of(const FindingReport& finding);

}  // namespace ascsim::tool
