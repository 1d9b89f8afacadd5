#include "report/suite_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "base/input_error.h"

namespace ascsim::tool {
namespace {

// Adds each item to the one of `into` that has its key, or else to the list.
template <class Item, class KeyOf, class Add>
void merge_items(const std::vector<Item>& more, std::vector<Item>& into, const KeyOf& key_of, const Add& add) {
  std::map<decltype(key_of(more[0])), size_t> places;
  for (size_t i = 0; i < into.size(); ++i) places.emplace(key_of(into[i]), i);
  for (const Item& item : more) {
    const auto [place, is_new] = places.emplace(key_of(item), into.size());
    is_new ? into.push_back(item) : add(item, into[place->second]);
  }
}

void merge_extent(const Extent& more, Extent& into) {
  into.cases += more.cases;
  into.lines_reached = std::max(into.lines_reached, more.lines_reached);
  merge_items(
      more.keys, into.keys, [](const KeyExtent& key) { return key.key; },
      [](const KeyExtent& key, KeyExtent& known) { known.cases += key.cases; });
  const auto place_of = [](const CoveredLine& line) { return std::pair(line.file, line.line); };
  const auto add_run = [](const CoveredLine& line, CoveredLine& known) { known.ran = known.ran || line.ran; };
  merge_items(more.sync_lines, into.sync_lines, place_of, add_run);
  merge_items(more.branches, into.branches, place_of, add_run);
}

std::vector<size_t> missing_shards(std::span<const SuiteReport> parts) {
  std::set<size_t> seen;
  size_t count = 1;
  for (const SuiteReport& part : parts) {
    const auto [index, of] = part.shard;
    if (of == 1) continue;
    if (count != 1 && count != of)
      throw InputError(fmt::format("some reports are of {} shards, and some of {}", count, of));
    if (!seen.insert(index).second) throw InputError(fmt::format("two reports are of shard {}/{}", index, of));
    count = of;
  }
  std::vector<size_t> missing;
  for (size_t index = 1; count > 1 && index <= count; ++index) {
    if (!seen.contains(index)) missing.push_back(index);
  }
  return missing;
}

}  // namespace

SuiteReport merged(std::span<const SuiteReport> parts) {
  SuiteReport whole;
  std::map<std::string, std::set<std::string>> chips;  // by case
  for (const SuiteReport& part : parts) {
    whole.cases.insert(whole.cases.end(), part.cases.begin(), part.cases.end());
    merge_items(
        part.extents, whole.extents, [](const Extent& one) { return std::pair(one.name, one.chip); }, merge_extent);
  }
  for (const RunReport& report : whole.cases) chips[report.name].insert(report.chip_or_part());
  for (RunReport& report : whole.cases) report.has_other_chips = chips[report.name].size() > 1;
  std::ranges::stable_sort(whole.cases, {}, &RunReport::name);
  std::ranges::stable_sort(whole.extents, {}, &Extent::name);
  const auto has_run = [](const RunReport& report) { return report.skipped.empty(); };
  if (const std::vector<size_t> missing = missing_shards(parts); !missing.empty()) {
    whole.cases.push_back(
        {.name = "the suite", .unchecked = {fmt::format("there is no report of shard {}", fmt::join(missing, ", "))}});
  } else if (std::ranges::none_of(whole.cases, has_run)) {
    whole.cases.push_back({.name = "the suite", .unchecked = {"no case has run, so nothing was checked"}});
  }
  return whole;
}

}  // namespace ascsim::tool
