#include "operators/explore/shrinking.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "compile/compiler.h"
#include "operators/explore/variation.h"

namespace ascsim::tool {
namespace {

constexpr size_t kMostShrinkingRuns = 60;

}  // namespace

std::optional<Tiling> tiling_if_taken(OperatorUnderTest& tested, SystemCase& call) {
  try {
    return tested.try_tiling(call);
  } catch (const InputError& refusal) {
    spdlog::debug("a proposal is dropped: {}", refusal.what());
  } catch (const UnsupportedSource& refusal) {
    spdlog::debug("a proposal is dropped: {}", refusal.what());
  }
  return std::nullopt;
}

SystemCase shrunk(const std::shared_ptr<OperatorUnderTest>& tested, SystemCase call, const Faults& kept,
                  CaseRunner& runner) {
  const std::optional<Tiling> original = tiling_if_taken(*tested, call);
  size_t runs = 0;
  const auto fails_alike = [&](SystemCase& smaller) {
    if (runs >= kMostShrinkingRuns || runner.is_interrupted()) return false;
    // Another key is other code, and each costs a compile.
    const std::optional<Tiling> tiling = tiling_if_taken(*tested, smaller);
    if (!tiling || (original && tiling->key != original->key)) return false;
    ++runs;
    const SuiteCase trial{smaller.name, [&] { return tested->plan_proposal(smaller); }, true};
    const Faults faults = runner.try_out({&trial, 1}).front().faults;
    return std::includes(faults.begin(), faults.end(), kept.begin(), kept.end());
  };
  for (;;) {
    std::vector<SystemCase> candidates = smaller_cases(call, tested->definition());
    const auto found = std::find_if(candidates.begin(), candidates.end(), fails_alike);
    if (found == candidates.end()) return call;
    call = std::move(*found);
  }
}

}  // namespace ascsim::tool
