#include "sim/memory/bounds.h"

#include <fmt/core.h>

#include <string>

namespace ascsim {
namespace {

// An address this low is a null pointer plus an offset.
constexpr int64_t kNullReach = int64_t{1} << 28;

using Outcome = Trespass::Outcome;

std::string overshoot(ByteRange touched, ByteRange bounds) {
  return touched.end > bounds.end ? fmt::format("{} bytes past the end", touched.end - bounds.end)
                                  : fmt::format("{} bytes before the start", bounds.begin - touched.begin);
}

class Judge {
 public:
  Judge(const CoreMemory& memory, const Issue& issue, const Access& access)
      : memory_(memory), issue_(issue), access_(access), hull_(access.bytes.hull()) {}

  Trespass in_gm(bool moves_whole_blocks) const {
    if (access_.buffer == kNoBuffer) return outside_allocations();
    const ByteRange extent = memory_.extent(Space::GM, access_.buffer);
    const std::string where = fmt::format("{} of `{}`, which holds {} bytes", overshoot(hull_, extent),
                                          memory_.buffers()[access_.buffer].name, extent.size());
    const bool last_block_only = hull_.begin >= 0 && hull_.end - extent.end < kBlockBytes;
    if (moves_whole_blocks && !access_.writes() && last_block_only) {
      return {Outcome::Allowed, fault(Severity::Warning, where, "copy the exact length with DataCopyPad")};
    }
    // The device's allocations are padded by a block, so the kernel goes on there too.
    if (access_.traits.through_pointer && !access_.writes() && last_block_only) {
      return {Outcome::Allowed, fault(Severity::Error, where)};
    }
    const char* help = moves_whole_blocks && last_block_only ? "copy the exact length with DataCopyPad" : "";
    return {Outcome::PartlyInside, fault(Severity::Error, where, help)};
  }

  Trespass on_chip() const {
    if (access_.buffer == abi::kUndeclaredBuffer) {
      Fault undeclared = fault(Severity::Error, "a tensor that has no buffer",
                               "call InitBuffer for the TBuf or queue that it comes from");
      undeclared.code = Code::QueueMisuse;
      undeclared.first.touched.reset();
      undeclared.cause = {"a tensor has no buffer"};
      return {Outcome::Refused, undeclared};
    }
    const ByteRange extent = memory_.extent(access_.space, access_.buffer);
    if (!extent.contains(hull_)) {
      return {Outcome::Refused,
              fault(Severity::Error, fmt::format("{} of {}, which holds {} bytes", overshoot(hull_, extent),
                                                 name_of(access_.space), extent.size()))};
    }
    return access_.writes() ? stray_write() : Trespass{};
  }

 private:
  Trespass outside_allocations() const {
    const auto address = static_cast<uintptr_t>(hull_.begin);
    const char* where = memory_.gm().owns(address) ? "device memory that was freed or never allocated"
                        : std::abs(hull_.begin) < kNullReach
                            ? "through a null pointer, such as an absent optional input"
                            : "through a pointer that is not to device memory";
    Fault wild = fault(Severity::Error, where);
    wild.cause = {fmt::format("the kernel accesses {}", where)};
    wild.first.touched.reset();  // a host address would differ from run to run
    return {Outcome::Refused, wild};
  }

  Trespass stray_write() const {
    const ByteRange own = access_.buffer == kNoBuffer ? ByteRange{} : memory_.bounds(access_.space, access_.buffer);
    Trespass trespass;
    BufferId victim = kNoBuffer;
    for (const CoreMemory::LiveBuffer& other : memory_.live_buffers(access_.space)) {
      for (const ByteRange side :
           {ByteRange{0, own.begin}, ByteRange{own.end, memory_.extent(access_.space, kNoBuffer).end}}) {
        access_.bytes.clipped_to(other.bytes.intersection(side)).for_each([&](ByteRange run) {
          trespass.protected_bytes.push_back(run);
          victim = other.id;
        });
      }
    }
    std::string where = access_.buffer == kNoBuffer
                            ? std::string(name_of(access_.space))
                            : fmt::format("{} of its {}-byte buffer, into {}", overshoot(hull_, own), own.size(),
                                          name_of(access_.space));
    where += victim == kNoBuffer ? " that no buffer owns" : " that another buffer owns";
    trespass.outcome = victim == kNoBuffer ? Outcome::Allowed : Outcome::Confined;
    Fault stray = fault(victim == kNoBuffer ? Severity::Warning : Severity::Error, where,
                        hull_.begin < own.begin ? "correct the offset, which is negative"
                                                : "enlarge the buffer, or write fewer elements");
    if (access_.buffer != kNoBuffer) stray.notes.push_back({"its buffer is declared here", site_of(access_.buffer)});
    if (victim != kNoBuffer) stray.notes.push_back({"the other buffer is declared here", site_of(victim)});
    trespass.fault = std::move(stray);
    return trespass;
  }

  SiteId site_of(BufferId buffer) const { return memory_.buffers()[buffer].site; }

  Fault fault(Severity severity, std::string_view where, std::string help = {}) const {
    const ScalarAccess touched{access_.space, access_.kind,          access_.buffer,
                               hull_,         access_.element_bytes, access_.traits};
    return {.code = Code::OutOfBounds,
            .severity = severity,
            .message = fmt::format("{} {} {}", issue_.api, access_.writes() ? "writes" : "reads", where),
            .first = {issue_, touched},
            .memory = access_.space,
            .help = std::move(help),
            .cause = cause()};
  }

  Cause cause() const {
    if (access_.buffer == kNoBuffer || access_.buffer == abi::kUndeclaredBuffer) return {};
    const ByteRange own = memory_.buffers()[access_.buffer].bytes;
    if (access_.space != Space::GM && own.end > memory_.extent(access_.space, kNoBuffer).end)
      return Cause::is_full(access_.space);
    return hull_.end > own.end ? Cause::too_small(access_.buffer)
                               : Cause{"is accessed before its start", access_.buffer};
  }

  const CoreMemory& memory_;
  const Issue& issue_;
  const Access& access_;
  ByteRange hull_;
};

}  // namespace

Cause misaligned_at(Place place) {
  return {fmt::format("{} at {} offset {}",
                      place.buffer == kNoBuffer ? "a misaligned address is used" : "is used misaligned",
                      name_of(place.space), place.offset),
          place.buffer};
}

Fault as_write_into_thread_cache(Fault fault) {
  fault.severity = Severity::Error;
  fault.notes.push_back({"this launch makes a SIMT call, and the threads' cache lies in the UB that no buffer owns"});
  return fault;
}

Trespass judge_trespass(const CoreMemory& memory, const Issue& issue, const Access& access, bool moves_whole_blocks) {
  const Judge judge(memory, issue, access);
  return access.space == Space::GM ? judge.in_gm(moves_whole_blocks) : judge.on_chip();
}

}  // namespace ascsim
