#include "rerun/fix/patch.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "rerun/fix/harm.h"

namespace ascsim::tool {
namespace {

bool has_finding(const RunReport& report, std::initializer_list<Code> codes) {
  return std::any_of(report.findings.begin(), report.findings.end(), [&](const FindingReport& finding) {
    return std::find(codes.begin(), codes.end(), finding.code) != codes.end();
  });
}

class PatchChecker {
 public:
  PatchChecker(Trials& trials, std::span<const Simulator* const> cases, Outlines& sources, size_t jobs)
      : trials_(trials), cases_(cases), sources_(sources), jobs_(jobs) {}

  VerifiedPatch run(Choice syncs) {
    patch_.syncs = std::move(syncs);
    while (!patch_.syncs.empty() && !check_all()) {
      patch_.checked.clear();
      patch_.revision.reset();
    }
    return std::move(patch_);
  }

 private:
  CodeLines flag_code(size_t number, const Qualifiers& qualifiers, std::set<std::string>& names) {
    const PlacedSync& placed = trials_.sync(number);
    const WrittenIds written = written_ids_of(placed.sync, sources_);
    const std::optional<int> id = trials_.free_id(number, written.literals);
    const bool can_fetch =
        !trials_.lacks_pipe(number) && !written.may_be_up && !colliding_.contains(placed.sync.name());
    if (can_fetch || (!id && !trials_.lacks_pipe(number))) {
      return code_with_fetched_id(placed.sync, placed.gap, qualifiers, names);
    }
    return code_of(placed.sync, qualifiers, fmt::format("EVENT_ID{}", id.value_or(0)));
  }

  CodeLines cross_core_code(size_t number, const Qualifiers& qualifiers) const {
    const Sync& half = trials_.sync(number).sync;
    const CodeLines code = code_of(half, qualifiers, std::to_string(trials_.cross_core_id(number, patch_.syncs)));
    return trials_.is_in_shared_code(number) ? only_on(runs_on_cube_core(half), code) : code;
  }

  std::vector<TextEdit> edits() {
    std::vector<Insertion> insertions;
    std::map<const Statement*, std::set<std::string>> names_by_function;
    for (const size_t number : trials_.in_order(patch_.syncs)) {
      const PlacedSync& placed = trials_.sync(number);
      const Qualifiers qualifiers = qualifies_fully_ ? Qualifiers{} : qualifiers_at(placed.gap, sources_);
      CodeLines code = placed.sync.kind == Sync::Kind::Flag
                           ? flag_code(number, qualifiers, names_by_function[&placed.gap.function()])
                       : is_cross_core_flag(placed.sync) ? cross_core_code(number, qualifiers)
                                                         : code_of(placed.sync, qualifiers, placed.object);
      if (!placed.condition.empty()) code = in_braces(fmt::format("if constexpr ({})", placed.condition), code);
      insertions.push_back({placed.gap, std::move(code)});
      patch_.insertions.insert_or_assign(number, insertions.back());
    }
    return edits_for(insertions);
  }

  Choice syncs_in_files_of(size_t of_case) const {
    Choice own = patch_.syncs;
    std::erase_if(own,
                  [&](size_t number) { return !cases_[of_case]->sources().contains(trials_.sync(number).gap.file); });
    return own;
  }

  // Otherwise it has changed the spelling or the choice, for another attempt.
  bool check_all() {
    const Revision& revision = patch_.revision.emplace(sources_.texts(), edits());
    std::vector<size_t> touched;
    std::vector<Rerun> reruns;
    for (size_t i = 0; i < cases_.size(); ++i) {
      if (syncs_in_files_of(i).empty()) continue;
      touched.push_back(i);
      reruns.push_back({cases_[i], &revision});
    }
    std::vector<RerunResult> results = rerun_all(reruns, jobs_);
    for (size_t at = 0; at < touched.size(); ++at) {
      const size_t i = touched[at];
      CheckedCase& checked = patch_.checked[i] = {std::move(results[at])};
      const std::optional<std::string> fault = fault_of(i, checked);
      if (!fault) continue;
      if (!respell(checked.rerun.report)) withdraw(i, *fault);
      return false;
    }
    return true;
  }

