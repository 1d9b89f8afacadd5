#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "hazard/explanations.h"
#include "report/advice_wording.h"
#include "report/ci_reports.h"
#include "report/distinct_findings.h"
#include "report/sarif_locations.h"
#include "report/witness_wording.h"
#include "report/wording.h"

namespace ascsim::tool {
namespace {

// For the failures that are not findings.
struct FailureRule {
  std::string_view id;
  std::string_view summary;
};
constexpr FailureRule kWrongOutput{"wrong-output", "An output differs from its reference"};
constexpr FailureRule kUnmetExpectation{"unmet-expectation", "A run did not go as its case or baseline requires"};
constexpr FailureRule kProgramExit{"program-exit", "A program ended with a status other than 0"};

template <class List, class Item>
void add_once(List& list, Item&& item) {
  if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(std::forward<Item>(item));
}

// All that one rule has to say of one line.
struct PlaceResult {
  size_t rule = 0;
  CodeLine place{};
  Severity level = Severity::Note;
  uint64_t count = 0;
  std::vector<std::string> paragraphs{};
  std::vector<std::string> cases{};
  Json related = Json::array();
  Json stacks = Json::array();
  Json fixes = Json::array();
  Json properties = Json::object();
};

// Code scanning shows no result that lacks a line.
CodeLine top_of_input(const RunReport& report) {
  if (!report.file.empty()) return {.file = report.file, .line = 1};
  const std::filesystem::path in_folder = std::filesystem::path(report.name) / "case.json";
  std::error_code missing;
  return {.file = std::filesystem::exists(in_folder, missing) ? in_folder.string() : report.name, .line = 1};
}

std::string paragraph_on(const FindingReport& finding) {
  std::vector<std::string> lines{finding.message};
  if (finding.witness) {
    lines.push_back("witness: " + headline_of(*finding.witness));
    for (std::string& detail : details_of(*finding.witness)) lines.push_back(std::move(detail));
  }
  if (!finding.help.empty()) lines.push_back("help: " + finding.help);
  if (finding.fix) {
    lines.push_back("help: " + advice_of(finding));
    for (std::string& line : lines_of_fix(finding)) lines.push_back(std::move(line));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

class SarifLog {
 public:
  SarifLog(std::span<const RunReport> reports, const std::filesystem::path& folder) : locations_(folder) {
    for (const DistinctFinding& distinct : distinct_findings(reports)) {
      if (!distinct.finding.expected) add_finding(distinct);
    }
    for (const RunReport& report : reports) {
      add_failures(report);
      add_notifications(report);
    }
    const auto is_skipped = [](const RunReport& report) { return !report.skipped.empty(); };
    if (!reports.empty() && std::all_of(reports.begin(), reports.end(), is_skipped)) checked_all_ = false;
  }

  Json tree() const {
    const Json driver{{"name", "ascsim"}, {"version", ASCSIM_VERSION}, {"rules", rules_}};
    const Json invocation{{"executionSuccessful", checked_all_}, {"toolExecutionNotifications", notifications_}};
    const Json run{{"tool", {{"driver", driver}}},
                   {"originalUriBaseIds", locations_.base_ids()},
                   {"invocations", Json::array({invocation})},
                   {"results", results()}};
    return {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
            {"version", "2.1.0"},
            {"runs", Json::array({run})}};
  }

 private:
  size_t rule_index(const Json& rule) {
    add_once(rules_, rule);
    return std::find(rules_.begin(), rules_.end(), rule) - rules_.begin();
  }

  size_t rule_index(Code code) {
    const std::string_view id = hazard::name_of(code);
    Json rule{{"id", id},
              {"help", sarif_message(fmt::format("`ascsim explain {}` shows a faulty and a repaired kernel.", id))}};
    if (const hazard::Explanation* explanation = hazard::explanation_of(code)) {
      rule["shortDescription"] = sarif_message(explanation->summary);
      rule["fullDescription"] = sarif_message(explanation->meaning);
    }
    return rule_index(rule);
  }

  PlaceResult& result_at(size_t rule, const CodeLine& place, const RunReport& report) {
    const std::string uri = locations_.artifact_of(place.file)["uri"];
    const auto [entry, is_new] = results_.try_emplace({uri, place.line, rule}, PlaceResult{rule, place});
    if (is_new) {
      entry->second.properties = {{"case", report.name}, {"chip", report.chip}, {"autoSync", report.auto_sync}};
    }
    add_once(entry->second.cases, report.label());
    return entry->second;
  }

  void relate(PlaceResult& result, const CallStack& stack, std::string_view text) const {
    if (stack.empty()) return;
    Json location = locations_.location_of(stack[0]);
    location["message"] = sarif_message(text);
    add_once(result.related, std::move(location));
  }

  void add_access(PlaceResult& result, const AccessReport& access, bool is_culprit) const {
    if (access.stack.empty()) return;
    if (!is_culprit) relate(result, access.stack, action_of(access));
    Json stack{{"message", sarif_message(detail_of(access))}};
    for (const CodeLine& frame : access.stack) stack["frames"].push_back({{"location", locations_.location_of(frame)}});
    add_once(result.stacks, std::move(stack));
  }

  void add_finding(const DistinctFinding& distinct) {
    const FindingReport& finding = distinct.finding;
    const AccessReport& culprit = finding.culprit();
    const CodeLine place = culprit.stack.empty() ? top_of_input(*distinct.cases[0]) : culprit.stack[0];
    PlaceResult& result = result_at(rule_index(finding.code), place, *distinct.cases[0]);
    for (const RunReport* report : distinct.cases) {
      add_once(result.cases, report->name);
      result.level = std::max(result.level, report->fails_on(finding) ? Severity::Error : finding.severity);
    }
    result.count += finding.count;
    add_once(result.paragraphs, paragraph_on(finding));
    add_access(result, finding.first, &culprit == &finding.first);
    if (finding.second) add_access(result, *finding.second, &culprit != &finding.first);
    for (const NoteReport& note : finding.notes) relate(result, note.stack, note.text);
    if (finding.fix && !finding.fix->edits.empty()) {
      Json fix = locations_.fix_of(finding.fix->edits, advice_of(finding));
      fix["properties"] = {{"verified", finding.fix->verified}};
      add_once(result.fixes, std::move(fix));
    }
    if (finding.witness && !result.properties.contains("witness")) {
      result.properties["witness"] = {{"outcome", name_of(finding.witness->outcome)},
                                      {"changedBytes", finding.witness->changed_bytes},
                                      {"replay", finding.witness->replay}};
    }
    if (!finding.advice) return;
    result.properties["cyclesSaved"] = finding.advice->cycles_saved;
    result.properties["replacement"] = finding.advice->replacement;
    if (!finding.advice->edits.empty()) add_once(result.fixes, locations_.fix_of(finding.advice->edits, finding.help));
  }

  void add_failure(const FailureRule& rule, const RunReport& report, std::string_view text) {
    const Json summary = sarif_message(rule.summary);
    const Json described{
        {"id", rule.id}, {"help", summary}, {"shortDescription", summary}, {"fullDescription", summary}};
    PlaceResult& result = result_at(rule_index(described), top_of_input(report), report);
    result.level = Severity::Error;
    ++result.count;
    add_once(result.paragraphs, fmt::format("{}: {}", report.label(), text));
  }

  void add_failures(const RunReport& report) {
    for (const OutputReport& output : report.outputs) {
      if (output.passes()) continue;
      const std::string worst = output.worst.empty() ? "" : "; " + outcome_of(output, output.worst[0]);
      add_failure(kWrongOutput, report, outcome_of(output) + worst);
    }
    for (const std::string& failure : report.failures) add_failure(kUnmetExpectation, report, failure);
    if (report.program_exit != 0) {
      add_failure(kProgramExit, report, fmt::format("program exit status {}", report.program_exit));
    }
  }

  void add_notifications(const RunReport& report) {
    const auto notify = [&](const char* level, const std::string& text) {
      const std::string named = report.name.empty() ? text : fmt::format("{}: {}", report.label(), text);
      add_once(notifications_, Json{{"level", level}, {"message", sarif_message(named)}});
    };
    if (!report.input_error.empty()) notify("error", report.input_error);
    if (report.stop)
      notify("error", fmt::format("stopped ({}): {}", name_of(report.stop->reason), report.stop->message));
    const std::vector<std::string> causes = report.causes_of_no_verdict();
    for (const std::string& cause : causes) notify("error", "not checked: " + cause);
    checked_all_ &= report.input_error.empty() && !report.stop && causes.empty();
    if (!report.skipped.empty()) notify("warning", "skipped: " + report.skipped);
    if (report.call && !report.call->unchecked.empty())
      notify("warning", "values were not checked: " + report.call->unchecked);
    for (const std::string& warning : report.warnings) notify("warning", warning);
    if (!report.advice) return;
    for (const std::string& sentence : sentences_of(*report.advice)) notify("note", sentence);
  }

  Json result_json(const PlaceResult& result, const std::string& fingerprint) const {
    Json json{{"ruleId", rules_[result.rule]["id"]},
              {"ruleIndex", result.rule},
              {"level", hazard::name_of(result.level)},
              {"message", sarif_message(fmt::format("{}", fmt::join(result.paragraphs, "\n\n")))},
              {"locations", Json::array({locations_.location_of(result.place)})},
              {"partialFingerprints", {{"ascsimPlace/v1", fingerprint}}},
              {"occurrenceCount", result.count},
              {"properties", result.properties}};
    json["properties"]["cases"] = result.cases;
    for (size_t i = 0; i < result.related.size(); ++i) {
      json["relatedLocations"].push_back(result.related[i]);
      json["relatedLocations"].back()["id"] = i + 1;
    }
    if (!result.stacks.empty()) json["stacks"] = result.stacks;
    if (!result.fixes.empty()) json["fixes"] = result.fixes;
    return json;
  }

  // A fingerprint has the text of the line and not its number. Lines that read the same are counted from the top.
  Json results() const {
    Json list = Json::array();
    std::map<uint64_t, int> alike;
    for (const auto& [key, result] : results_) {
      std::string code = result.place.text.substr(0, result.place.text.find("//"));
      std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
      const std::string identity = fmt::format("{}\n{}\n{}\n{}", rules_[result.rule]["id"].get<std::string>(),
                                               std::get<std::string>(key), result.place.function, code);
      const uint64_t hash = XXH3_64bits(identity.data(), identity.size());
      list.push_back(result_json(result, fmt::format("{:016x}:{}", hash, ++alike[hash])));
    }
    return list;
  }

  SarifLocations locations_;
  Json rules_ = Json::array();
  std::map<std::tuple<std::string, int, size_t>, PlaceResult> results_;  // by URI, line and rule
  Json notifications_ = Json::array();
  bool checked_all_ = true;
};

}  // namespace

void write_sarif(std::ostream& out, std::span<const RunReport> reports, const std::filesystem::path& folder) {
  out << dump(SarifLog(reports, folder).tree(), 2) << '\n';
}

}  // namespace ascsim::tool
