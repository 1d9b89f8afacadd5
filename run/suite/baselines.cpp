#include "run/suite/baselines.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <nlohmann/json.hpp>

#include "base/output_file.h"
#include "base/stored_text.h"
#include "base/text.h"
#include "run/cases/json_node.h"
#include "run/suite/suppressions.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kBaselineFormat = 1;

BaselineKey key_of(const RunReport& report, const fs::path& file) {
  if (report.name == kWholeSuite) return {report.name, report.chip_or_part()};
  const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  return {stored_text(fs::absolute(report.name).lexically_normal().lexically_proximate(folder).string()),
          report.chip_or_part()};
}

// A part that has no entry of its own goes by its family's.
template <class Value>
auto find_entry(const std::map<BaselineKey, Value>& entries, const RunReport& report, const fs::path& file) {
  const BaselineKey key = key_of(report, file);
  const auto own = entries.find(key);
  return own != entries.end() ? own : entries.find({key.first, report.chip});
}

// Each entry's `field`.
std::vector<std::pair<BaselineKey, JsonNode>> read_entries(const fs::path& file, BaselineUse use,
                                                           const std::string& field) {
  std::vector<std::pair<BaselineKey, JsonNode>> entries;
  if (use == BaselineUse::Record && !fs::exists(file)) return entries;
  const JsonNode root = JsonNode::read(file);
  root.require_format(kBaselineFormat);
  root.allow_keys({"format", "baseline", "cases"});
  const JsonNode kind = root.at("baseline");
  if (kind.text() != field) kind.refuse(fmt::format("expected a baseline of {}, not of {}", field, kind.text()));
  for (const JsonNode& entry : root.at("cases").list()) {
    entry.allow_keys({"case", "chip", field});
    entries.emplace_back(BaselineKey(entry.at("case").text(), entry.at("chip").text()), entry.at(field));
  }
  return entries;
}

template <class Value>
void write_entries(const fs::path& file, const std::string& field, const std::map<BaselineKey, Value>& entries) {
  nlohmann::json cases = nlohmann::json::array();
  for (const auto& [key, value] : entries) cases.push_back({{"case", key.first}, {"chip", key.second}, {field, value}});
  OutputFile out(file);
  out.write(nlohmann::json{{"format", kBaselineFormat}, {"baseline", field}, {"cases", cases}}.dump(2) + "\n");
  out.commit();
}

bool ran_to_end(const RunReport& report) {
  return report.input_error.empty() && !report.stop && !report.launches.empty() &&
         std::all_of(report.launches.begin(), report.launches.end(),
                     [](const LaunchReport& launch) { return launch.completed; });
}

uint64_t total_cycles(const RunReport& report) {
  uint64_t cycles = 0;
  for (const LaunchReport& launch : report.launches) cycles += launch.cycles;
  return cycles;
}

bool can_be_known(const FindingReport& finding) { return !finding.expected && !ends_run(finding.code); }

std::string frames_text(std::span<const CodeLine> frames) {
  std::string text;
  for (const CodeLine& frame : frames) {
    std::string code = frame.text.substr(0, frame.text.find("//"));
    std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
    text += fmt::format(" @ {} `{}`", stored_text(fs::path(frame.file).filename().string()), code);
  }
  return text;
}

std::string access_text(const AccessReport& access) {
  return fmt::format("{} {}{}", name_of(access.pipe), access.api, frames_text(access.stack));
}

}  // namespace

// A race's entry names its buffer, so that it excuses no race on another. Buffers that one helper declares share a
// name, and differ in its callers.
std::string baseline_entry_of(const FindingReport& finding) {
  const std::string buffer = raced_buffer(finding);
  if (buffer.empty()) return fingerprint_of(finding);
  const CallStack declared = declaration_of_raced_buffer(finding);
  const std::string callers = declared.empty() ? "" : frames_text(std::span(declared).subspan(1));
  return fmt::format("{} on `{}`{}", fingerprint_of(finding), stored_text(buffer), callers);
}

std::string fingerprint_of(const FindingReport& finding) {
  std::string text = fmt::format("{} {}", hazard::name_of(finding.severity), hazard::name_of(finding.code));
  if (finding.hazard) text += fmt::format(" {}", hazard::name_of(*finding.hazard));
  text += ": " + access_text(finding.first);
  if (finding.second) text += " / " + access_text(*finding.second);
  return text;
}

