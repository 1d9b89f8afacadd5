#include "library/exec_summary.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/stop_signals.h"
#include "base/text.h"
#include "compile/compiler.h"
#include "library/exec_record.h"
#include "library/report_tally.h"
#include "operators/explore/covered_lines.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// What the launches from one source have reached.
struct SourceTally {
  std::map<uint64_t, uint64_t> launches_by_key{};
  Reach reach{};
  std::map<std::vector<std::string>, CompileOptions> builds_with_keys{};  // by their macros

  void add(const ExecRecord& record) {
    ++launches_by_key[record.tiling_key];
    merge_reach(record.reach, reach);
    if (record.build.empty()) return;
    const Manifest build = decode_manifest(record.build);
    for (const auto& file : build.files) reach.try_emplace(file.first);
    // A build for one key shows no other.
    CompileOptions options = build.options;
    std::erase_if(options.defines, [](const std::string& macro) { return macro.starts_with("TILING_KEY_VAR="); });
    if (record.has_keys) builds_with_keys.try_emplace(options.defines, options);
  }

  Extent extent(const fs::path& source, const std::string& chip) const {
    constexpr size_t kMostKeys = 10'000;
    Extent result{.name = with_relative_paths(source.string()), .chip = chip};
    std::map<uint64_t, KeyExtent> keys;
    for (const auto& [key, launches] : launches_by_key) {
      keys[key] = {.key = key, .cases = launches};
      result.cases += launches;
    }
    for (const auto& [defines, options] : builds_with_keys) {
      try {
        for (const KernelKey& key : list_keys(source, options, kMostKeys)) {
          keys.try_emplace(key.key, KeyExtent{key.key}).first->second.arguments = key.arguments;
        }
      } catch (const std::runtime_error& error) {
        spdlog::warn("the tiling keys of {} that did not run are not listed: {}", result.name, error.what());
      }
    }
    for (const auto& entry : keys) result.keys.push_back(entry.second);
    for (const auto& file : reach) result.lines_reached += file.second.size();
    add_covered_lines(reach, source.parent_path(), result);
    return result;
  }
};

class ChipTally {
 public:
  void add(ExecRecord record) {
    if (!record.source.empty()) sources_[record.source].add(record);
    for (UnusedSuppression& unused : record.report.unused_suppressions) unused_.try_emplace(text_of(unused), unused);
    const std::string label = record.report.name;
    for (const size_t finding : tally_.add(std::move(record.report), record.launch)) {
      labels_.resize(std::max(labels_.size(), finding + 1));
      auto& [first, all] = labels_[finding];
      if (all.insert(label).second && first.size() < kMostLabelsNamed) first.push_back(label);
    }
  }

  RunReport report(const std::set<std::string>& used_suppressions) const {
    RunReport report = tally_.report();
    for (size_t i = 0; i < labels_.size(); ++i) {
      const size_t others = labels_[i].all.size() - labels_[i].first.size();
      report.findings[i].notes.push_back({fmt::format("met by `{}`{}", fmt::join(labels_[i].first, "`, `"),
                                                      others > 0 ? " and " + counted(others, "other") : "")});
    }
    for (const auto& [text, unused] : unused_) {
      if (!used_suppressions.contains(text)) report.unused_suppressions.push_back(unused);
    }
    return report;
  }

  const std::map<std::string, SourceTally>& sources() const { return sources_; }

 private:
  static constexpr size_t kMostLabelsNamed = 3;

  struct Labels {
    std::vector<std::string> first;
    std::set<std::string> all;
  };

  ReportTally tally_;
  std::vector<Labels> labels_;  // for each finding
  std::map<std::string, UnusedSuppression> unused_;
  std::map<std::string, SourceTally> sources_;
};

void excuse_stop(RunReport& part) {
  part.stop.reset();
  part.unchecked.clear();
  std::erase_if(part.launches, [](const LaunchReport& launch) { return !launch.completed; });
}

}  // namespace

ExecSummary summarise_exec(const ProcessSettings& settings, const std::string& name, int status, Gate& gate) {
  const ReportChannel::News news = ReportChannel(log_in(settings.exec_folder)).collect(0);
  std::vector<ExecRecord> records;
  std::map<std::string, std::string> skipped;
  std::map<std::string, std::vector<size_t>> records_by_label;
  std::set<std::string> used_suppressions;
  for (const std::string& bytes : news.reports) {
    ExecRecord record = decode_record(bytes);
    used_suppressions.insert(record.used_suppressions.begin(), record.used_suppressions.end());
    if (record.was_expected) {
      for (const size_t index : std::exchange(records_by_label[record.report.name], {})) {
        records[index].report.findings.clear();
        excuse_stop(records[index].report);
      }
    } else if (record.report.skipped.empty()) {
      records_by_label[record.report.name].push_back(records.size());
      records.push_back(std::move(record));
    } else {
      skipped[record.report.name] = record.report.skipped;
    }
  }
  std::map<std::string, ChipTally> chips;
  for (ExecRecord& record : records) {
    RunReport& part = record.report;
    // A test that was skipped for what is not modelled owes no verdict. Its findings still count.
    if (skipped.contains(part.name) && (part.stop || !part.unchecked.empty())) excuse_stop(part);
    const std::string chip = part.chip_or_part();
    chips[chip].add(std::move(record));
  }
  if (chips.empty()) chips.try_emplace("");
  // A process may have used a device, and left all launches to others.
  const auto is_idle = [](const RunReport& report) {
    return report.launches.empty() && report.findings.empty() && verdict_of_part(report) == Verdict::Passed;
  };

  ExecSummary summary;
  for (const auto& [chip, tally] : chips) {
    RunReport report = tally.report(used_suppressions);
    const bool is_last = chip == chips.rbegin()->first;
    if (is_idle(report) && (!is_last || !summary.reports.empty())) continue;
    summary.reports.push_back(std::move(report));
    for (const auto& [source, reached] : tally.sources()) summary.extents.push_back(reached.extent(source, chip));
  }
  RunReport& first = summary.reports.front();
  if (was_interrupted()) first.stop = {Stop::Reason::Interrupted, "the command was interrupted"};
  if (!first.stop) first.unchecked.insert(first.unchecked.end(), news.unchecked.begin(), news.unchecked.end());
  for (RunReport& report : summary.reports) {
    report.name = kWholeSuite;
    report.werror = settings.werror;
    gate.judge(report);
    report.name = name;
    report.has_other_chips = summary.reports.size() > 1;
  }
  // Otherwise the status may only tell of a launch that was stopped, or of the findings themselves.
  const auto is_explained = [](const RunReport& report) { return verdict_of_part(report) != Verdict::Passed; };
  if (std::none_of(summary.reports.begin(), summary.reports.end(), is_explained)) first.program_exit = status;
  for (const auto& [test, reason] : skipped) summary.reports.push_back({.name = test, .skipped = reason});
  return summary;
}

}  // namespace ascsim::tool
