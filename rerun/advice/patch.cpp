#include "rerun/advice/patch.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "report/advice_wording.h"
#include "rerun/rerun.h"
#include "rerun/runner.h"

namespace ascsim::tool::advisor {
namespace {

TextEdit as_text_edit(const LineEdit& edit, SyncSources& sources) {
  const Outline& outline = *sources.outline_of(edit.file);
  const size_t begin = outline.offset_of(edit.line);
  const size_t last = outline.offset_of(edit.last_line);
  const size_t end = std::min(outline.text().find('\n', last), outline.text().size() - 1) + 1;
  TextEdit bytes{sources.path_of(edit.file), begin, end};
  for (const std::string& line : edit.code) bytes.text.append(line).append(outline.line_end_at(begin));
  return bytes;
}

// Call stacks are left out: the copy's code is laid out anew, and may merge findings otherwise.
auto occurrences_in(const RunReport& report) {
  std::map<std::tuple<Code, Severity, std::optional<hazard::Hazard>>, Tally> counts;
  for (const FindingReport& finding : report.findings) {
    counts[{finding.code, finding.severity, finding.hazard}].count += finding.count;
  }
  return counts;
}

// Empty if the copy is as good as the original.
std::string flaw_of(const RerunResult& copy, const RerunResult& original, const Survey& survey) {
  if (!copy.report.input_error.empty() || copy.report.stop) return summary_of(copy.report);
  const auto known = occurrences_in(original.report);
  for (const auto& [kind, tally] : occurrences_in(copy.report)) {
    if (is_worse(known, kind, tally)) return fmt::format("a new {}", hazard::name_of(std::get<Code>(kind)));
  }
  const bool has_atomics = std::any_of(survey.launches.begin(), survey.launches.end(),
                                       [](const LaunchValues& launch) { return launch.has_atomics; });
  const bool agrees = (has_atomics || copy.values == original.values) && ending_of(copy.report) == survey.ending;
  return agrees ? "" : "other outputs";
}

}  // namespace

AdvicePatch patch_for(std::span<const FindingReport> notes, std::span<const Simulator> cases,
                      std::span<const Survey> surveys, SyncSources& sources, size_t at_once) {
  SourceTexts originals;
  std::vector<TextEdit> edits;
  size_t patched = 0;
  for (const FindingReport& note : notes) {
    patched += note.advice->edits.empty() ? 0 : 1;
    for (const LineEdit& edit : note.advice->edits) {
      edits.push_back(as_text_edit(edit, sources));
      originals.try_emplace(edits.back().file, sources.outline_of(edit.file)->text());
    }
  }
  if (edits.empty()) return {};
  const Revision revision(originals, std::move(edits));
  std::vector<size_t> touched;
  std::vector<Rerun> reruns;
  for (size_t i = 0; i < cases.size(); ++i) {
    const auto is_read = [&](const auto& file) { return cases[i].sources().contains(file.first); };
    if (!surveys[i].finished || std::none_of(originals.begin(), originals.end(), is_read)) continue;
    touched.push_back(i);
    reruns.insert(reruns.end(), {{&cases[i], &revision}, {&cases[i]}});
  }
  const std::vector<RerunResult> results = rerun_all(reruns, at_once);
  int64_t saved = 0;
  for (size_t i = 0; i < touched.size(); ++i) {
    const RerunResult& copy = results[2 * i];
    const RerunResult& original = results[2 * i + 1];
    if (const std::string flaw = flaw_of(copy, original, surveys[touched[i]]); !flaw.empty()) {
      return {"", fmt::format("it is not given as a patch, since a patched copy of {} gave: {}",
                              cases[touched[i]].plan().name, flaw)};
    }
    saved += static_cast<int64_t>(original.cycles()) - static_cast<int64_t>(copy.cycles());
  }
  return {revision.diff(), fmt::format("a patch that follows {} of {} was compiled and rerun; it {}", patched,
                                       counted(notes.size(), "note"), saving_of(saved))};
}

}  // namespace ascsim::tool::advisor
