#include "hazard/finding.h"

#include <fmt/core.h>

#include <array>

namespace ascsim::hazard {

std::string_view name_of(Hazard hazard) {
  constexpr std::array<std::string_view, 3> kNames{"RAW", "WAR", "WAW"};
  return kNames[static_cast<size_t>(hazard)];
}

std::string name_of(const Mend& mend) {
  switch (mend.kind) {
    case Mend::Kind::Flag: return fmt::format("{}_{}", ascsim::name_of(mend.from), ascsim::name_of(mend.to));
    case Mend::Kind::Barrier: return fmt::format("PipeBarrier<PIPE_{}>", ascsim::name_of(mend.from));
    case Mend::Kind::LocalMemBar: return "LocalMemBar";
    case Mend::Kind::SyncThreads: return "asc_syncthreads";
    case Mend::Kind::SyncAll: return "SyncAll";
    case Mend::Kind::CacheFlush: return "DataCacheCleanAndInvalid";
  }
  return {};
}

std::optional<Code> code_named(std::string_view name) {
  for (uint8_t value = 0;; ++value) {
    const std::string_view known = name_of(static_cast<Code>(value));
    if (known.empty()) return std::nullopt;
    if (known == name) return static_cast<Code>(value);
  }
}

}  // namespace ascsim::hazard