  bool respell(const RunReport& failed) {
    if (!failed.input_error.empty()) return !std::exchange(qualifies_fully_, true);
    const size_t known = colliding_.size();
    for (const FindingReport& finding : failed.findings) {
      for (const size_t number : finding.code == Code::FlagMisuse ? patch_.syncs : Choice{}) {
        const std::string event = trials_.sync(number).sync.name();
        if (finding.message.find(event) != std::string::npos) colliding_.insert(event);
      }
    }
    return colliding_.size() > known;
  }

  void withdraw(size_t of_case, const std::string& fault) {
    Choice suspects = trials_.reached(patch_.syncs, of_case);
    if (suspects.empty()) suspects = syncs_in_files_of(of_case);
    const std::string where = cases_.size() > 1 ? " in " + cases_[of_case]->plan().name : "";
    for (size_t i = 0; i < cases_.size(); ++i) {
      if (!trials_.reached(suspects, i).empty())
        patch_.refusals[i] = fmt::format("with the syncs that fix it{}, {}", where, fault);
    }
    for (const size_t number : suspects) patch_.syncs.erase(number);
  }

  std::optional<std::string> fault_of(size_t of_case, CheckedCase& checked) {
    const RunReport& before = trials_.result({}, of_case).report;
    const RunReport& after = checked.rerun.report;
    if (auto harm = harm_done(before, after, NewRaces::Refused)) return harm;
    const auto promised = identities_in(trials_.result(patch_.syncs, of_case).report, Precision::Line);
    const auto found = identities_in(after, Precision::Line);
    if (!std::includes(promised.begin(), promised.end(), found.begin(), found.end())) return "a race remains";
    if (auto fault = judge_output(of_case, checked)) return fault;

    // A schedule shares no code with the checker, so it is a second opinion.
    if (!after.findings.empty() || trials_.survey(of_case).has_atomics) return std::nullopt;
    const RerunResult late = rerun({cases_[of_case], &*patch_.revision, {Schedule::Kind::Late}});
    const bool turns_wrong = has_wrong_result(late.report) && !has_wrong_result(after);
    if (turns_wrong || (late.values != checked.rerun.values && repeats_itself(of_case))) {
      return "the output still depends on the schedule";
    }
    return std::nullopt;
  }

  std::optional<std::string> judge_output(size_t of_case, CheckedCase& checked) {
    const RerunResult& before = trials_.result({}, of_case);
    const RunReport& after = checked.rerun.report;
    const bool is_unchanged = checked.rerun.values == before.values;
    if (has_wrong_result(after)) {
      checked.output = OutputCheck::StillWrong;
      // A case that merely shares a file with the patched kernel keeps its own faults.
      const bool is_excused = !after.findings.empty() || trials_.reached(patch_.syncs, of_case).empty();
      if (!is_excused || !is_unchanged) return "the output is still wrong";
    } else if (!after.outputs.empty()) {
      checked.output = OutputCheck::Expected;
    } else {
      checked.output = is_unchanged ? OutputCheck::Unchanged : OutputCheck::Changed;
      const bool order_matters = trials_.survey(of_case).has_atomics ||
                                 has_finding(before.report, {Code::CoreRace, Code::SimtRace, Code::StaleCache});
      if (!is_unchanged && !order_matters && repeats_itself(of_case)) return "the output changes";
    }
    return std::nullopt;
  }

  // A program may draw new inputs each time.
  bool repeats_itself(size_t of_case) { return rerun({cases_[of_case]}).values == trials_.result({}, of_case).values; }

  Trials& trials_;
  std::span<const Simulator* const> cases_;
  Outlines& sources_;
  size_t jobs_;
  VerifiedPatch patch_;
  std::set<std::string> colliding_;  // events whose fetched id proved to be in use
  bool qualifies_fully_ = false;
};

}  // namespace

VerifiedPatch verify_patch(Choice syncs, Trials& trials, std::span<const Simulator* const> cases, Outlines& sources,
                           size_t jobs) {
  return PatchChecker(trials, cases, sources, jobs).run(std::move(syncs));
}

}  // namespace ascsim::tool
