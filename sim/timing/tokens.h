#pragma once

#include <unordered_map>
#include <vector>

#include "sim/events/large_vector.h"
#include "sim/timing/timed_step.h"

namespace ascsim::timing {

class Sleeper {
 public:
  virtual void wake() = 0;

 protected:
  ~Sleeper() = default;
};

// The flags, mutexes and cross-core barriers of a launch, as times.
class TokenTable {
 public:
  void reset();

  // Gives `timed` the tokens that the ids of `step` mean now.
  void bind(const SyncStep& step, TimedStep& timed);

  // Null until all the token's signals have been timed.
  const Signal* raised(TokenRef ref) const { return tokens_[ref].unsignalled == 0 ? &tokens_[ref].latest : nullptr; }
  void wake_when_raised(TokenRef ref, Sleeper& sleeper);
  void raise(TokenRef ref, const Signal& signal);
  void prefetch(const TimedStep& step) const {
    __builtin_prefetch(tokens_.data() + step.waits[0]);
    __builtin_prefetch(tokens_.data() + step.signals);
  }
  void release(TokenRef ref) {
    if (--tokens_[ref].users == 0) free_.push_back(ref);
  }

 private:
  // Timing comes to a token long after the host's cache has lost it, so one fits in a cache line.
  struct alignas(64) Token {
    uint32_t unsignalled = 0;
    uint32_t users = 0;  // its id, and the steps not yet timed
    Signal latest{};
    Sleeper* sleeper = nullptr;
    TokenRef follower = kNoTokenRef;  // cannot rise before this one
    bool is_crowded = false;
  };
  // A token's further sleepers and followers.
  struct Crowd {
    std::vector<Sleeper*> sleepers;
    std::vector<TokenRef> followers;
  };

  Crowd& crowd_of(TokenRef ref);
  void release_crowd(TokenRef ref);
  TokenRef& current(TokenId id);
  TokenRef allocate();
  TokenRef bind_signal(TokenId id, bool first);
  void follow(TokenRef follower, TokenRef leader);

  LargeVector<Token> tokens_;
  std::unordered_map<TokenRef, Crowd> crowds_;
  TokenRef used_ = 0;
  std::vector<TokenRef> free_;
  std::vector<TokenRef> by_id_;
};

}  // namespace ascsim::timing
