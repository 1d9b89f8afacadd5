#include "compile/kernel_keys.h"

#include <algorithm>

namespace ascsim::tool {

std::vector<KernelKey> tested_keys(const rewrite::Source& source) {
  std::vector<KernelKey> keys;
  for (rewrite::Index at : source.find_all("=")) {
    // TILING_KEY_VAR is `(... .tiling_key + 0)` or a literal.
    const bool follows_key = source[at - 4] == "tiling_key" || rewrite::whole_literal(source[at - 1]) == kProbeKey;
    if (!follows_key || source[at + 1] != "=") continue;
    for (at += 2; source[at] == "(";) ++at;
    const std::optional<uint64_t> key = rewrite::whole_literal(source[at]);
    const auto is_same = [&](const KernelKey& known) { return known.key == key; };
    if (key && source[at + 1] == ")" && std::none_of(keys.begin(), keys.end(), is_same)) keys.push_back({*key});
  }
  return keys;
}

}  // namespace ascsim::tool
