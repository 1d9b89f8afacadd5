#include "driver/run/missing_key.h"

#include <fmt/format.h>

#include <algorithm>

#include "driver/compile/compiler.h"

namespace ascsim::driver {

std::optional<std::string> missing_key_failure(const traces::LaunchReport& launch, uint64_t key,
                                               const std::filesystem::path& source, const CompileOptions& options) {
  constexpr size_t kMostKeys = 1000;
  const auto has_worked = [&](Pipe pipe) { return pipe != Pipe::S && launch.busy_us[pipe] > 0; };
  if (std::any_of(kPipes.begin(), kPipes.end(), has_worked)) return std::nullopt;
  std::vector<uint64_t> keys;
  for (const KernelKey& known : list_keys(source, options, kMostKeys)) {
    // A template kernel is only ever built for a key that it has.
    if (known.key == key || !known.arguments.empty()) return std::nullopt;
    keys.push_back(known.key);
  }
  if (keys.empty()) return std::nullopt;
  return fmt::format("the tiling chose key {}, but the kernel has only {}", key, fmt::join(keys, ", "));
}

}  // namespace ascsim::driver