FindingBaseline::FindingBaseline(fs::path file, BaselineUse use) : file_(std::move(file)) {
  for (const auto& [key, findings] : read_entries(file_, use, "findings")) {
    findings_.try_emplace(key);
    for (const JsonNode& finding : findings.list()) findings_[key].push_back(finding.text());
  }
}

void FindingBaseline::record(const RunReport& report) {
  if (!ran_to_end(report) && report.name != kWholeSuite) return;
  const BaselineKey key = key_of(report, file_);
  std::vector<std::string> known;
  for (const FindingReport& finding : report.findings) {
    if (can_be_known(finding)) known.push_back(baseline_entry_of(finding));
  }
  std::sort(known.begin(), known.end());
  // A suite that was cut short may not have come to all that is known of it.
  if (const auto old = findings_.find(key); old != findings_.end() && !ran_to_end(report)) {
    std::sort(old->second.begin(), old->second.end());
    const std::vector<std::string> found = std::exchange(known, {});
    std::set_union(found.begin(), found.end(), old->second.begin(), old->second.end(), std::back_inserter(known));
  }
  findings_.erase(key);
  if (!known.empty() || findings_.contains({key.first, report.chip})) findings_[key] = std::move(known);
}

void FindingBaseline::apply(RunReport& report) const {
  const auto entry = find_entry(findings_, report, file_);
  if (entry == findings_.end()) return;
  // Each entry excuses one finding, so a pasted copy of a known race is new.
  std::vector<std::string> left = entry->second;
  // An entry that names no buffer excuses a race on any one.
  for (const auto text_of : {&baseline_entry_of, &fingerprint_of}) {
    const size_t excused = std::erase_if(report.findings, [&](const FindingReport& finding) {
      const auto known = std::find(left.begin(), left.end(), text_of(finding));
      if (known == left.end() || !can_be_known(finding)) return false;
      left.erase(known);
      return true;
    });
    report.suppressed += excused;
    report.baselined += excused;
  }
  if (!ran_to_end(report)) return;
  for (const std::string& gone : left) {
    report.unused_suppressions.push_back({file_.string(), 0, fmt::format("{}: {}", entry->first.first, gone)});
  }
}

void FindingBaseline::save() const { write_entries(file_, "findings", findings_); }

CycleBaseline::CycleBaseline(fs::path file, BaselineUse use) : file_(std::move(file)) {
  for (const auto& [key, cycles] : read_entries(file_, use, "cycles")) cycles_[key] = cycles.whole(0, UINT64_MAX);
}

void CycleBaseline::record(const RunReport& report) {
  if (ran_to_end(report)) cycles_[key_of(report, file_)] = total_cycles(report);
}

void CycleBaseline::apply(RunReport& report, double percent) const {
  if (!ran_to_end(report)) return;
  const auto entry = find_entry(cycles_, report, file_);
  if (entry == cycles_.end()) {
    spdlog::warn("{} has no cycles for {} on {}", file_.string(), report.name, report.chip_or_part());
    return;
  }
  const uint64_t now = total_cycles(report);
  const auto before = static_cast<double>(entry->second);
  const double excess = (static_cast<double>(now) - before) * 100;
  if (excess <= percent * before) return;
  report.failures.push_back(fmt::format("it took {} cycles, {:.1f}% more than the baseline's {}; the tolerance is {}%",
                                        with_separators(now), excess / before, with_separators(entry->second),
                                        percent));
}

std::string CycleBaseline::lack_of_entries(std::span<const RunReport> reports) const {
  const auto has_entry = [&](const RunReport& report) { return find_entry(cycles_, report, file_) != cycles_.end(); };
  if (std::none_of(reports.begin(), reports.end(), ran_to_end)) return {};
  if (std::any_of(reports.begin(), reports.end(), has_entry)) return {};
  return fmt::format("{} has the cycles of no case that ran; record them with --update-baselines", file_.string());
}

void CycleBaseline::save() const { write_entries(file_, "cycles", cycles_); }

}  // namespace ascsim::tool
