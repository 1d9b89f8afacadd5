#include "hazard/finding.h"

#include <fmt/core.h>

#include <array>

namespace ascsim::hazard {

std::string_view name_of(Hazard hazard) {
  constexpr std::array<std::string_view, 3> kNames{"RAW", "WAR", "WAW"};
  return kNames[static_cast<size_t>(hazard)];
}

std::string_view mem_type_of(AccessClass access) {
  constexpr std::array<std::string_view, kAccessClassCount> kNames{"VEC_STORE", "VEC_LOAD", "SCALAR_STORE",
                                                                   "SCALAR_LOAD"};
  return kNames.at(static_cast<size_t>(access));
}

std::string Sync::name() const {
  switch (kind) {
    case Kind::Flag: return fmt::format("{}_{}", ascsim::name_of(from), ascsim::name_of(to));
    case Kind::Barrier: return fmt::format("PipeBarrier<PIPE_{}>", ascsim::name_of(from));
    case Kind::LocalMemBar: return "LocalMemBar";
    case Kind::SyncThreads: return "asc_syncthreads";
    case Kind::SyncAll: return "SyncAll";
    case Kind::CacheFlush: return "DataCacheCleanAndInvalid";
    case Kind::BlockFence: return "asc_threadfence_block";
    case Kind::DeviceFence: return "asc_threadfence";
    case Kind::CrossCoreSetFlag: return "CrossCoreSetFlag";
    case Kind::CrossCoreWaitFlag: return "CrossCoreWaitFlag";
    case Kind::WaitIterateAll: return "WaitIterateAll";
    case Kind::WaitIterateBatch: return "WaitIterateBatch";
  }
  return {};
}

std::optional<Code> code_named(std::string_view name) {
  for (const Code code : kCodes) {
    if (name_of(code) == name) return code;
  }
  return std::nullopt;
}

}  // namespace ascsim::hazard
