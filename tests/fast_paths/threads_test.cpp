#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "kernel_operator.h"
#include "tests/fast_paths/differential.h"

// This code is not instrumented, so it calls the hooks itself.
// NOLINTBEGIN(bugprone-reserved-identifier): clang chooses the names
extern "C" {
void __tsan_read1(void*);
void __tsan_read2(void*);
void __tsan_read4(void*);
void __tsan_read8(void*);
void __tsan_read16(void*);
void __tsan_write1(void*);
void __tsan_write2(void*);
void __tsan_write4(void*);
void __tsan_write8(void*);
void __tsan_write16(void*);
void __tsan_volatile_read4(void*);
void* __wrap_memmove(void*, const void*, size_t);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace ascsim::fast_paths {
namespace {

enum class Act : uint8_t { Load, Store, Update, Move, VolatileLoad, Atomic, Barrier, Fence, Invalidate, Shuffle };
enum class Array : uint8_t { Input, InPlace, Output, Tile, SecondTile, ByThread };
enum class Walk : uint8_t { OverGrid, OwnChunk, Backwards, Neighbour, OnePlace, Scattered };
enum class Slip : uint8_t { None, PastTheEnd, Misaligned };

struct ThreadOp {
  Act act;
  Array array;
  Walk walk;
  uint32_t log_bytes;
  uint32_t skipped_by;  // each thread whose number this divides; 0 for none
  uint32_t stored_mask;
  Slip slip;  // of the last thread, in its last iteration
};

struct ThreadProgram {
  uint32_t threads;
  uint32_t iterations;
  std::vector<ThreadOp> ops;
};

constexpr size_t kMostThreadOps = 8;
constexpr uint32_t kTileBytes = 16 << 10;
constexpr uint32_t kWidestBytes = 16;

struct ThreadState {
  const ThreadProgram& program;
  const std::array<std::byte*, 5>& arrays;
  uint32_t iteration = 0;
  uint64_t value = threadIdx.x;

  std::byte* address(const ThreadOp& op) const {
    const auto array =
        static_cast<size_t>(op.array == Array::ByThread ? Array{static_cast<uint8_t>(threadIdx.x / 3 % 2)} : op.array);
    const bool in_ub = op.array == Array::Tile || op.array == Array::SecondTile;
    const uint32_t threads = in_ub ? blockDim.x : blockDim.x * gridDim.x;
    const uint32_t thread = in_ub ? threadIdx.x : blockIdx.x * blockDim.x + threadIdx.x;
    const std::array elements{iteration * threads + thread,
                              thread * program.iterations + iteration,
                              (program.iterations - iteration) * threads - 1 - thread,
                              iteration * threads + (thread + 33) % threads,
                              iteration,
                              (thread * 2654435761U + iteration * 40503U) >> 22};
    size_t offset = size_t{elements.at(static_cast<size_t>(op.walk))} << op.log_bytes;
    if (threadIdx.x + 1 == blockDim.x && iteration + 1 == program.iterations) {
      if (op.slip == Slip::PastTheEnd) offset = in_ub ? kTileBytes : kTensorBytes;
      if (op.slip == Slip::Misaligned) ++offset;
    }
    return arrays.at(array) + offset;
  }
};

// Each place in a program has call sites of its own.
template <size_t kPlace>
void perform(const ThreadOp& op, ThreadState& state) {
  constexpr std::array kReads{__tsan_read1, __tsan_read2, __tsan_read4, __tsan_read8, __tsan_read16};
  constexpr std::array kWrites{__tsan_write1, __tsan_write2, __tsan_write4, __tsan_write8, __tsan_write16};
  std::byte* const at = state.address(op);
  const size_t bytes = size_t{1} << op.log_bytes;
  std::array<uint64_t, kWidestBytes / sizeof(uint64_t)> words{};
  if (op.act == Act::Load || op.act == Act::Update || op.act == Act::VolatileLoad) {
    (op.act == Act::VolatileLoad ? __tsan_volatile_read4 : kReads.at(op.log_bytes))(at);
    std::memcpy(words.data(), at, bytes);
    state.value = state.value * 31 + words[0] + words[1] + kPlace;
  }
  if (op.act == Act::Store || op.act == Act::Update) {
    kWrites.at(op.log_bytes)(at);
    words.fill(0);
    words.at(bytes / kWidestBytes) = state.value & op.stored_mask;
    std::memcpy(at, words.data(), bytes);
  }
  // Its length differs between threads, and may be too long to be compared.
  if (op.act == Act::Move)
    __wrap_memmove(at, state.arrays[0] + size_t{4} * threadIdx.x, threadIdx.x % 40 < 30 ? bytes : 24);
  if (op.act == Act::Atomic) asc_atomic_add(reinterpret_cast<int32_t*>(at), 1);
  if (op.act == Act::Barrier) asc_syncthreads();
  if (op.act == Act::Fence) asc_threadfence();
  if (op.act == Act::Invalidate)
    abi::invalidate_thread_cache("asc_dcci", reinterpret_cast<uintptr_t>(at), op.log_bytes == 0);
  if (op.act == Act::Shuffle) state.value += asc_shfl_xor(static_cast<int32_t>(state.value), 1);
}

template <size_t... kPlaces>
constexpr auto performers(std::index_sequence<kPlaces...> /*places*/) {
  return std::array{perform<kPlaces>...};
}

void run_thread(const ThreadProgram* program, const std::array<std::byte*, 5>* arrays) {
  constexpr auto kPerformers = performers(std::make_index_sequence<kMostThreadOps>());
  for (ThreadState state{*program, *arrays}; state.iteration < program->iterations; ++state.iteration) {
    for (size_t place = 0; place < program->ops.size(); ++place) {
      const ThreadOp& op = program->ops[place];
      if (op.skipped_by == 0 || threadIdx.x % op.skipped_by != 0) kPerformers.at(place)(op, state);
    }
  }
}

ThreadOp draw_thread_op(Dice& dice, bool is_careful) {
  using enum Act;
  if (is_careful) {
    const Act act = dice.one_of({Load, Load, Store, Update, Barrier, Shuffle});
    const Array array = act == Load     ? Array::Input
                        : act == Update ? Array::InPlace
                                        : dice.one_of({Array::InPlace, Array::Output, Array::Tile});
    return {act,
            array,
            act == Load ? static_cast<Walk>(dice.below(6)) : Walk::OverGrid,
            act == Load ? dice.below(5) : 2,
            act == Barrier ? 0 : dice.one_of({0U, 0U, 3U}),
            dice.one_of({0U, 1U, UINT32_MAX}),
            Slip::None};
  }
  const Act act = dice.one_of(
      {Load, Load, Load, Store, Store, Store, Update, Move, VolatileLoad, Atomic, Barrier, Fence, Invalidate, Shuffle});
  return {act,
          static_cast<Array>(dice.below(6)),
          static_cast<Walk>(dice.below(6)),
          act == VolatileLoad || act == Atomic ? 2 : dice.below(5),
          dice.one_of({0U, 0U, 0U, 2U, 7U}),
          dice.one_of({0U, 1U, UINT32_MAX}),
          dice.one_in(12) ? dice.one_of({Slip::PastTheEnd, Slip::Misaligned}) : Slip::None};
}

Kernel draw_thread_kernel(Dice& dice) {
  const bool is_careful = dice.one_in(3);
  std::vector<ThreadProgram> calls(is_careful ? 1 : 1 + dice.below(2));
  for (ThreadProgram& call : calls) {
    call = {dice.one_of({5U, 32U, 45U, 64U}), 1 + dice.below(4), {}};
    call.ops.resize(1 + dice.below(dice.one_in(2) ? kMostThreadOps : 3));
    for (ThreadOp& op : call.ops) op = draw_thread_op(dice, is_careful);
  }
  return {1 + dice.below(3), [calls](const Tensors& tensors) {
            const auto tile = [](uint32_t offset) {
              return reinterpret_cast<std::byte*>(abi::declare_ub("Alloc", offset, kTileBytes).address);
            };
            const std::array arrays{tensors.input, tensors.in_place, tensors.output, tile(0), tile(kTileBytes)};
            for (const ThreadProgram& call : calls) {
              asc_vf_call<run_thread>(dim3(call.threads), &call, &arrays);
              // The next call then meets what other cores have written. Three blocks do not run at once.
              if (AscendC::GetBlockNum() == 2) AscendC::SyncAll();
            }
            AscendC::PipeBarrier<PIPE_ALL>();
          }};
}

TEST(FastPaths, ChangeNothingOfRandomThreads) {
  std::map<std::string, int> tally = compare_paths(draw_thread_kernel);
  for (const char* code :
       {"clean", "simt-race", "core-race", "stale-cache", "uninitialised", "out-of-bounds", "misaligned"}) {
    EXPECT_GT(tally[code], 0) << code;
  }
}

}  // namespace
}  // namespace ascsim::fast_paths
