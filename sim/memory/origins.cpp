#include "sim/memory/origins.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

constexpr size_t kMaxOrigins = size_t{1} << 24;

std::string_view adjective(Undefined reason) {
  switch (reason) {
    case Undefined::Stale: return "stale data";
    case Undefined::OutOfBounds: return "data read from outside its buffer";
    default: return "uninitialised data";
  }
}

std::string how_it_came(const Origin& origin) {
  switch (origin.reason) {
    case Undefined::Fresh: return "nothing had written those bytes";
    case Undefined::Stale: return fmt::format("nothing had written those bytes since this {}", origin.made.api);
    case Undefined::Filler:
      return fmt::format("those bytes are filler whose value this {} does not set", origin.made.api);
    case Undefined::Scratch: return fmt::format("those bytes are what this {} left in its work space", origin.made.api);
    case Undefined::Register:
      return fmt::format("this {} reads a register that its function has not written", origin.made.api);
    case Undefined::OutOfBounds: return fmt::format("this {} read past the bounds of its buffer", origin.made.api);
    case Undefined::Dropped: break;
  }
  return {};
}

Cause cause_of(const Origin& origin) {
  if (origin.reason == Undefined::OutOfBounds) return Cause::too_small(origin.source);
  if (origin.reason != Undefined::Fresh) return {how_it_came(origin), kNoBuffer, origin.made.site};
  return origin.source == kNoBuffer ? Cause{} : Cause{"is read before it is written", origin.source};
}

// The copy's own warning, made an error by what became of the bytes.
Fault describe_dropped_tail(const Origin& origin, const FaultAccess& user, std::string_view what) {
  Fault fault{
      .code = Code::BadArgument,
      .message = fmt::format("{}: the count is not a multiple of 32 bytes, so the last bytes are not copied, "
                             "and what they held before {}",
                             origin.made.api, what),
      .first = {{.core = user.issue.core, .block = user.issue.block, .site = origin.made.site, .api = origin.made.api}},
      .help = "use DataCopyPad, which copies any length, or within UB round the count up"};
  if (user.issue.site != origin.made.site) fault.notes.push_back({"they are used here", user.issue.site});
  return fault;
}

}  // namespace

size_t Origins::Hash::operator()(const Origin& origin) const {
  size_t hash = static_cast<size_t>(origin.reason);
  for (const uint32_t part :
       {origin.made.site, origin.first_read.site, origin.stored.site, origin.stored_by, origin.source}) {
    hash = hash * 1'000'003 + part;
  }
  return hash;
}

UndefinedTag Origins::tag_for(const Origin& origin, uint8_t bits) {
  // With the table full the bits stay undefined, and only lose their story.
  if (origins_.size() == kMaxOrigins) return bits;
  const auto [entry, is_new] = numbers_.try_emplace(origin, origins_.size());
  if (is_new) origins_.push_back(origin);
  return entry->second << 8 | bits;
}

UndefinedTag Origins::after_read(UndefinedTag tag, const Issue& reader, BufferId source) {
  Origin origin = (*this)[tag];
  if (origin.first_read.happened()) return tag;
  origin.first_read = Origin::Call::of(reader);
  origin.source = source;
  return tag_for(origin, undefined_bits_of(tag));
}

UndefinedTag Origins::worst(UndefinedTag a, UndefinedTag b) const {
  if (a == kDefinedTag || b == kDefinedTag) return a | b;
  return ((*this)[a].reason == Undefined::Stale ? b : a) | undefined_bits_of(a | b);
}

Fault Origins::describe_use(UndefinedTag tag, const FaultAccess& user, std::string_view what) const {
  const Origin& origin = (*this)[tag];
  if (origin.reason == Undefined::Dropped) return describe_dropped_tail(origin, user, what);
  Fault fault{origin.reason == Undefined::OutOfBounds ? Code::OutOfBounds : Code::Uninitialised,
              origin.reason == Undefined::Stale ? Severity::Warning : Severity::Error,
              fmt::format("{} {}", adjective(origin.reason), what), user};
  if (user.touched) fault.memory = user.touched->space;
  const Origin::Call& reader = origin.first_read;
  if (reader.happened() && reader.site != user.issue.site) {
    Issue read = user.issue;
    read.site = reader.site;
    read.api = reader.api;
    read.pipe = reader.pipe;
    read.sequence = 0;
    fault.first = {read, std::nullopt, "first reads it here"};
    fault.second = user;
  }
  fault.notes.push_back({how_it_came(origin), origin.made.site});
  fault.help = origin.reason == Undefined::OutOfBounds ? "enlarge the buffer, or leave those lanes out of the result"
                                                       : "write those bytes first, or leave them out of the result";
  fault.cause = cause_of(origin);
  return fault;
}

}  // namespace ascsim
