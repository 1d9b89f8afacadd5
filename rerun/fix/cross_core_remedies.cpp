#include "rerun/fix/cross_core_remedies.h"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <optional>

#include "sim/events/cross_core_flags.h"

namespace ascsim::tool {
namespace {

struct FlagPlace {
  Gap gap;
  bool is_last_resort = false;
};

void add_flag_place(std::vector<FlagPlace>& places, const Gap& gap, bool is_last_resort) {
  const std::optional<Gap> place = usable(gap);
  const auto is_same = [&](const FlagPlace& known) { return known.gap == place; };
  if (place && std::none_of(places.begin(), places.end(), is_same)) places.push_back({*place, is_last_resort});
}

// Beside each statement on the way to an access, the innermost first. A shared helper serves other hand-overs too.
std::vector<FlagPlace> places_beside(const CallPath& path, Gap::Side side) {
  const auto is_outside = [](const CallStep& step) { return step.enters_helper || step.in_vector_function; };
  const auto helper = std::find_if(path.begin(), path.end(), is_outside);
  std::vector<FlagPlace> places;
  for (auto step = path.end(); step != path.begin();) {
    if ((--step)->in_vector_function) continue;
    add_flag_place(places, {step->gap.file, step->gap.outline, step->gap.statement, side}, step >= helper);
  }
  return places;
}

// A buffer that is handed back is not waited for before its first use. So the wait ends the round before.
void add_ends_of_loops(std::vector<FlagPlace>& places, const CallPath& path) {
  for (const auto& step : boost::adaptors::reverse(path)) {
    const auto& bodies = step.statement().children;
    if (!step.is_loop() || step.in_vector_function || bodies.empty()) continue;
    const Statement* last =
        bodies[0]->is_code_block() && !bodies[0]->children.empty() ? bodies[0]->children.back() : bodies[0];
    add_flag_place(places, {step.gap.file, step.gap.outline, last, Gap::Side::After}, false);
  }
}

}  // namespace

std::vector<Remedy> cross_core_remedies(const Sync& sync, size_t pair, const CallPath& setter, const CallPath& waiter) {
  constexpr PlacedSync::Turn kTurn = PlacedSync::Turn::AcrossCores;
  std::vector<FlagPlace> waits = places_beside(waiter, Gap::Side::Before);
  add_ends_of_loops(waits, waiter);
  std::vector<Remedy> remedies;
  const bool has_set = sync.kind == Sync::Kind::CrossCoreWaitFlag;
  for (const FlagPlace& wait : has_set ? waits : std::vector<FlagPlace>{}) {
    remedies.push_back({{{wait.gap, sync, kTurn}}, wait.is_last_resort});
  }

  // Where the kernel's own wait is late or on the wrong pipe, a second one would never pass. That takes a new flag.
  Sync set = sync;
  set.kind = Sync::Kind::CrossCoreSetFlag;
  set.mode = kModeOfBlock;
  Sync wait = set;
  wait.kind = Sync::Kind::CrossCoreWaitFlag;
  for (const FlagPlace& after : places_beside(setter, Gap::Side::After)) {
    for (const FlagPlace& before : waits) {
      remedies.push_back({{{after.gap, set, kTurn, "", pair}, {before.gap, wait, kTurn, "", pair}},
                          has_set || after.is_last_resort || before.is_last_resort});
    }
  }
  std::stable_partition(remedies.begin(), remedies.end(), [](const Remedy& one) { return !one.is_last_resort; });
  return remedies;
}

}  // namespace ascsim::tool
