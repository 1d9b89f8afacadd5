#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

// A random kernel, as data. Nothing here or in the reference comes from the simulator or the checker.
namespace ascsim::random_programs {

enum Unit : uint8_t { S, V, MTE2, MTE3, kUnits };

// UB holds a TBuf and then the buffers of three queues. GM holds the areas that the blocks work in, then a dump of
// each block's UB and of its scalar digest.
inline constexpr int kScratchBytes = 1024;
inline constexpr int kSlotBytes = 256;
inline constexpr int kQueues = 3;
inline constexpr int kUbBytes = kScratchBytes + kQueues * 2 * kSlotBytes;
inline constexpr int kMostBlocks = 5;
inline constexpr int kCores = 3;
inline constexpr int kAreaBytes = 256;
inline constexpr int kReadOnlyArea = kMostBlocks;
inline constexpr int kAtomicArea = kMostBlocks + 1;
inline constexpr int kSharedBytes = (kAtomicArea + 1) * kAreaBytes;
inline constexpr int kDumpBytes = kUbBytes + 64;
inline constexpr int kGmBytes = kSharedBytes + kMostBlocks * kDumpBytes;

// VECIN, VECOUT, and the one bound to the other.
inline constexpr Unit kProducers[kQueues] = {MTE2, V, MTE2};
inline constexpr Unit kConsumers[kQueues] = {V, MTE3, MTE3};

enum class Kind : uint8_t {
  // Accesses
  CopyIn,
  CopyOut,  // of any number of bytes
  AddOut,   // an atomic CopyOut
  Fill,
  AddScalar,
  AddVectors,
  LoadUb,
  StoreUb,
  LoadGm,
  StoreGm,
  AtomicGm,
  // Syncs
  Set,
  Wait,
  Barrier,
  BarrierAll,
  UbStoreBarrier,
  GmStoreBarrier,
  Lock,
  Unlock,
  Alloc,
  EnQue,
  DeQue,
  Free,
  CrossSet,
  CrossWait,
  SyncAll,
};

struct Operand {
  int address = 0;  // in bytes, from the start of its memory
  int stride = 0;   // in 32-byte blocks: between a vector's blocks, or the gap between a copy's bursts
  int repeat_stride = 0;
};

struct Op {
  Kind kind = Kind::BarrierAll;
  Unit unit = S;  // that runs it
  Unit peer = S;  // the other end of a flag
  int id = 0;     // of the flag or mutex; for a queue call, the buffer's slot
  Operand dst{};
  Operand src{};
  Operand src2{};
  int count = 1;      // of bursts or repeats
  int length = 4;     // of a burst, in bytes
  uint64_t mask = 0;  // of 32-bit lanes
  int32_t value = 0;

  bool accesses() const { return kind < Kind::Set; }
};

struct Program {
  bool is_950 = false;
  int buffers_per_queue = 1;
  std::vector<std::vector<Op>> blocks;

  int queue_of(int slot) const { return slot / buffers_per_queue; }
};

// A bit for each byte of UB, then of the shared part of GM. The dumps are private, and left out.
using ByteSet = std::bitset<kUbBytes + kSharedBytes>;

struct Touched {
  ByteSet read;
  ByteSet written;
  ByteSet updated;  // atomically
};

ByteSet all_of_gm();
// Empty if the operand touches a byte twice, or leaves UB.
ByteSet lanes_of(const Op& op, const Operand& operand);
Touched bytes_touched_by(const Op& op);
// Whether two accesses share a byte within `memory`, in a way for which order matters.
bool clash(const Touched& one, const Touched& other, const ByteSet& memory);

// About half are written with care, and the rest slip here and there.
Program generate(uint64_t seed, bool is_950);

std::string listing_of(const Program& program);

}  // namespace ascsim::random_programs
