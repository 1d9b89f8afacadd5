// Gathers the data that page/data.js describes, and puts it into the page.
#include "traces/html_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <sstream>

#include "base/stored_text.h"
#include "base/text.h"
#include "page_template.h"
#include "report/advice_wording.h"
#include "report/distinct_findings.h"
#include "report/json_tree.h"
#include "report/path_tables.h"
#include "report/witness_wording.h"
#include "report/wording.h"

namespace ascsim::tool {
namespace {

using FileLines = std::map<std::string, std::vector<std::string>>;

std::vector<std::string> lines_on_disk(const std::string& file) {
  std::vector<std::string> lines;
  if (std::error_code missing; !std::filesystem::is_regular_file(file, missing)) return lines;
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) lines.push_back(stored_text(line.substr(0, line.find('\r'))));
  return lines;
}

// A file on disk may not be the one that ran, as for a kernel binary. Then only the lines of the frames are known.
Json source_data(std::span<const FindingReport> findings, FileLines files) {
  std::map<std::string, CallStack> missing;
  for (const FindingReport& finding : findings) {
    for (const CodeLine& frame : frames_of(finding)) missing[frame.file].push_back(frame);
    if (!finding.fix) continue;
    for (const LineEdit& edit : finding.fix->edits) missing.try_emplace(edit.file);
  }
  for (const auto& [file, frames] : missing) {
    if (files.contains(file)) continue;
    std::vector<std::string>& lines = files[file] = lines_on_disk(file);
    const auto is_there = [&](const CodeLine& frame) {
      return frame.line > std::ssize(lines) ? frame.text.empty() : lines.at(frame.line - 1).ends_with(frame.text);
    };
    if (std::all_of(frames.begin(), frames.end(), is_there)) continue;
    lines.clear();
    for (const CodeLine& frame : frames) {
      if (frame.text.empty()) continue;
      lines.resize(std::max<size_t>(lines.size(), frame.line));
      lines[frame.line - 1] = frame.text;
    }
  }
  Json data = Json::array();
  for (const auto& [file, lines] : files) data.push_back({{"file", file}, {"lines", lines}});
  return data;
}

// The JSON report, with the sentences that the text report would print.
Json report_data(const RunReport& report) {
  RunReport worded = report;
  for (FindingReport& finding : worded.findings) finding.notes = notes_of(finding);
  Json data = json_of(worded);
  data["name"] = report.label();
  data["setting"] = report.chip.empty() ? "" : setting_of(report);
  data["unchecked"] = report.causes_of_no_verdict();
  if (report.advice) data["advice"]["sentences"] = sentences_of(*report.advice);
  for (size_t i = 0; i < report.findings.size(); ++i) {
    const FindingReport& finding = report.findings[i];
    Json& entry = data["findings"][i];
    entry["first"]["detail"] = detail_of(finding.first);
    if (finding.second) entry["second"]["detail"] = detail_of(*finding.second);
    if (finding.fix) entry["fix"].update({{"advice", advice_of(finding)}, {"lines", lines_of_fix(finding)}});
    if (!finding.witness) continue;
    entry["witness"]["headline"] = headline_of(*finding.witness);
    entry["witness"]["details"] = details_of(*finding.witness);
  }
  for (size_t i = 0; i < report.critical_paths.size(); ++i) {
    constexpr size_t kPathRows = 40;
    data["critical_paths"][i] = {{"kernel", report.critical_paths[i].kernel},
                                 {"steps", steps_table(report.critical_paths[i], kPathRows).rows},
                                 {"idle", idle_table(report.critical_paths[i], kPathRows).rows}};
  }
  for (size_t i = 0; i < report.outputs.size(); ++i) data["outputs"][i]["outcome"] = outcome_of(report.outputs[i]);
  return data;
}

// Null without `--fix`. The bytes serve a file that is not UTF-8, to which the text would not apply.
Json patch_data(std::span<const RunReport> reports) {
  const auto was_asked = [](const RunReport& report) { return report.mending.has_value(); };
  if (std::none_of(reports.begin(), reports.end(), was_asked)) return nullptr;
  std::string patch;
  for (const RunReport& report : reports) {
    if (patch.empty() && report.mending) patch = report.mending->patch;
  }
  std::ostringstream account;
  write_fix_outcome(account, reports);
  return {{"account", account.str()}, {"text", patch}, {"bytes", std::vector<uint8_t>(patch.begin(), patch.end())}};
}

void write_page(std::ostream& out, Json data, std::span<const RunReport> reports, const PageTimeline& timeline) {
  data["patch"] = patch_data(reports);
  std::error_code gone;
  data["folder"] = (std::filesystem::current_path(gone) / "").string();
  const std::string json = fmt::format(R"({{"operations":{},"launches":{},{})", timeline.operations, timeline.launches,
                                       dump(std::move(data), -1).substr(1));

  constexpr std::string_view kSlot = "{\"data\": null}";
  const std::string_view page = kPageTemplate;
  const size_t slot = page.find(kSlot);
  // With no `<` in it, nothing in the data can end its script element.
  out << page.substr(0, slot) << boost::replace_all_copy(json, "<", "\\u003c") << page.substr(slot + kSlot.size());
}

}  // namespace

void write_html(std::ostream& out, const RunReport& report, const PageTimeline& timeline) {
  RunReport shown = report;
  shown.critical_paths = timeline.critical_paths;
  for (size_t i = 0; i < timeline.times.size(); ++i) {
    FindingReport& finding = shown.findings.at(i);
    finding.first.cycles = timeline.times[i].first;
    if (finding.second) finding.second->cycles = timeline.times[i].second;
  }
  write_page(out, {{"report", report_data(shown)}, {"sources", source_data(shown.findings, timeline.sources)}},
             {&report, 1}, timeline);
}

void write_html(std::ostream& out, const SuiteReport& suite) {
  const std::span<const RunReport> reports = suite.cases;
  const std::vector<DistinctFinding> distinct = ranked(distinct_findings(reports));
  RunReport whole{.name = counted(reports.size(), "case")};
  for (const DistinctFinding& one : distinct) whole.findings.push_back(one.finding);
  Json data{{"report", report_data(whole)}, {"sources", source_data(whole.findings, {})}, {"cases", Json::array()}};
  data["report"]["verdict"] = name_of(verdict_of(reports));
  data["extents"] = json_of(suite.extents);
  // JavaScript's numbers cannot hold every key.
  for (Json& extent : data["extents"]) {
    for (Json& key : extent["keys"]) key["key"] = key["key"].dump();
  }
  data["report"]["unchecked"] = Json::array();
  data["report"]["summary"] = counted(distinct.size(), "distinct finding");
  for (size_t i = 0; i < distinct.size(); ++i) {
    for (const RunReport* report : distinct[i].cases) data["report"]["findings"][i]["cases"].push_back(report->label());
  }
  for (RunReport report : reports) {
    const Json outcome{{"verdict", report.skipped.empty() ? name_of(report.verdict()) : "skipped"},
                       {"summary", summary_of(report)}};
    report.findings.clear();
    report.mending.reset();
    data["cases"].push_back(report_data(report));
    data["cases"].back().update(outcome);
  }
  write_page(out, std::move(data), reports, {});
}

}  // namespace ascsim::tool
