#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/events/fault.h"
#include "sim/events/tag_map.h"
#include "sim/memory/dataflow.h"

namespace ascsim {

// Every byte of every memory has a tag: which of its bits are undefined in the low 8 bits, and above them the number
// of the Origin that says why. A defined byte has none.
using UndefinedTag = TagMap::Tag;
inline constexpr UndefinedTag kDefinedTag = 0;
inline constexpr UndefinedTag kFreshTag = 0xFF;  // origin 0

constexpr uint8_t undefined_bits_of(UndefinedTag tag) { return static_cast<uint8_t>(tag); }
constexpr UndefinedTag with_undefined_bits(UndefinedTag tag, uint8_t bits) {
  return bits == 0 ? kDefinedTag : (tag & ~0xFFU) | bits;
}

// The story of undefined bits, as far as a report needs it.
struct Origin {
  struct Call {
    SiteId site = kNoSite;
    const char* api = nullptr;
    Pipe pipe = Pipe::S;

    static Call of(const Issue& issue) { return {issue.site, issue.api, issue.pipe}; }
    bool happened() const { return api != nullptr; }
    friend bool operator==(const Call&, const Call&) = default;
  };

  Undefined reason = Undefined::Fresh;
  Call made{};  // what left them undefined; nothing did for fresh memory
  Call first_read{};
  Call stored{};  // what put them in GM
  BlockId stored_by = 0;
  bool pads_block = false;      // they only fill out the last block of that copy
  bool replaced_data = false;   // and did so over defined bytes
  BufferId source = kNoBuffer;  // where they were first read

  friend bool operator==(const Origin&, const Origin&) = default;
};

class Origins {
 public:
  Origins() { tag_for(Origin{}); }

  UndefinedTag tag_for(const Origin& origin, uint8_t bits = 0xFF);
  const Origin& operator[](UndefinedTag tag) const { return origins_[tag >> 8]; }

  // The tag that the bits carry once `reader` has read them.
  UndefinedTag after_read(UndefinedTag tag, const Issue& reader, BufferId source);
  // The bits of both, with the graver reason: stale data yields to any other.
  UndefinedTag worst(UndefinedTag a, UndefinedTag b) const;

  // The report of a use; `what` completes "<data> ...", as in "is used as an index".
  Fault describe_use(UndefinedTag tag, const FaultAccess& user, std::string_view what) const;

 private:
  struct Hash {
    size_t operator()(const Origin& origin) const;
  };

  std::vector<Origin> origins_;
  std::unordered_map<Origin, uint32_t, Hash> numbers_;
};

}  // namespace ascsim
