#include "rerun/advice/candidates.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "sim/events/cross_core_flags.h"

namespace ascsim::tool::advisor {
namespace {

size_t depth_to_change(const SurveyedSync& sync, SyncSources& sources) {
  size_t depth = 0;
  for (std::string callee = sync.api; depth + 1 < sync.stack.size() && sources.only_syncs(sync.stack[depth], callee);) {
    callee = bare_function_name(sync.stack[depth++].function);
  }
  return depth;
}

using FileLines = std::vector<std::pair<std::string, int>>;

FileLines lines_from_place(const SyncUse& use, size_t frames) {
  FileLines lines;
  for (size_t i = use.depth; i < std::min(use.depth + frames, use.sync->stack.size()); ++i) {
    const CodeLine& frame = use.sync->stack[i];
    lines.emplace_back(std::filesystem::absolute(frame.file).lexically_normal(), frame.line);
  }
  return lines;
}

// Two uses go together if they agree in so many frames, or are partners.
std::vector<Candidate> grouped(const std::vector<SyncUse>& uses, std::span<const Survey> surveys, size_t frames) {
  boost::disjoint_sets_with_storage<> groups(uses.size());
  std::map<FileLines, size_t> first_at;
  std::map<size_t, std::map<SiteKey, size_t>> use_at;
  for (size_t i = 0; i < uses.size(); ++i) {
    groups.union_set(first_at.try_emplace(lines_from_place(uses[i], frames), i).first->second, i);
    use_at[uses[i].case_index][uses[i].sync->facts.site] = i;
  }
  for (const auto& [case_index, sites] : use_at) {
    for (const SyncPartners& pair : surveys[case_index].partners) {
      if (!sites.contains(pair.opens) || !sites.contains(pair.closes)) continue;
      groups.union_set(sites.at(pair.opens), sites.at(pair.closes));
    }
  }
  std::vector<Candidate> candidates;
  std::map<size_t, size_t> index_of_group;
  for (size_t i = 0; i < uses.size(); ++i) {
    const auto [entry, is_new] = index_of_group.try_emplace(groups.find_set(i), candidates.size());
    if (is_new) candidates.emplace_back();
    candidates[entry->second].uses.push_back(uses[i]);
  }
  return candidates;
}

bool is_between_blocks(const SurveyedSync::Facts& facts) {
  if (facts.call.kind != SyncCall::Kind::CrossCoreSet) return facts.call.kind == SyncCall::Kind::AllCores;
  return facts.call.mode == kModeOfAll || (facts.call.mode == kModeOfSiblings && !facts.placement.mix.is_mixed());
}

bool can_be_judged(const Candidate& candidate, std::span<const Survey> surveys) {
  bool joins_blocks = false;
  bool meets_blocks = false;
  for (const SyncUse& use : candidate.uses) {
    if (use.place().line == 0 || !surveys[use.case_index].finished) return false;
    joins_blocks |= is_between_blocks(use.sync->facts);
    meets_blocks |= use.sync->facts.among_blocks;
  }
  // A lone block shows nothing about what a sync between blocks is for.
  return !joins_blocks || meets_blocks;
}

}  // namespace

bool Candidate::is_wide() const {
  return !part_of && std::all_of(uses.begin(), uses.end(), [](const SyncUse& use) {
    const SyncCall::Kind kind = use.sync->facts.call.kind;
    return kind == SyncCall::Kind::BarrierAll || kind == SyncCall::Kind::AllCores;
  });
}

std::vector<Candidate> candidates_in(std::span<const Survey> surveys, SyncSources& sources,
                                     const std::function<bool(const SyncUse&)>& is_kept) {
  std::vector<SyncUse> uses;
  for (size_t i = 0; i < surveys.size(); ++i) {
    for (const SurveyedSync& sync : surveys[i].syncs) uses.push_back({i, &sync, depth_to_change(sync, sources)});
  }
  std::vector<Candidate> candidates = grouped(uses, surveys, 1);
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return !can_be_judged(candidate, surveys) || std::any_of(candidate.uses.begin(), candidate.uses.end(), is_kept);
  });
  const auto has_known_caller = [](const SyncUse& use) {
    return use.depth + 1 < use.sync->stack.size() && use.sync->stack[use.depth + 1].line != 0;
  };
  for (size_t whole = 0, count = candidates.size(); whole < count; ++whole) {
    std::vector<Candidate> parts = grouped(candidates[whole].uses, surveys, 2);
    if (parts.size() == 1) continue;
    for (Candidate& part : parts) {
      if (!can_be_judged(part, surveys) || !std::all_of(part.uses.begin(), part.uses.end(), has_known_caller)) continue;
      part.part_of = whole;
      candidates.push_back(std::move(part));
    }
  }
  return candidates;
}

}  // namespace ascsim::tool::advisor
