#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "hazard/checker.h"

namespace ascsim::testing {

inline constexpr BufferId kTile = 1;   // UB [0, 1024)
inline constexpr BufferId kAlias = 2;  // the same bytes
inline constexpr BufferId kTensor = 3;
inline constexpr int64_t kTensorBytes = 1 << 16;

struct Bytes {
  Space space = Space::UB;
  BufferId buffer = kTile;
  ByteRange range{0, 32};
};
constexpr Bytes ub(int64_t begin = 0, int64_t end = 32) { return {Space::UB, kTile, {begin, end}}; }
constexpr Bytes gm(int64_t begin = 0, int64_t end = 32) { return {Space::GM, kTensor, {begin, end}}; }

Access reads(Bytes bytes, AccessTraits traits = {});
Access writes(Bytes bytes, AccessTraits traits = {});
Access updates(Bytes bytes, AccessTraits traits = {});

struct Launch {
  hazard::CheckerOptions options{};
  BlockId blocks = 1;
  CoreId cores = 0;  // 0: one for each block
  bool orders_vectors = false;
  bool flushes_cache_at_exit = true;
};

// Feeds a checker the events of a machine. Each step returns its site, which is a new one unless at() names it.
class Script {
 public:
  explicit Script(const Launch& launch = {});

  void begin_launch();
  // Later steps are this block's; it begins if its core is running another.
  Script& in(BlockId block);
  Script& at(SiteId site);
  // The next write stores what the bytes hold already.
  Script& unchanged();
  void end_block();

  SiteId work(Pipe pipe, const std::vector<Access>& accesses);
  SiteId scalar(const Access& access);
  SiteId flush(Bytes bytes);

  SiteId set(Pipe from, Pipe to, const char* queue_call = nullptr);
  SiteId wait(Pipe from, Pipe to, const char* queue_call = nullptr);
  SiteId flag(Pipe from, Pipe to);  // gives the site of the wait
  SiteId sync(SyncKind kind, Pipe pipe = Pipe::S);
  SiteId store_barrier(Space space);
  SiteId mutex(Pipe pipe, TokenId waits, TokenId signals, bool blocks = true);
  SiteId cross_core_set(Pipe pipe, bool first);
  SiteId cross_core_wait(Pipe pipe);
  void sync_all();

  // Steps on the pipe are held from now until release().
  void hold(Pipe pipe) { held_pipe_ = pipe; }
  void release();

  hazard::Checker& checker() { return checker_; }
  const hazard::Finding& finding() const { return checker_.findings().at(0); }
  // "error pipe-race RAW V_S" for each finding.
  std::vector<std::string> verdicts() const;
  // The text of the first finding's note at that site, or an empty string.
  std::string note_at(SiteId site) const;

 private:
  Issue issue(Pipe pipe, const char* api = "Call");
  SiteId announce(const Issue& issue, const std::function<void(const Issue&)>& run);
  SiteId announce(SyncStep step);
  SyncStep flag_step(Pipe pipe, Pipe from, Pipe to, const char* queue_call);
  void insert(const std::vector<SyncEdge>& edges);

  Launch launch_;
  std::deque<BufferInfo> buffers_;
  hazard::Checker checker_;
  BlockId block_ = 0;
  std::vector<BlockId> running_;
  uint64_t sequence_ = 0;
  SiteId sites_ = 1000;
  SiteId next_site_ = kNoSite;
  bool changes_ = true;
  Pipe held_pipe_ = Pipe::S;
  std::vector<std::function<void()>> held_;
};

}  // namespace ascsim::testing
