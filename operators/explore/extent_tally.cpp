#include "operators/explore/extent_tally.h"

#include <spdlog/spdlog.h>

#include "compile/compiler.h"
#include "operators/explore/covered_lines.h"
#include "run/session/prepare.h"

namespace ascsim::tool {
namespace {

constexpr size_t kMostKeysListed = 10'000;

std::vector<KernelKey> keys_of_build(Case build, const RunOptions& options) {
  override_settings(build, options);
  try {
    return list_keys(build.sources.front(), compile_options_of(build, options), kMostKeysListed);
  } catch (const std::runtime_error& error) {
    // Its cases have reported the same.
    spdlog::info("no keys are listed: {}", error.what());
    return {};
  }
}

}  // namespace

size_t ExtentTally::add(const CaseResult& result) {
  if (result.report.launches.empty() || !result.report.call) return 0;
  const bool is_new_key = ++cases_by_key_[result.report.call->tiling_key] == 1;
  return merge_reach(result.reach, reach_) + (is_new_key ? 1 : 0);
}

uint64_t ExtentTally::cases_with_key(uint64_t key) const {
  const auto found = cases_by_key_.find(key);
  return found != cases_by_key_.end() ? found->second : 0;
}

Extent ExtentTally::extent(const OperatorUnderTest& tested, const RunOptions& options) const {
  Extent extent{.name = tested.name(), .chip = std::string(tested.chip().own_name())};
  std::map<uint64_t, std::string> keys;
  for (const auto& [key, cases] : cases_by_key_) {
    keys[key];
    extent.cases += cases;
  }
  if (extent.cases == 0) return extent;
  for (const auto& build : tested.builds()) {
    for (const KernelKey& key : keys_of_build(build.second, options)) keys[key.key] = key.arguments;
  }
  for (const auto& [key, arguments] : keys) extent.keys.push_back({key, arguments, cases_with_key(key)});
  for (const auto& file : reach_) extent.lines_reached += file.second.size();
  add_covered_lines(reach_, tested.folder().path, extent);
  return extent;
}

}  // namespace ascsim::tool
