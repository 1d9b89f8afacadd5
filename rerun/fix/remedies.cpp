#include "rerun/fix/remedies.h"

#include <algorithm>

#include "rerun/fix/cross_core_remedies.h"

namespace ascsim::tool {
namespace {

using Side = Gap::Side;
using Turn = PlacedSync::Turn;

constexpr size_t kMostMacroGaps = 32;

bool are_two_runs_of_one_write(const FindingReport& race) {
  return race.hazard == hazard::Hazard::WAW && race.second &&
         whole_stack_of(race.first) == whole_stack_of(*race.second);
}

// The arm of `branch` that holds `inner`; null if that is in its condition, or in another function.
const Statement* arm_holding(const Statement& branch, const Statement* inner) {
  while (inner != nullptr && inner->parent != &branch) inner = inner->parent;
  return inner;
}

// The condition under which `branch` takes that arm, if it can be moved to just before `loop`.
std::optional<std::string> condition_outside(const Statement& loop, const Statement& branch, const Statement* arm) {
  if (arm == nullptr || branch.condition.size() < 3) return std::nullopt;
  const auto tokens = branch.condition.subspan(1, branch.condition.size() - 2);
  std::string text;
  for (const SourceToken& token : tokens) {
    for (const SourceToken* earlier = loop.tokens.data(); earlier < branch.tokens.data(); ++earlier) {
      if (token.is_word() && earlier->text == token.text && earlier[1].text == "=") return std::nullopt;
    }
    if (!text.empty() && std::prev(&token)->end() != token.offset) text += ' ';
    text += token.text;
  }
  if (text.find(';') != std::string::npos) return std::nullopt;
  return arm == branch.children.front() ? text : "!(" + text + ')';
}

// Lists the remedies for one race. Both paths share their steps before `split_`.
class Planner {
 public:
  Planner(const Sync& sync, CallPath first, CallPath second)
      : sync_(sync), first_(std::move(first)), second_(std::move(second)) {
    // A pipe's sync goes outside a vector function, and the syncs of registers and threads inside.
    const bool goes_inside = sync_.kind == Sync::Kind::LocalMemBar || sync_.kind == Sync::Kind::SyncThreads;
    for (CallPath* path : {&first_, &second_}) {
      const auto is_inside = [](const CallStep& step) { return step.in_vector_function; };
      if (goes_inside && std::none_of(path->begin(), path->end(), is_inside)) continue;
      std::erase_if(*path, [&](const CallStep& step) { return is_inside(step) != goes_inside; });
    }
    while (split_ < std::min(first_.size(), second_.size()) && first_[split_].gap == second_[split_].gap) ++split_;
  }

  std::vector<Remedy> take() {
    std::stable_partition(remedies_.begin(), remedies_.end(), [](const Remedy& one) { return !one.is_last_resort; });
    return std::move(remedies_);
  }

  // Anywhere between the two will do. The later a sync stands, the longer the pipes overlap.
  void plan_ordering() {
    const size_t start = is_carried_by_loop() ? after_shared_loop().value_or(split_) : split_;
    const bool only_first_is_conditional = is_under_constexpr(first_, split_) && !is_under_constexpr(second_, start);
    if (only_first_is_conditional) add_along(first_, split_, Side::After, Turn::WithinCore);
    add_conditional(start);
    add_along(second_, start, Side::Before, Turn::WithinCore);
    add_along(first_, split_, Side::After, Turn::WithinCore);
    // The loop that carries the race may be an outer one.
    for (size_t loop = 0; is_carried_by_loop() && loop + 1 < start; ++loop) {
      if (second_[loop].is_loop()) add({at(second_, resting_place(second_, loop + 1), Side::Before, Turn::WithinCore)});
    }
  }

  // Everyone must reach the barrier, so it leaves branches too. The source's order decides which access goes first.
  void plan_barrier(bool first_writes) {
    if (are_in_two_arms()) {
      const CallPath& writer = first_writes ? first_ : second_;
      const CallPath& reader = first_writes ? second_ : first_;
      add({at(writer, split_, Side::After, Turn::AcrossCores), at(reader, split_, Side::Before, Turn::AcrossCores)});
      return;
    }
    if (second_is_written_first()) std::swap(first_, second_);
    for (size_t step = split_; step < second_.size(); ++step) add({at(second_, step, Side::Before, Turn::AcrossCores)});
    for (size_t step = split_; step < first_.size(); ++step) add({at(first_, step, Side::After, Turn::AcrossCores)});
    // One round of a loop must also end before the next begins.
    for (size_t body = split_; body > 0; --body) {
      if (!second_[body - 1].is_loop()) continue;
      const auto next_round = at(first_, body, Side::Before, Turn::AcrossCores);
      add({at(second_, body, Side::After, Turn::AcrossCores)});
      add({next_round});
      add({at(second_, split_, Side::Before, Turn::AcrossCores), next_round});
      add({at_top_of(second_[body - 1])});
    }
  }

