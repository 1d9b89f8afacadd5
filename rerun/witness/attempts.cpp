#include "rerun/witness/attempts.h"

#include <algorithm>
#include <utility>

namespace ascsim::tool {
namespace {

using hazard::Finding;
using Scope = Reversal::Scope;
using SitePair = std::pair<SiteId, SiteId>;

Scope scope_of(const Finding& finding) {
  switch (finding.code) {
    case Code::PipeRace:
    case Code::SamePipeRace: return Scope::Pipes;
    case Code::VfRace: return Scope::Registers;
    case Code::CoreRace: return Scope::Cores;
    case Code::SimtRace: return Scope::Threads;
    case Code::StaleCache: return Scope::Cache;
    default: return Scope::None;
  }
}

// A store that a cache loses is both accesses of its finding.
const FaultAccess& second_of(const Finding& finding) { return finding.second ? *finding.second : finding.first; }

SitePair sites_of(const Finding& finding) { return {finding.first.issue.site, second_of(finding).issue.site}; }

// The other races of one kind.
std::vector<SitePair> rivals_of(std::span<const Finding> findings, const Finding& race, Scope kind) {
  std::vector<SitePair> rivals;
  for (const Finding& other : findings) {
    if (scope_of(other) == kind && sites_of(other) != sites_of(race)) rivals.push_back(sites_of(other));
  }
  return rivals;
}

ScalarAccess contested_in(const Finding& race) {
  ScalarAccess contested = second_of(race).touched.value_or(race.first.touched.value_or(ScalarAccess{}));
  contested.bytes = race.conflict;
  return contested;
}

// Steps that can be put off: first with the other races kept in order, which may leave no way to reverse this one.
std::vector<Attempt> attempts_by_putting_off(const Finding& race, const std::vector<SitePair>& rivals) {
  std::vector<Attempt> attempts;
  const auto add = [&](Reversal reversed, bool delays_first) {
    Reversal control = reversed;
    control.kept.emplace_back(reversed.late.issue.site, reversed.early.issue.site);
    attempts.push_back({std::move(reversed), std::move(control), delays_first});
  };
  const Reversal plain{scope_of(race), race.first, second_of(race)};
  add({.scope = plain.scope, .late = plain.late, .early = plain.early, .kept = rivals}, true);
  if (!rivals.empty()) add(plain, true);
  if (plain.late.issue.site == plain.early.issue.site) {
    add({.scope = plain.scope, .late = plain.late, .early = plain.early, .kept = rivals, .sweeping = true}, true);
  } else if (race.first.issue.was_held) {
    // Behind an early wait, program order has the second access first already.
    add({plain.scope, plain.early, plain.late}, false);
  }
  return attempts;
}

// Blocks and threads have no program order, so either may go first: at the bytes that the finding shows, then at all.
std::vector<Attempt> attempts_by_waiting(std::span<const Finding> findings, const Finding& race) {
  const bool has_rivals = !rivals_of(findings, race, scope_of(race)).empty();
  std::vector<Attempt> attempts;
  const auto add_both_orders = [&](const Reversal& one) {
    Reversal other = one;
    std::swap(other.late, other.early);
    attempts.push_back({one, other, true});
    attempts.push_back({other, one, false});
  };
  add_both_orders({scope_of(race), race.first, second_of(race), contested_in(race)});
  add_both_orders({.scope = scope_of(race),
                   .late = race.first,
                   .early = second_of(race),
                   .kept = rivals_of(findings, race, Scope::Pipes),
                   .sweeping = !has_rivals});
  return attempts;
}

Attempt attempt_through_cache(const Finding& race) {
  ScalarAccess contested = contested_in(race);
  if (second_of(race).touched) contested.bytes = contested.bytes.intersection(second_of(race).touched->bytes);
  return {{Scope::Cache, race.first, second_of(race), contested}, {}};
}

}  // namespace

bool is_race(const Finding& finding) { return scope_of(finding) != Scope::None; }

std::vector<Attempt> attempts_for(std::span<const Finding> findings, size_t index) {
  const Finding& race = findings[index];
  switch (scope_of(race)) {
    case Scope::Pipes:
    case Scope::Registers: return attempts_by_putting_off(race, rivals_of(findings, race, scope_of(race)));
    case Scope::Cores:
    case Scope::Threads: return attempts_by_waiting(findings, race);
    case Scope::Cache: return {attempt_through_cache(race)};
    case Scope::None: break;
  }
  return {};
}

}  // namespace ascsim::tool
