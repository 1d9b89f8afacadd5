#include "sim/isa/scatter_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <cstring>

#include "sim/core/core.h"

namespace ascsim {
namespace {

// Exact within UB, which is smaller than the set.
bool may_share_an_offset(std::span<const ScatteredElement> elements) {
  constexpr size_t kOffsets = size_t{1} << 18;
  auto& seen = kept_on_device<ScatteredElement, std::bitset<kOffsets>>();
  bool repeats = false;
  for (const ScatteredElement& element : elements) {
    auto bit = seen[static_cast<size_t>(element.offset) % kOffsets];
    repeats = repeats || bit;
    bit = true;
  }
  for (const ScatteredElement& element : elements) seen[static_cast<size_t>(element.offset) % kOffsets] = false;
  return repeats;
}

}  // namespace

std::optional<Fault> find_shared_target(const Issue& issue, std::span<ScatteredElement> elements, int element_bytes) {
  if (!may_share_an_offset(elements)) return std::nullopt;
  std::ranges::sort(elements, {}, &ScatteredElement::offset);
  const auto share = [](const ScatteredElement& a, const ScatteredElement& b) { return a.offset == b.offset; };
  auto found = std::ranges::adjacent_find(elements, [&](const ScatteredElement& a, const ScatteredElement& b) {
    return share(a, b) && std::memcmp(a.value, b.value, element_bytes) != 0;
  });
  const bool differ = found != elements.end();
  if (!differ) found = std::ranges::adjacent_find(elements, share);
  if (found == elements.end()) return std::nullopt;
  return Fault{.code = Code::OperandOverlap,
               .severity = differ ? Severity::Error : Severity::Note,
               .message = fmt::format("{}: two lanes store {} at UB {:#x}{}", issue.api,
                                      differ ? "different values" : "the same value", found->offset,
                                      differ ? ", and either may be kept" : ""),
               .first = {issue},
               .memory = Space::UB,
               .help = "give each active lane an offset of its own"};
}

}  // namespace ascsim
