#include "sim/timing/tokens.h"

#include <utility>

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
    if (token.sleeper != nullptr) std::exchange(token.sleeper, nullptr)->wake();
    if (token.follower != kNoTokenRef) raise(std::exchange(token.follower, kNoTokenRef), token.latest);
    if (std::exchange(token.is_crowded, false)) release_crowd(ref);
  }
  release(ref);
}

void TokenTable::release_crowd(TokenRef ref) {
  const Crowd crowd = std::move(crowds_.extract(ref).mapped());
  for (Sleeper* sleeper : crowd.sleepers) sleeper->wake();
  for (const TokenRef follower : crowd.followers) raise(follower, tokens_[ref].latest);
}

TokenTable::Crowd& TokenTable::crowd_of(TokenRef ref) {
  Crowd& crowd = crowds_[ref];
  if (!std::exchange(tokens_[ref].is_crowded, true)) crowd = {};
  return crowd;
}

void TokenTable::wake_when_raised(TokenRef ref, Sleeper& sleeper) {
  if (tokens_[ref].sleeper != nullptr) return crowd_of(ref).sleepers.push_back(&sleeper);
  tokens_[ref].sleeper = &sleeper;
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
  if (!free_.empty()) __builtin_prefetch(&tokens_[free_.back()], /*for writing*/ 1);
  tokens_[ref] = {.users = 1};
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
  } else if (tokens_[leader].follower == kNoTokenRef) {
    tokens_[leader].follower = follower;
  } else {
    crowd_of(leader).followers.push_back(follower);
  }
}

}  // namespace ascsim::timing
