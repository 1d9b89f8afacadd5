#include "rerun/fix/verified_fix.h"

#include <algorithm>
#include <map>
#include <vector>

#include "rerun/fix/harm.h"
#include "source/unified_diff.h"

namespace ascsim::tool {
namespace {

// Syncs of the patch that remove the race, none of which can be spared. The search has made most of these runs.
Choice syncs_needed_by(const FindingReport& race, size_t of_case, const Choice& patched, Trials& trials) {
  const auto recurs_with = [&](const Choice& choice) {
    return !identities_behind(race, trials.result(choice, of_case).report).empty();
  };
  const Choice reached = trials.reached(patched, of_case);
  Choice needed = reached;
  std::erase_if(needed, [&](size_t number) {
    const Choice others = trials.without(reached, number);
    return !recurs_with(others);
  });
  if (!needed.empty()) return needed;
  const auto enough = std::find_if(reached.begin(), reached.end(), [&](size_t one) { return !recurs_with({one}); });
  return enough != reached.end() ? Choice{*enough} : reached;
}

}  // namespace

FixReport verified_fix(const FindingReport& race, size_t of_case, const VerifiedPatch& patch, Trials& trials) {
  const std::vector<size_t> needed = trials.in_order(syncs_needed_by(race, of_case, patch.syncs, trials));
  const auto is_its_own = [&](size_t number) {
    const Sync& sync = trials.sync(number).sync;
    return is_cross_core_flag(sync) ? sync.kind == Sync::Kind::CrossCoreSetFlag : sync == sync_for(race);
  };
  const auto own = std::find_if(needed.begin(), needed.end(), is_its_own);
  const size_t named = own != needed.end() ? *own : needed.back();
  const auto& [gap, code] = patch.insertions.at(named);
  FixReport fix{.sync = trials.sync(named).sync.name(), .file = gap.file, .line = gap.line(), .verified = true};

  std::map<std::string, std::vector<Insertion>> by_file;
  for (const size_t number : needed) by_file[trials.sync(number).gap.file].push_back(patch.insertions.at(number));
  for (const auto& [file, insertions] : by_file) {
    const auto edits = line_edits(insertions.front().gap.outline->text(), edits_for(insertions));
    fix.edits.insert(fix.edits.end(), edits.begin(), edits.end());
  }
  fix.exact = fix.edits.size() == 1 && fix.edits[0].last_line < fix.edits[0].line;
  fix.code = fix.exact ? fix.edits[0].code : indented(code, gap.outline->indentation_at(gap.statement->begin()));
  return fix;
}

}  // namespace ascsim::tool
