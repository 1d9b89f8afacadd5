#include <fmt/format.h>

#include <cctype>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>

#include "hazard/explanations.h"
#include "traces/advice_wording.h"
#include "traces/ci_reports.h"
#include "traces/json_tree.h"
#include "traces/text.h"
#include "traces/witness_wording.h"
#include "traces/wording.h"

namespace ascsim::traces {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRootId = "SRCROOT";

std::string percent_encoded(std::string_view path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool is_plain =
        c < 0x80 && (std::isalnum(c) != 0 || c == '/' || c == '-' || c == '.' || c == '_' || c == '~');
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

// In a SARIF message, square brackets mark links and braces mark placeholders.
Json message_of(std::string_view text) {
  std::string escaped;
  const bool looks_like_link = text.find("](") != std::string_view::npos;
  for (const char c : as_utf8(text)) {
    if (looks_like_link && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  return {{"text", escaped}};
}

class SarifLog {
 public:
  explicit SarifLog(const fs::path& root) : root_((root / "").lexically_normal()) {}

  void add(const RunReport& report) {
    for (const FindingReport& finding : report.findings) add_result(report, finding);
    // What has no place in the source is told of the invocation.
    for (const OutputReport& output : report.outputs) {
      if (!output.passes()) notify(report, outcome_of(output));
    }
    for (const std::string& failure : report.failures) notify(report, failure);
    if (report.program_exit != 0) notify(report, fmt::format("program exit status {}", report.program_exit));
    if (report.stop) notify(report, report.stop->message);
    if (!report.input_error.empty()) notify(report, report.input_error);
    if (report.advice) {
      for (const std::string& sentence : sentences_of(*report.advice)) notify(report, sentence, "note");
    }
    ran_to_end_ &= !report.stop && report.input_error.empty();
  }

  Json tree() const {
    const Json driver{{"name", "ascsim"}, {"version", ASCSIM_VERSION}, {"rules", rules_}};
    const Json invocation{{"executionSuccessful", ran_to_end_}, {"toolExecutionNotifications", notifications_}};
    const Json run{{"tool", {{"driver", driver}}},
                   {"originalUriBaseIds", {{kRootId, {{"uri", "file://" + percent_encoded(root_.string())}}}}},
                   {"invocations", Json::array({invocation})},
                   {"results", results_}};
    return {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
            {"version", "2.1.0"},
            {"runs", Json::array({run})}};
  }

 private:
  Json artifact_of(const std::string& file) const {
    const fs::path path = (root_ / file).lexically_normal();
    if (!path.string().starts_with(root_.string())) return {{"uri", "file://" + percent_encoded(path.string())}};
    return {{"uri", percent_encoded(path.lexically_relative(root_).string())}, {"uriBaseId", kRootId}};
  }

  // No columns: ours count in preprocessed text.
  Json location_of(const CodeLine& frame) const {
    Json region{{"startLine", frame.line}};
    if (!frame.text.empty()) region["snippet"] = {{"text", frame.text}};
    Json location{{"physicalLocation", {{"artifactLocation", artifact_of(frame.file)}, {"region", region}}}};
    if (!frame.function.empty()) {
      location["logicalLocations"].push_back({{"fullyQualifiedName", frame.function}, {"kind", "function"}});
    }
    return location;
  }

  size_t rule_index(Code code) {
    const std::string_view id = hazard::name_of(code);
    for (size_t index = 0; index < rules_.size(); ++index) {
      if (rules_[index]["id"] == id) return index;
    }
    Json rule{{"id", id},
              {"help", message_of(fmt::format("`ascsim explain {}` shows a faulty and a repaired kernel.", id))}};
    if (const hazard::Explanation* explanation = hazard::explanation_of(code)) {
      rule["shortDescription"] = message_of(explanation->summary);
      rule["fullDescription"] = message_of(explanation->meaning);
    }
    rules_.push_back(std::move(rule));
    return rules_.size() - 1;
  }

  void relate(Json& result, const CallStack& stack, std::string_view text) const {
    if (stack.empty()) return;
    Json location = location_of(stack[0]);
    location["id"] = result["relatedLocations"].size() + 1;
    location["message"] = message_of(text);
    result["relatedLocations"].push_back(std::move(location));
  }

  void add_party(Json& result, const PartyReport& party, bool is_culprit) const {
    if (party.stack.empty()) return;
    if (is_culprit) {
      result["locations"].push_back(location_of(party.stack[0]));
    } else {
      relate(result, party.stack, action_of(party));
    }
    Json stack{{"message", message_of(detail_of(party))}};
    for (const CodeLine& frame : party.stack) stack["frames"].push_back({{"location", location_of(frame)}});
    result["stacks"].push_back(std::move(stack));
  }

  Json fix_of(const FindingReport& finding) const {
    const FixReport& fix = *finding.fix;
    std::string code;
    for (const std::string& line : fix.code) code.append(line).push_back('\n');
    const Json empty_region{{"startLine", fix.line}, {"startColumn", 1}, {"endLine", fix.line}, {"endColumn", 1}};
    const Json insertion{{"deletedRegion", empty_region}, {"insertedContent", {{"text", code}}}};
    const Json change{{"artifactLocation", artifact_of(fix.file)}, {"replacements", Json::array({insertion})}};
    return {{"description", message_of(advice_of(finding))}, {"artifactChanges", Json::array({change})}};
  }

  void add_advice(Json& result, const FindingReport& note) const {
    const AdviceReport& advice = *note.advice;
    result["properties"]["cyclesSaved"] = advice.cycles_saved;
    result["properties"]["replacement"] = advice.replacement;
    std::map<std::string, Json> replacements;
    for (const LineEdit& edit : advice.edits) {
      std::string code;
      for (const std::string& line : edit.code) code.append(line).push_back('\n');
      const Json lines{{"startLine", edit.line}, {"startColumn", 1}, {"endLine", edit.last_line + 1}, {"endColumn", 1}};
      replacements[edit.file].push_back({{"deletedRegion", lines}, {"insertedContent", {{"text", code}}}});
    }
    if (replacements.empty()) return;
    Json fix{{"description", message_of(note.help)}};
    for (const auto& [file, list] : replacements) {
      fix["artifactChanges"].push_back({{"artifactLocation", artifact_of(file)}, {"replacements", list}});
    }
    result["fixes"].push_back(std::move(fix));
  }

  void add_result(const RunReport& report, const FindingReport& finding) {
    Json result{{"ruleId", hazard::name_of(finding.code)},
                {"ruleIndex", rule_index(finding.code)},
                {"level", report.fails_on(finding) ? "error" : hazard::name_of(finding.severity)},
                {"message", message_of(finding.message)},
                {"occurrenceCount", finding.count}};
    add_party(result, finding.first, &finding.culprit() == &finding.first);
    if (finding.second) add_party(result, *finding.second, &finding.culprit() != &finding.first);
    for (const NoteReport& note : finding.notes) relate(result, note.stack, note.text);
    if (finding.fix && finding.fix->exact && !finding.fix->file.empty()) result["fixes"].push_back(fix_of(finding));
    if (finding.expected) {
      result["suppressions"].push_back({{"kind", "external"}, {"justification", "the case expects this finding"}});
    }
    result["properties"] = {{"case", report.name}, {"chip", report.chip}, {"autoSync", report.auto_sync}};
    if (finding.witness) {
      result["message"] = message_of(fmt::format("{}\nwitness: {}\n{}", finding.message, headline_of(*finding.witness),
                                                 fmt::join(details_of(*finding.witness), "\n")));
      result["properties"]["witness"] = {{"outcome", name_of(finding.witness->outcome)},
                                         {"changedBytes", finding.witness->changed_bytes},
                                         {"replay", finding.witness->replay}};
    }
    if (finding.advice) add_advice(result, finding);
    results_.push_back(std::move(result));
  }

  void notify(const RunReport& report, const std::string& text, const char* level = "error") {
    notifications_.push_back({{"level", level}, {"message", message_of(fmt::format("{}: {}", report.name, text))}});
  }

  fs::path root_;  // ends in a slash
  Json rules_ = Json::array();
  Json results_ = Json::array();
  Json notifications_ = Json::array();
  bool ran_to_end_ = true;
};

}  // namespace

void write_sarif(std::ostream& out, std::span<const RunReport> reports, const fs::path& root) {
  SarifLog log(root);
  for (const RunReport& report : reports) log.add(report);
  out << dump(log.tree(), 2) << '\n';
}

}  // namespace ascsim::traces
