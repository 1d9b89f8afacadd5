#include "sim/timing/tokens.h"

namespace ascsim::timing {

void TokenTable::reset() {
  used_ = kNoTokenRef + 1;
  free_.clear();
  by_id_.clear();
}

void TokenTable::bind(const SyncStep& step, TimedStep& timed) {
  size_t count = 0;
  for (const TokenId id : step.waits) {
    const TokenRef ref = current(id);
    if (ref == kNoTokenRef) continue;
    ++tokens_[ref].users;
    timed.waits[count++] = ref;
  }
  if (step.signals != kNoToken) timed.signals = bind_signal(step.signals, step.first_signal);
  if (step.waits_hold_pipe) return;
  for (size_t i = 0; i < count; ++i) {
    if (timed.signals != kNoTokenRef) follow(timed.signals, timed.waits[i]);
    release(timed.waits[i]);
  }
  timed.waits = {};
}

void TokenTable::raise(TokenRef ref, const Signal& signal) {
  Token& token = tokens_[ref];
  if (signal.raised_at >= token.latest.raised_at) token.latest = signal;
  if (--token.unsignalled == 0) {
    for (Sleeper* sleeper : token.sleepers) sleeper->wake();
    for (const TokenRef follower : token.followers) raise(follower, token.latest);
    token.sleepers.clear();
    token.followers.clear();
  }
  release(ref);
}

TokenRef& TokenTable::current(TokenId id) {
  if (id >= by_id_.size()) by_id_.resize(id + 1, kNoTokenRef);
  return by_id_[id];
}

TokenRef TokenTable::allocate() {
  if (free_.empty()) free_.push_back(used_++);
  const TokenRef ref = free_.back();
  free_.pop_back();
  if (ref >= tokens_.size()) tokens_.resize(ref + 1);
  Token& token = tokens_[ref];
  token.unsignalled = 0;
  token.users = 1;
  token.latest = {};
  token.sleepers.clear();
  token.followers.clear();
  return ref;
}

TokenRef TokenTable::bind_signal(TokenId id, bool first) {
  TokenRef& ref = current(id);
  if (first || ref == kNoTokenRef) {
    if (ref != kNoTokenRef) release(ref);
    ref = allocate();
  }
  ++tokens_[ref].unsignalled;
  ++tokens_[ref].users;
  return ref;
}

// The leader counts as one more signal of the follower.
void TokenTable::follow(TokenRef follower, TokenRef leader) {
  ++tokens_[follower].unsignalled;
  ++tokens_[follower].users;
  if (const Signal* signal = raised(leader)) {
    raise(follower, *signal);
  } else {
    tokens_[leader].followers.push_back(follower);
  }
}

}  // namespace ascsim::timing
