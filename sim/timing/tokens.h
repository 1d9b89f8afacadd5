#pragma once

#include <vector>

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
  void wake_when_raised(TokenRef ref, Sleeper& sleeper) { tokens_[ref].sleepers.push_back(&sleeper); }
  void raise(TokenRef ref, const Signal& signal);
  void release(TokenRef ref) {
    if (--tokens_[ref].users == 0) free_.push_back(ref);
  }

 private:
  struct Token {
    uint32_t unsignalled = 0;
    uint32_t users = 0;  // its id, and the steps not yet timed
    Signal latest;
    std::vector<Sleeper*> sleepers;
    std::vector<TokenRef> followers;  // tokens that cannot rise before this one
  };

  TokenRef& current(TokenId id);
  TokenRef allocate();
  TokenRef bind_signal(TokenId id, bool first);
  void follow(TokenRef follower, TokenRef leader);

  std::vector<Token> tokens_;
  TokenRef used_ = 0;
  std::vector<TokenRef> free_;
  std::vector<TokenRef> by_id_;
};

}  // namespace ascsim::timing
