#pragma once

#include <boost/container/static_vector.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <deque>
#include <vector>

#include "sim/events/step.h"

namespace ascsim {

class TokenPool;

// The machine's side of a TokenId: whether a wait for it can pass yet.
struct TokenState {
  TokenPool* pool;
  TokenId id;
  uint32_t references = 0;
  uint32_t missing_signals = 0;
  uint32_t unissued_signals = 0;  // those among the missing that are not even held in a pipe
  bool signalled = false;
  uint64_t follows = 0;  // the EffectOrder's note of the work behind it

  bool ready() const { return missing_signals == 0; }
};

using Token = boost::intrusive_ptr<TokenState>;

class TokenPool {
 public:
  Token make(uint32_t signals = 1) {
    if (free_.empty())
      free_.push_back(&states_.emplace_back(TokenState{this, static_cast<TokenId>(states_.size() + 1)}));
    TokenState* state = free_.back();
    free_.pop_back();
    *state = {this, state->id, 0, signals, signals};
    return state;
  }

  void recycle(TokenState* state) { free_.push_back(state); }

 private:
  std::deque<TokenState> states_;
  std::vector<TokenState*> free_;
};

inline void intrusive_ptr_add_ref(TokenState* state) { ++state->references; }
inline void intrusive_ptr_release(TokenState* state) {
  if (--state->references == 0) state->pool->recycle(state);
}

// A SyncStep with its tokens kept alive.
struct SyncOp {
  SyncStep step;
  boost::container::static_vector<Token, kPipeCount> waits;
  Token signals;

  SyncOp(SyncKind kind, Pipe pipe) {
    step.kind = kind;
    step.issue.pipe = pipe;
  }

  void wait_for(Token token) {
    step.waits.push_back(token->id);
    waits.push_back(std::move(token));
  }
  void signal(Token token) {
    step.signals = token->id;
    signals = std::move(token);
  }
};

}  // namespace ascsim