  void plan_flush(bool first_is_cached) {
    // A store that is lost at the end has no second access.
    const size_t start = second_.empty() && !first_.empty() ? outermost_loop_or_last(first_) : split_;
    if (first_is_cached) add_along(first_, start, Side::After, Turn::WriteBack);
    add_along(second_, split_, Side::Before, Turn::Refresh);
    if (!first_is_cached || first_.empty() || second_.empty()) return;
    add({at(first_, resting_place(first_, split_), Side::After, Turn::WriteBack),
         at(second_, resting_place(second_, split_), Side::Before, Turn::Refresh)});
    add({at(first_, first_.size() - 1, Side::After, Turn::WriteBack),
         at(second_, second_.size() - 1, Side::Before, Turn::Refresh)});
  }

  // All that a macro expands to has the line of its use, so each of its gaps is tried.
  void plan_within_macros(Outlines& sources) {
    if (split_ == 0 || second_[split_ - 1].statement().kind != Statement::Kind::Plain) return;
    const Gap& use = second_[split_ - 1].gap;
    const size_t most = remedies_.size() + kMostMacroGaps;
    std::vector<Gap> bodies{use};
    for (size_t next = 0; next < bodies.size() && remedies_.size() < most; ++next) {
      const Gap body = bodies[next];
      add_gaps_within(body, most);
      for (const SourceToken& token : body.statement->tokens) {
        if (!token.is_word()) continue;
        sources.for_each_with(token.text, [&](const std::string& file, const Outline& outline) {
          const Gap inner{file, &outline, outline.macro_body(token.text)};
          if (inner.statement != nullptr && std::count(bodies.begin(), bodies.end(), inner) == 0)
            bodies.push_back(inner);
        });
      }
    }
  }

 private:
  bool both_go_on() const { return split_ < first_.size() && split_ < second_.size(); }

  bool are_in_two_arms() const {
    if (split_ == 0 || !both_go_on() || !first_[split_ - 1].statement().starts_with("if")) return false;
    const Statement& branch = first_[split_ - 1].statement();
    const Statement* one = arm_holding(branch, &first_[split_].statement());
    const Statement* other = arm_holding(branch, &second_[split_].statement());
    return one != nullptr && other != nullptr && one != other;
  }

  bool second_is_written_first() const {
    return both_go_on() && first_[split_].gap.outline == second_[split_].gap.outline &&
           second_[split_].statement().begin() < first_[split_].statement().begin();
  }

  bool is_carried_by_loop() const {
    return (split_ == first_.size() && split_ == second_.size()) || second_is_written_first() || are_in_two_arms();
  }

  // The first step within the innermost loop that holds both.
  std::optional<size_t> after_shared_loop() const {
    for (size_t step = split_; step > 0; --step) {
      if (second_[step - 1].is_loop()) return step;
    }
    return std::nullopt;
  }

  // The innermost step that can be reached without entering a loop or a shared helper.
  static size_t resting_place(const CallPath& path, size_t step) {
    while (step + 1 < path.size() && !path[step].is_loop() && !path[step + 1].enters_helper) ++step;
    return step;
  }

  static size_t outermost_loop_or_last(const CallPath& path) {
    return std::find_if(path.begin(), path.end() - 1, [](const CallStep& step) { return step.is_loop(); }) -
           path.begin();
  }

  static bool is_under_constexpr(const CallPath& path, size_t start) {
    for (size_t step = start; step < resting_place(path, start); ++step) {
      if (path[step].statement().is_constexpr) return true;
    }
    return false;
  }

  std::optional<PlacedSync> at(const CallPath& path, size_t step, Side side, Turn turn) const {
    if (step >= path.size()) return std::nullopt;
    Gap gap = path[step].gap;
    const bool continues_chain = gap.statement->is_bare_body() && gap.statement->starts_with("if");
    if (continues_chain && step + 1 < path.size() && path[step + 1].frame == path[step].frame) return std::nullopt;
    gap.side = side;
    const std::optional<Gap> place = usable(gap);
    return place ? std::optional(PlacedSync{*place, sync_, turn}) : std::nullopt;
  }

  // Before any `continue` by which some leave a round early.
  std::optional<PlacedSync> at_top_of(const CallStep& loop) const {
    const auto& bodies = loop.statement().children;
    if (bodies.empty() || !bodies[0]->is_code_block() || bodies[0]->children.empty()) return std::nullopt;
    const std::optional<Gap> place = usable({loop.gap.file, loop.gap.outline, bodies[0]->children[0]});
    return place ? std::optional(PlacedSync{*place, sync_, Turn::AcrossCores}) : std::nullopt;
  }

  void add(std::initializer_list<std::optional<PlacedSync>> syncs, bool is_last_resort = false) {
    Remedy remedy{{}, is_last_resort};
    for (const std::optional<PlacedSync>& placed : syncs) {
      if (!placed) return;
      remedy.syncs.push_back(*placed);
    }
    const auto is_same = [&](const Remedy& other) { return other.syncs == remedy.syncs; };
    if (std::none_of(remedies_.begin(), remedies_.end(), is_same)) remedies_.push_back(std::move(remedy));
  }

