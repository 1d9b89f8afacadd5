#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <span>

#include "sim/events/access.h"
#include "sim/events/cost.h"
#include "sim/events/pipe.h"

namespace ascsim {

// A core runs one block at a time. Blocks are unordered even when they happen to share a core.
using CoreId = uint16_t;
using BlockId = uint32_t;

// What every step has: who issued it, to which pipe, from where.
struct Issue {
  CoreId core = 0;
  Pipe pipe = Pipe::S;
  bool was_held = false;  // Observer::on_held announced it earlier; held steps of a pipe run first in, first out
  BlockId block = 0;
  uint64_t sequence = 0;  // program order within the block, from 1
  SiteId site = kNoSite;
  uint32_t instructions = 0;  // of scalar code, since the core's previous step; counted at on_held if it was held
  const char* api = "";       // the call that the kernel made; a string that outlives the run
};

// Compares what an instruction wrote with what it overwrote.
class WriteLog {
 public:
  virtual ~WriteLog() = default;
  // Whether `write`, one of the step's accesses, changed any of its bytes within `range`. Undefined and stale
  // bytes are equal to nothing.
  virtual bool changed(const Access& write, ByteRange range) const = 0;
};

// Whether the later instructions of a pipe may start before one has finished, with all that came before it (O74).
enum class PipeOverlap : uint8_t { Possible, Unlikely, None };

// An instruction of any pipe but S. Bytes that it was refused, or that it read outside a buffer, are left out.
struct WorkStep {
  Issue issue;
  Cost cost;
  std::span<const Access> accesses;
  const WriteLog& writes;
  PipeOverlap overlap = PipeOverlap::Possible;
};

struct ScalarStep {
  Issue issue;
  ScalarAccess access;
  bool changed = true;  // as WriteLog::changed
};

// `DataCacheCleanAndInvalid`, or `NdDmaDci`.
struct CacheStep {
  Issue issue;
  bool entire = false;
  BufferId buffer = kNoBuffer;
  ByteRange bytes{};
  bool of_dma_cache = false;
};

// Flags, mutexes, queues and cross-core barriers all come down to tokens. Signalling a token publishes a pipe's
// earlier work; waiting for it puts the pipe's later work after that. Ids are small, and are reused. Every signal
// of a token is announced before any step that waits for it.
using TokenId = uint32_t;
inline constexpr TokenId kNoToken = 0;

enum class SyncKind : uint8_t {
  Flag,          // SetFlag or WaitFlag from `from` to `to`
  Mutex,         // a lock, an unlock, or a queue call on 950, which is both
  CrossCore,     // CrossCoreSetFlag or CrossCoreWaitFlag, SyncAll, IBSet or IBWait
  Barrier,       // the pipe's later work follows its earlier work
  BarrierAll,    // on S: everything later follows everything earlier on this core
  StoreBarrier,  // on S: everything later follows the scalar stores to the memories named
  ResultWait,    // on S: waits for a vector function's count, but not surely for its last stores (`GetSpr`)
  PoolReset,     // on S: orders nothing; marks a `TBufPool::Reset`
  UnitFlag,      // just before or just after an instruction of M or FIX that has one (O75)
};

// The mode of a cross-core sync that meets in GM.
inline constexpr uint8_t kNoMode = UINT8_MAX;

struct SyncStep {
  Issue issue{};
  SyncKind kind = SyncKind::Flag;
  // The pipe waits for these; a wait on S holds up the issue of every later step.
  boost::container::static_vector<TokenId, kPipeCount> waits{};
  bool waits_hold_pipe = true;  // false for a non-blocking unlock: only `signals` waits for them
  TokenId signals = kNoToken;
  bool first_signal = true;  // false when other cores have signalled the token already, and this one adds to it

  Pipe from = Pipe::S;  // a flag's pipes; for a queue call, the edge that it belongs to
  Pipe to = Pipe::S;
  uint8_t id = 0;          // of the flag, the mutex or the cross-core flag
  uint8_t mode = kNoMode;  // of a cross-core flag; for a wait, that of the sets that serve it
  bool by_queue = false;
  bool by_auto_sync = false;
  bool covers_ub = false;  // StoreBarrier
  bool covers_gm = false;
};

}  // namespace ascsim
