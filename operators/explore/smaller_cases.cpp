#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "operators/explore/resizing.h"
#include "operators/explore/variation.h"
#include "operators/tables/stated_tensors.h"

namespace ascsim::tool {
namespace {

// Many faults need a tail, so two of these keep the remainder by a block and by a register.
std::set<int64_t> shorter_extents(int64_t extent) {
  constexpr int64_t kLongestStepped = 16;
  std::set<int64_t> extents{1, 2, extent / 8, extent / 2, extent * 3 / 4, 8 + extent % 8, 64 + extent % 64};
  if (extent <= kLongestStepped) extents.insert(extent - 1);
  std::erase_if(extents, [&](int64_t other) { return other < 1 || other >= extent; });
  return extents;
}

}  // namespace

std::vector<SystemCase> smaller_cases(const SystemCase& call, const OperatorDefinition& definition) {
  constexpr size_t kMostDimensions = 8;
  SystemCase original = call;
  std::vector<Dimension> dimensions = dimensions_of(original, definition);
  dimensions.resize(std::min(dimensions.size(), kMostDimensions));
  std::multimap<int64_t, SystemCase> by_size;
  const auto offer = [&](SystemCase smaller) {
    const int64_t size = input_elements(smaller);
    if (size < input_elements(call)) by_size.emplace(size, as_proposal(std::move(smaller)));
  };
  const size_t length = dimensions.empty() ? 0 : list_length_of(call);
  for (const size_t shorter : std::set<size_t>{1, length / 2, length - 1}) {
    if (shorter < 1 || shorter >= length) continue;
    SystemCase smaller = call;
    resize_lists(smaller, definition, shorter);
    offer(std::move(smaller));
  }
  for (const Dimension& dimension : dimensions) {
    for (const int64_t extent : shorter_extents(dimension.extent)) {
      SystemCase smaller = call;
      resize(smaller, definition, dimension, extent);
      offer(std::move(smaller));
    }
  }
  std::vector<SystemCase> cases;
  cases.reserve(by_size.size());
  for (auto& [size, smaller] : by_size) cases.push_back(std::move(smaller));
  return cases;
}

}  // namespace ascsim::tool
