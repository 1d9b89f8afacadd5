#include "rerun/advice/note.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/advice_wording.h"
#include "report/resolve.h"

namespace ascsim::tool::advisor {
namespace {

using CallKind = SyncCall::Kind;

std::string name_of_sync(const SurveyedSync& sync) {
  const SyncCall& call = sync.facts.call;
  switch (call.kind) {
    case CallKind::Set:
    case CallKind::Wait:
    case CallKind::Barrier: return sync_name(SyncEdge{call.from, call.to});
    case CallKind::BarrierAll: return "PipeBarrier<PIPE_ALL>";
    case CallKind::Lock:
    case CallKind::Unlock: return fmt::format("Mutex<PIPE_{}>", name_of(call.from));
    case CallKind::AllCores: return "SyncAll";
    case CallKind::CrossCoreSet:
    case CallKind::CrossCoreWait: return "CrossCoreSetFlag";
    case CallKind::Registers: return "LocalMemBar";
    case CallKind::Threads: break;
  }
  return "asc_syncthreads";
}

std::string noun_for(const SurveyedSync& sync) {
  const SyncCall& call = sync.facts.call;
  if (call.kind == CallKind::Set || call.kind == CallKind::Wait) return name_of_sync(sync) + " flag";
  if (call.kind == CallKind::Lock || call.kind == CallKind::Unlock)
    return fmt::format("mutex on {}", name_of(call.from));
  if (call.kind == CallKind::CrossCoreSet || call.kind == CallKind::CrossCoreWait) return "cross-core flag";
  return name_of_sync(sync);
}

// "a", "a and b", "a, b and c".
std::string listed(std::vector<std::string> items) {
  std::string last = std::move(items.back());
  items.pop_back();
  return items.empty() ? last : fmt::format("{} and {}", fmt::join(items, ", "), last);
}

void add_once(std::vector<std::string>& items, std::string item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(std::move(item));
}

bool is_same_line(const CodeLine& a, const CodeLine& b) { return a.line == b.line && a.file == b.file; }

// In the order in which they first ran.
std::vector<LineCalls> lines_to_change(const Candidate& candidate) {
  std::vector<LineCalls> lines;
  for (const SyncUse& use : candidate.uses) {
    auto line = std::find_if(lines.begin(), lines.end(),
                             [&](const LineCalls& known) { return is_same_line(known.place, use.place()); });
    if (line == lines.end()) line = lines.insert(line, {use.place()});
    line->callees.insert(use.depth == 0 ? use.sync->api : bare_function_name(use.sync->stack[use.depth - 1].function));
    line->columns.insert(use.place().column);
  }
  return lines;
}

std::string callers_of(const Candidate& part) {
  std::vector<std::string> callers;
  for (const SyncUse& use : part.uses) {
    const CodeLine& caller = use.sync->stack[use.depth + 1];
    add_once(callers, caller.file == use.place().file ? fmt::format("line {}", caller.line)
                                                      : fmt::format("{}:{}", caller.file, caller.line));
  }
  return listed(callers);
}

std::string message_for(const Candidate& candidate, const AdviceReport& advice) {
  std::vector<std::string> nouns;
  for (const SyncUse& use : candidate.uses) add_once(nouns, noun_for(*use.sync));
  std::string claim = fmt::format("this {} {} not needed", listed(nouns), nouns.size() == 1 ? "is" : "are");
  if (!advice.replacement.empty())
    claim = fmt::format("{} would do for this {}", listed(advice.replacement), listed(nouns));
  if (candidate.part_of) {
    claim += fmt::format(" when {} is called from {}", candidate.uses[0].place().function, callers_of(candidate));
  }
  const std::string cases = advice.cases > 1 ? fmt::format(" over {} cases", advice.cases) : "";
  return fmt::format("on the paths that ran, {}; that {}{}", claim, saving_of(advice.cycles_saved), cases);
}

std::string help_for(const Candidate& candidate, const std::vector<LineCalls>& lines, const AdviceReport& advice,
                     std::span<const SyncCall> replacement) {
  if (candidate.part_of) return "other callers need it: move it out to them, or let a parameter skip it";
  const std::string_view where = lines.size() == 1 ? "this line" : "all of these lines";
  if (advice.edits.empty() && replacement.empty()) return fmt::format("take the sync out of {}", where);
  if (advice.edits.empty()) {
    return fmt::format("replace the sync with `{}`", fmt::join(statements_for(replacement, true), " "));
  }
  const auto deletes = [](const LineEdit& edit) { return edit.code.empty(); };
  if (std::all_of(advice.edits.begin(), advice.edits.end(), deletes)) return fmt::format("delete {}", where);
  return fmt::format("replace {}", where);
}

AccessReport access_for(const Candidate& candidate) {
  const SyncUse& use = candidate.uses.front();
  const SurveyedSync::Facts& facts = use.sync->facts;
  const bool in_function = facts.call.kind == CallKind::Registers || facts.call.kind == CallKind::Threads;
  const auto place = use.sync->stack.begin() + static_cast<ptrdiff_t>(use.depth);
  AccessReport access{.core = facts.core,
                      .block = facts.block,
                      .pipe = in_function ? Pipe::V : facts.call.from,
                      .api = use.sync->api,
                      .role = "syncs here",
                      .stack = {place, place + (candidate.part_of ? 2 : 1)}};
  name_core(access, facts.placement);
  return access;
}

}  // namespace

FindingReport note_on(const Candidate& candidate, EdgeSet edges, int64_t saved, const UsedIds& used_ids,
                      SyncSources& sources) {
  const SyncUse& first = candidate.uses.front();
  FindingReport note{.code = Code::RedundantSync,
                     .severity = Severity::Note,
                     .count = 0,
                     .launch = first.sync->facts.launch,
                     .first = access_for(candidate)};
  std::set<size_t> cases;
  for (const SyncUse& use : candidate.uses) {
    cases.insert(use.case_index);
    const CallKind kind = use.sync->facts.call.kind;
    if (kind != CallKind::Wait && kind != CallKind::Unlock && kind != CallKind::CrossCoreWait)
      note.count += use.sync->facts.count;
  }
  AdviceReport advice{.sync = name_of_sync(*first.sync), .cycles_saved = saved, .cases = cases.size()};
  for (const SyncEdge edge : edges_in(edges)) advice.replacement.push_back(sync_name(edge));

  const std::vector<SyncCall> replacement = calls_for(edges, used_ids);
  const std::vector<LineCalls> lines = lines_to_change(candidate);
  for (const LineCalls& line : lines) {
    if (&line != &lines.front()) note.notes.push_back({"this belongs to it, and must go too", {line.place}});
    if (auto edit = sources.edit_of(line, replacement)) advice.edits.push_back(std::move(*edit));
  }
  if (candidate.part_of || advice.edits.size() != lines.size()) advice.edits.clear();
  note.message = message_for(candidate, advice);
  note.help = help_for(candidate, lines, advice, replacement);
  note.advice = std::move(advice);
  return note;
}

}  // namespace ascsim::tool::advisor
