#include "driver/given_options.h"

#include <fmt/format.h>

#include <algorithm>

namespace ascsim::tool {

void GivenOptions::require_applicable(const std::function<bool(const InputKinds&)>& has_input) const {
  for (const auto& [name, inputs] : restricted) {
    if (has_input(inputs)) continue;
    std::vector<std::string_view> names;
    for (const InputKind input : inputs) names.push_back(name_of(input));
    throw InputError(fmt::format("{} does not apply to this input; it is for {}", name, fmt::join(names, ", or ")));
  }
}

void GivenOptions::require_applicable(InputKind input) const {
  require_applicable([&](const InputKinds& inputs) { return std::count(inputs.begin(), inputs.end(), input) > 0; });
}

}  // namespace ascsim::tool
