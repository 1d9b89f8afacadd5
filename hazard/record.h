#pragma once

#include <cstdint>

#include "hazard/clock.h"
#include "sim/events/fault.h"

namespace ascsim::hazard {

enum class Effect : uint8_t {
  Read,
  Write,
  Rewrite,  // a write that changed none of its bytes
  Atomic,
};

constexpr Effect effect_of(AccessKind kind, bool changed) {
  if (kind == AccessKind::Write) return changed ? Effect::Write : Effect::Rewrite;
  return kind == AccessKind::Read ? Effect::Read : Effect::Atomic;
}

// The scalar units of several cores reach these, so they may sync by hand there.
constexpr bool is_pollable(Space space) { return space == Space::GM || space == Space::SSBuffer; }

// One operand of an instruction, or all the like scalar accesses that one site makes in one epoch.
struct Record {
  Issue issue;
  ScalarAccess access;  // the hull; for scalar accesses, the first one's bytes
  Tick tick = 0;
  uint32_t preceding = 0;  // for a GM write that others might poll, names its clock in the AccessHistory
  Effect effect = Effect::Read;
  bool polls = false;  // a GM read in the form of a poll
  bool on_cube = false;
  // O13. Of a vector operand: it is a long write; its instruction reads these bytes in address order.
  bool is_long_write = false;
  bool reads_in_order = false;

  bool is_scalar() const { return issue.pipe == Pipe::S; }
  bool writes() const { return effect != Effect::Read; }
  bool changes() const { return effect == Effect::Write || effect == Effect::Atomic; }
  Stamp stamp() const { return {issue.block, slot_of(issue.pipe, access.space), tick}; }
};

template <class Bytes>
ScalarAccess with_bytes(const BasicAccess<Bytes>& access, ByteRange bytes) {
  return {access.space, access.kind, access.buffer, bytes, access.element_bytes, access.traits, access.site};
}

// Inside a vector function, an access has a line of its own.
template <class Bytes>
Issue issue_of(Issue step, const BasicAccess<Bytes>& access) {
  if (access.site != kNoSite) step.site = access.site;
  return step;
}

// For a record that was found in the history of `bytes`.
inline FaultAccess access_of(const Record& record, ByteRange bytes) {
  const bool is_other_access = record.is_scalar() && !record.access.bytes.contains(bytes);
  return {record.issue, is_other_access ? with_bytes(record.access, bytes) : record.access};
}

// O3 and O54.
constexpr bool conflict(AccessKind one, AccessKind other) { return one != other || one == AccessKind::Write; }

constexpr bool same_unit(const Issue& one, const Issue& other) {
  return one.block == other.block && one.pipe == other.pipe;
}

enum class Order : uint8_t {
  None,
  ByIssue,  // a scalar load that no flag publishes, and an instruction issued after it (O25)
  Full,
};

// How a past access is ordered before a step that has `clock`.
inline Order order_of(const Record& past, const Issue& issue, const Clock& clock) {
  if (clock.knows(past.stamp())) return Order::Full;
  if (!past.is_scalar()) return Order::None;
  if (same_unit(past.issue, issue)) return Order::Full;
  return !past.writes() && clock.knows({past.issue.block, Slot::Issued, past.tick}) ? Order::ByIssue : Order::None;
}

}  // namespace ascsim::hazard
