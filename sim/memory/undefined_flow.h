#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/memory/core_memory.h"
#include "sim/memory/dataflow.h"
#include "sim/memory/origins.h"

namespace ascsim {

// The Dataflow of one instruction at a time (O68): it gathers what flows where, and applies that after the effect.
class UndefinedFlow final : public Dataflow {
 public:
  using Report = std::function<void(const Fault&)>;

  UndefinedFlow(CoreMemory& memory, Origins& origins, Report report)
      : memory_(memory), origins_(origins), report_(std::move(report)) {}

  void begin(const Issue& issue);
  // Marks what the instruction wrote, all of which must lie in memory.
  void finish(std::span<const Access> accesses, bool moves_whole_blocks);

  // The worst of these bytes, as `begin`'s step reads them.
  UndefinedTag worst_in(Place from, int64_t bytes);

  void copy(Place to, Place from, int64_t bytes) override;
  void lanes(Place to, uint32_t to_lane_bits, Place from, uint32_t from_lane_bits, int64_t count, int64_t to_bit,
             int64_t from_bit) override;
  void mix(Place to, int64_t to_bytes, Place from, int64_t from_bytes) override;
  int64_t undefined_bytes(Place from, int64_t bytes) override;
  uint8_t undefined_bits(Place byte) override;
  void carry(Place to_byte, uint8_t bits, Place from_byte) override;
  void leave_undefined(Place to, int64_t bytes, Undefined reason) override;
  void use(Place from, int64_t bytes, std::string_view purpose) override;

 private:
  struct Outflow {
    Space space;
    BufferId buffer;
    ByteRange bytes;
    UndefinedTag tag;
    bool replaces_data = false;
  };

  template <class Visit>
  void for_each_undefined(Place from, int64_t bytes, Visit&& visit);
  void flow(Place to, int64_t bytes, UndefinedTag tag);
  void flow_bits(Place to, int64_t first_bit, int64_t end_bit, UndefinedTag tag);
  UndefinedTag as_stored(const Outflow& outflow, bool may_pad, std::span<const Access> accesses);

  CoreMemory& memory_;
  Origins& origins_;
  Report report_;
  Issue issue_;
  std::vector<Outflow> outflows_;
};

}  // namespace ascsim
