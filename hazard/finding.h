#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/events/fault.h"
#include "sim/events/registers.h"

namespace ascsim::hazard {

enum class Hazard : uint8_t { RAW, WAR, WAW };

// The sync that fixes a finding. It belongs after the first access and before the second.
struct Sync {
  // A fence orders the stores of one thread, for its block or for the device.
  enum class Kind : uint8_t {
    Flag,
    Barrier,
    LocalMemBar,
    SyncThreads,
    SyncAll,
    CacheFlush,
    BlockFence,
    DeviceFence,
    CrossCoreSetFlag,   // and its wait, on an id that the kernel does not use
    CrossCoreWaitFlag,  // for a set that the kernel has
    WaitIterateAll,     // of the Matmul object that the first access is a request of
    WaitIterateBatch,
  };

  Kind kind = Kind::Flag;
  Pipe from = Pipe::S;  // for a barrier, its pipe
  Pipe to = Pipe::S;
  AccessClass earlier = AccessClass::None;  // of a LocalMemBar
  AccessClass later = AccessClass::None;
  // Of a cross-core flag, which is set on `from` and waited for on `to`. The two ids differ only in mode 4.
  uint8_t mode = 0;
  uint8_t set_id = 0;
  uint8_t wait_id = 0;
  bool set_by_cube = false;  // for a SyncAll: cube cores must take part

  // As a report's `fix.sync`.
  std::string name() const;

  friend bool operator==(const Sync&, const Sync&) = default;
};

// A fault of the machine or a checker's verdict. Every occurrence with the same code, hazard, call stacks and
// buffers is merged into it, at the highest severity.
struct Finding : Fault {
  std::optional<Hazard> hazard{};
  ByteRange conflict{};  // bytes that both accesses touch
  std::optional<Sync> fix{};
  bool auto_sync_would_mend = false;
  uint32_t launch = 0;  // where the occurrence shown was seen, from 0
  uint64_t count = 1;
};

// The spellings of the report.
using ascsim::name_of;
std::string_view name_of(Hazard hazard);
// "VEC_STORE", as in MemType.
std::string_view mem_type_of(AccessClass access);
std::optional<Code> code_named(std::string_view name);

// Told of a finding when its first occurrence is seen, and again when a more severe one replaces it.
class FindingListener {
 public:
  virtual ~FindingListener() = default;
  virtual void on_finding(const Finding& finding) = 0;
};

}  // namespace ascsim::hazard
