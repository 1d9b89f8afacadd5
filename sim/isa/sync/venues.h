// Where cores meet. Every sync between cores is a signal or a wait at some venue.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "sim/core/api_call.h"
#include "sim/core/token.h"
#include "sim/events/cores.h"

namespace ascsim {

struct BlockRange {
  BlockId first = 0;
  BlockId count = 1;

  bool contains(BlockId block) const { return block - first < count; }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
  friend auto operator<=>(const BlockRange&, const BlockRange&) = default;
};

// Who meets, and where.
struct Venue {
  enum class Kind : uint8_t { Flag, Workspace, MailboxFull, MailboxEmpty, Chain, GroupArrived, GroupLeft };

  Kind kind;
  uint64_t place;                       // a flag's id, or an address
  BlockRange signallers{};              // where they are known
  std::optional<BlockRange> waiters{};  // unless they are the signallers
  uint8_t mode = kNoMode;

  bool is_group() const { return kind == Kind::Flag || kind == Kind::Workspace; }
  // Any blocks may meet at a GroupBarrier, so only their numbers are known.
  bool is_group_barrier() const { return kind == Kind::GroupArrived || kind == Kind::GroupLeft; }
  // NOLINTNEXTLINE(modernize-use-nullptr): as above.
  friend auto operator<=>(const Venue&, const Venue&) = default;
};

// The successive meetings at one venue. The n-th wait of a block follows the n-th signal of every signaller.
class Meetings {
 public:
  // For the blocks of a group, or all together for a mailbox.
  struct Tally {
    uint64_t signals = 0;
    uint64_t waits = 0;
    Issue last_signal{};
  };

  std::map<BlockId, Tally> tallies;

  // Null for a meeting so old that all who belong to it have left.
  Token attend(TokenPool& pool, uint64_t number, const Venue& venue, bool belongs);
  // The number of the meeting that has this token.
  std::optional<uint64_t> number_of(TokenId token) const;

 private:
  struct Meeting {
    Token token;
    uint32_t calls_left;
  };

  std::deque<Meeting> open_;
  uint64_t first_ = 0;
};

class Venues final : public BlockState {
 public:
  static Venues& of(const ApiCall& call);

  Meetings::Tally& tally(const ApiCall& call, const Venue& venue);
  // `id` is what the calling core calls a flag.
  void signal(const ApiCall& call, const Venue& venue, Pipe pipe, uint32_t id = 0);
  void wait(const ApiCall& call, const Venue& venue, Pipe pipe, uint32_t id = 0);

  void explain_stuck(const SyncStep& wait, Fault& deadlock) const override;

 private:
  void explain_absence(const Venue& venue, const Meetings& meetings, uint64_t number, Fault& deadlock) const;

  std::map<Venue, Meetings> meetings_;
  Placement placement_;
};

}  // namespace ascsim
