#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/events/enum_table.h"
#include "sim/events/footprint.h"
#include "sim/events/site.h"

namespace ascsim {

// All cores share GM. Every other memory belongs to one core, whose CoreKind gives its size.
enum class Space : uint8_t {
  UB,
  GM,
  Register,  // the result registers that V leaves for the scalar unit (`GetAccVal`)
  // A cube core's. The vector cores of its block reach L1 and SSBuffer under the same names.
  L1,
  L0A,
  L0B,
  L0C,
  BT,
  FB,
  ScaleA,
  ScaleB,
  SparseIndex,
  SSBuffer,
  // The UBs of a block's vector cores, as its cube core reaches them.
  FirstUB,
  SecondUB,
};

constexpr bool is_ub(Space space) { return space == Space::UB || space == Space::FirstUB || space == Space::SecondUB; }
// What the core that owns the memory calls it.
constexpr Space as_owned(Space space) { return is_ub(space) ? Space::UB : space; }

constexpr std::string_view name_of(Space space) {
  switch (space) {
    case Space::UB:
    case Space::FirstUB:
    case Space::SecondUB: return "UB";
    case Space::GM: return "GM";
    case Space::Register: return "register";
    case Space::L1: return "L1";
    case Space::L0A: return "L0A";
    case Space::L0B: return "L0B";
    case Space::L0C: return "L0C";
    case Space::BT: return "BT";
    case Space::FB: return "FB";
    case Space::ScaleA: return "ScaleA";
    case Space::ScaleB: return "ScaleB";
    case Space::SparseIndex: return "SparseIndex";
    case Space::SSBuffer: return "SSBuffer";
  }
  return {};
}

inline constexpr auto kSpaces = all_of_enum<Space>();

template <class T>
using PerSpace = EnumTable<Space, T>;

// Indexes LaunchInfo::buffers. A GM access always has one; a UB access through a bare address has kNoBuffer.
using BufferId = uint32_t;
inline constexpr BufferId kNoBuffer = 0;

// One GM allocation, or one slot of a core's memory.
struct BufferInfo {
  Space space = Space::UB;
  ByteRange bytes;        // a GM allocation starts at 0
  std::string name{};     // GM: what the host calls it; UB: empty, the source at `site` names it
  SiteId site = kNoSite;  // UB: the call that declared it
  uint32_t slot = 0;      // which of the `slots` buffers that this call declared
  uint32_t slots = 1;
};

// "queue" for "queue#1", and "x" for "x.3": the slots of a queue count as one buffer, as do the tensors of a list.
constexpr std::string_view without_slot(std::string_view name) {
  const size_t mark = name.find_last_not_of("0123456789");
  const bool is_numbered =
      mark != std::string_view::npos && mark + 1 < name.size() && (name[mark] == '#' || name[mark] == '.');
  return is_numbered ? name.substr(0, mark) : name;
}

// An atomic reads and writes, and conflicts with everything but another atomic.
enum class AccessKind : uint8_t { Read, Write, Atomic };

struct AccessTraits {
  bool through_pointer : 1 = false;  // no tensor names it, so the device compiler's auto-sync may not see it
  bool bypasses_cache : 1 = false;   // a scalar GM access that skips the data cache
  bool is_volatile : 1 = false;
  bool fill : 1 = false;               // writes one constant throughout
  bool float_add : 1 = false;          // an atomic whose result depends on the order of its peers
  bool by_threads : 1 = false;         // made by SIMT threads
  bool through_dma_cache : 1 = false;  // the read of a multi-dimensional copy
  bool bypasses_l2 : 1 = false;        // brings no line into L2

  friend bool operator==(AccessTraits, AccessTraits) = default;
};

// Offsets count from the start of the core's memory, or of the GM allocation `buffer`.
template <class Bytes>
struct BasicAccess {
  Space space = Space::UB;
  AccessKind kind = AccessKind::Read;
  BufferId buffer = kNoBuffer;
  Bytes bytes{};
  uint8_t element_bytes = 1;
  AccessTraits traits{};
  SiteId site = kNoSite;  // inside a vector function, the line that made it; otherwise it is the step's own

  bool writes() const { return kind != AccessKind::Read; }
};

using Access = BasicAccess<Footprint>;
using ScalarAccess = BasicAccess<ByteRange>;

}  // namespace ascsim