  void add_along(const CallPath& path, size_t start, Side side, Turn turn) {
    const size_t rest = resting_place(path, start);
    for (size_t step = rest + 1; step-- > start;) add({at(path, step, side, turn)});
    for (size_t step = rest + 1; step < path.size(); ++step) add({at(path, step, side, turn)}, true);
  }

  // A sync that leaves a loop takes along the `if constexpr` that it stood in.
  void add_conditional(size_t start) {
    const size_t rest = resting_place(second_, start);
    std::optional<PlacedSync> placed = at(second_, rest, Side::Before, Turn::WithinCore);
    if (!placed) return;
    for (size_t step = rest + 1; step + 1 < second_.size() && second_[step].frame == second_[rest].frame; ++step) {
      const Statement& branch = second_[step].statement();
      if (!branch.is_constexpr) continue;
      const Statement* arm = arm_holding(branch, &second_[step + 1].statement());
      placed->condition = condition_outside(second_[rest].statement(), branch, arm).value_or("");
      if (!placed->condition.empty()) return add({placed});
    }
  }

  void add_gaps_within(const Gap& outer, size_t most) {
    const auto& children = outer.statement->children;
    for (const Statement* child : children) {
      if (const auto gap = usable({outer.file, outer.outline, child}); gap && remedies_.size() < most) {
        add({PlacedSync{*gap, sync_}}, true);
      }
    }
    for (const Statement* child : children) add_gaps_within({outer.file, outer.outline, child}, most);
  }

  Sync sync_;
  CallPath first_;
  CallPath second_;
  size_t split_ = 0;
  std::vector<Remedy> remedies_;
};

// Threads that hand data over by a flag cannot wait at a barrier, but may lack only the fence before the flag.
void add_fence(const CallPath& writer, Code race, std::vector<Remedy>& remedies) {
  if (writer.empty() || (race == Code::CoreRace && !writer.back().in_vector_function)) return;
  Gap gap = writer.back().gap;
  gap.side = Side::After;
  const Sync fence{race == Code::SimtRace ? Sync::Kind::BlockFence : Sync::Kind::DeviceFence};
  if (const std::optional<Gap> place = usable(gap)) remedies.push_back({{{*place, fence, Turn::WriteBack}}, true});
}

}  // namespace

std::optional<Sync> sync_for(const FindingReport& finding) {
  // A store that is still in the cache at the end has no second access to be ordered with.
  if (finding.code == Code::StaleCache && !finding.second) return Sync{Sync::Kind::CacheFlush};
  const bool is_collective = finding.code == Code::CoreRace || finding.code == Code::SimtRace;
  return is_collective && are_two_runs_of_one_write(finding) ? std::nullopt : finding.sync;
}

std::vector<Remedy> remedies_for(const FindingReport& race, size_t number, PathFinder& paths, Outlines& sources) {
  const std::optional<Sync> sync = sync_for(race);
  if (!sync) return {};
  const CallPath first = paths.path_to(race.first);
  const CallPath second = race.second ? paths.path_to(*race.second) : CallPath{};
  if (is_cross_core_flag(*sync)) {
    // Cube cores have the higher numbers.
    const bool first_sets = (race.first.core > race.second.value_or(race.first).core) == sync->set_by_cube;
    return cross_core_remedies(*sync, number, first_sets ? first : second, first_sets ? second : first);
  }
  Planner planner(*sync, first, second);
  if (sync->kind == Sync::Kind::CacheFlush) {
    planner.plan_flush(race.first.pipe == Pipe::S);
  } else if (sync->kind == Sync::Kind::SyncAll || sync->kind == Sync::Kind::SyncThreads) {
    planner.plan_barrier(race.hazard != hazard::Hazard::WAR);
  } else {
    planner.plan_ordering();
  }
  planner.plan_within_macros(sources);
  std::vector<Remedy> remedies = planner.take();
  if (is_matmul_wait(*sync)) {
    if (first.empty()) return {};
    // The object may be out of reach anywhere else.
    remedies.push_back(
        {{{{first.back().gap.file, first.back().gap.outline, first.back().gap.statement, Gap::Side::After}, *sync}},
         true});
    for (Remedy& remedy : remedies) {
      for (PlacedSync& placed : remedy.syncs) placed.object = matmul_object_in(first.back().statement());
    }
  } else if (race.code == Code::SimtRace || race.code == Code::CoreRace) {
    add_fence(race.hazard == hazard::Hazard::WAR ? second : first, race.code, remedies);
  }
  return remedies;
}

std::string why_no_sync_fixes(const FindingReport& finding) {
  if (finding.code == Code::CoreRace && are_two_runs_of_one_write(finding)) {
    return "two cores write the same bytes with one statement, which no sync can order; give each core its own bytes, "
           "or use an atomic";
  }
  if (finding.code == Code::SimtRace) {
    return "two threads write the same bytes with one statement, which no barrier can order; store from one thread, "
           "or use an atomic";
  }
  if (finding.code == Code::StreamRace) return "patches change only kernels; " + finding.help;
  return finding.help.empty() ? "no added sync can fix this" : "no added sync can fix this; " + finding.help;
}

}  // namespace ascsim::tool
