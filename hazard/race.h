#pragma once

#include <optional>
#include <string_view>

#include "hazard/finding.h"
#include "hazard/record.h"

namespace ascsim::hazard {

// Why an unordered conflict is less than an error.
enum class Leniency : uint8_t {
  None,
  // Warnings
  Polling,
  SameBytes,
  FarApart,
  VectorOverwrite,
  RoundedMmad,
  LoadOverTail,
  ResultRegister,
  ResultWait,
  PoolReset,
  HiddenFromAutoSync,
  // Notes
  ScalarLoad,
  RepeatedFill,
  SummationOrder,
  AutoSynced,
  ThreadStore,
  LongWrite,
};

constexpr Severity severity_of(Leniency leniency) {
  if (leniency == Leniency::None) return Severity::Error;
  return leniency < Leniency::ScalarLoad ? Severity::Warning : Severity::Note;
}

// Two accesses that conflict in `bytes`, with nothing to order them.
struct Race {
  Record past;
  Record current;  // announced after `past`, though perhaps issued before it
  ByteRange bytes;
  Leniency leniency = Leniency::None;
  // `current` updates in place what a third access wrote after `past`. It cannot do without waiting for that one, which
  // orders this race too.
  bool follows_another = false;
  // Between a cube core and a vector core: the order that the kernel seems to mean.
  std::optional<bool> past_goes_first{};

  bool crosses_blocks() const { return past.issue.block != current.issue.block; }
  bool past_is_first() const {
    if (past_goes_first) return *past_goes_first;
    return crosses_blocks() ? past.issue.block < current.issue.block : past.issue.sequence < current.issue.sequence;
  }
  const Record& first() const { return past_is_first() ? past : current; }
  const Record& second() const { return past_is_first() ? current : past; }

  Code code() const {
    if (crosses_blocks()) return Code::CoreRace;
    return past.issue.pipe == current.issue.pipe ? Code::SamePipeRace : Code::PipeRace;
  }
  Hazard hazard() const {
    if (!first().writes()) return Hazard::WAR;
    return second().writes() ? Hazard::WAW : Hazard::RAW;
  }
};

// O28 and O29: the pairs that the device compiler's auto-sync orders, provided that it sees them.
inline bool auto_sync_covers(const Record& one, const Record& other) {
  if (one.issue.block != other.issue.block || one.on_cube) return false;
  if (one.issue.pipe == other.issue.pipe) return one.issue.pipe == Pipe::V;
  const Record& scalar = one.is_scalar() ? one : other;
  return scalar.is_scalar() && scalar.effect != Effect::Atomic;
}

// The vendor does not say whether it sees through a raw pointer, or that two buffers share bytes.
inline bool auto_sync_sees(const Record& one, const Record& other) {
  return !one.access.traits.through_pointer && !other.access.traits.through_pointer &&
         one.access.buffer == other.access.buffer;
}

inline bool is_cached_store(const Record& record) {
  return record.is_scalar() && record.access.space == Space::GM && record.access.kind == AccessKind::Write &&
         !record.access.traits.bypasses_cache;
}

inline Leniency leniency_under_auto_sync(const Record& past, const Record& current, Order order) {
  // Devices have lost the copy to such a store (O56).
  if (past.writes() && is_cached_store(current) && current.access.traits.through_pointer) return Leniency::None;
  return order == Order::ByIssue || auto_sync_sees(past, current) ? Leniency::AutoSynced : Leniency::HiddenFromAutoSync;
}

// Result registers matter only between V and S (O27).
inline bool is_checked_pair(const Record& one, const Record& other) {
  return one.access.space != Space::Register || one.is_scalar() != other.is_scalar();
}

constexpr std::string_view noun_of(const Record& record) {
  if (record.effect == Effect::Atomic) return "atomic update";
  return record.writes() ? "write" : "read";
}

}  // namespace ascsim::hazard
