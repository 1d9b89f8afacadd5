// The checker alone, on one core's double-buffered add of 4 KiB tiles: 9 memory events and 8 flag operations a tile.
#include <benchmark/benchmark.h>

#include <array>
#include <deque>

#include "hazard/checker.h"
#include "tests/benchmarks/stopwatch.h"

namespace ascsim::benchmarks {
namespace {

constexpr int64_t kTileBytes = 4096;
constexpr int64_t kEventsPerTile = 9;

class AddStream final : WriteLog {
 public:
  AddStream(int64_t tiles, bool waits_for_loads) : tiles_(tiles), waits_for_loads_(waits_for_loads) {
    buffers_.emplace_back();
    for (int tensor = 0; tensor < kTensors; ++tensor) buffers_.push_back({Space::GM, {0, tiles * kTileBytes}});
  }

  // Returns the number of findings.
  size_t check() {
    hazard::Checker checker;
    checker_ = &checker;
    const CoreKind kind{.pipes = set_of({Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3}),
                        .memories = memories_of({{Space::UB, {192 << 10}}})};
    checker.on_launch_begin({.kernel = "add", .vector_kind = kind, .buffers = &buffers_});
    checker.on_block_begin(0, 0);
    for (int64_t tile = 0; tile < tiles_; ++tile) send_tile(tile);
    checker.on_block_end(issue(Pipe::S, 0), true);
    checker.on_launch_end();
    return checker.findings().size();
  }

 private:
  enum Tensor : uint8_t { kX, kY, kZ, kTensors };
  enum Flag : uint8_t { kInputsFree, kLoaded, kAdded, kOutputFree };

  void send_tile(int64_t tile) {
    const int64_t slot = tile % 2;
    const auto in_ub = [=](Tensor tensor, AccessKind kind) {
      return access(Space::UB, kind, kNoBuffer, tensor * 2 + slot);
    };
    const auto in_gm = [=](Tensor tensor, AccessKind kind) { return access(Space::GM, kind, tensor + 1, tile); };
    using enum AccessKind;
    if (tile >= 2) wait(kInputsFree, slot);
    work(Pipe::MTE2, 1, std::array{in_gm(kX, Read), in_ub(kX, Write)});
    work(Pipe::MTE2, 2, std::array{in_gm(kY, Read), in_ub(kY, Write)});
    set(kLoaded, slot);
    if (waits_for_loads_) wait(kLoaded, slot);
    if (tile >= 2) wait(kOutputFree, slot);
    work(Pipe::V, 3, std::array{in_ub(kX, Read), in_ub(kY, Read), in_ub(kZ, Write)});
    set(kInputsFree, slot);
    set(kAdded, slot);
    wait(kAdded, slot);
    work(Pipe::MTE3, 4, std::array{in_ub(kZ, Read), in_gm(kZ, Write)});
    set(kOutputFree, slot);
  }

  static Access access(Space space, AccessKind kind, BufferId buffer, int64_t tile) {
    return {space, kind, buffer, Footprint({tile * kTileBytes, (tile + 1) * kTileBytes}), sizeof(float)};
  }
  Issue issue(Pipe pipe, SiteId site) { return {.pipe = pipe, .sequence = ++sequence_, .site = site}; }
  void work(Pipe pipe, SiteId site, std::span<const Access> accesses) {
    checker_->on_work({issue(pipe, site), {}, accesses, *this});
  }

  SyncStep flag_step(Flag flag, int64_t slot, bool sets) {
    constexpr std::array<SyncEdge, 4> kEdges{
        {{Pipe::V, Pipe::MTE2}, {Pipe::MTE2, Pipe::V}, {Pipe::V, Pipe::MTE3}, {Pipe::MTE3, Pipe::V}}};
    const SyncEdge edge = kEdges.at(flag);
    SyncStep step{.issue = issue(sets ? edge.from : edge.to, 5 + flag), .from = edge.from, .to = edge.to};
    step.id = static_cast<uint8_t>(slot);
    const TokenId token = 1 + flag * 2 + step.id;
    if (sets) step.signals = token;
    if (!sets) step.waits.push_back(token);
    return step;
  }
  void set(Flag flag, int64_t slot) { checker_->on_sync(flag_step(flag, slot, true)); }
  void wait(Flag flag, int64_t slot) { checker_->on_sync(flag_step(flag, slot, false)); }

  bool changed(const Access& /*write*/, ByteRange /*range*/) const override { return true; }

  int64_t tiles_;
  bool waits_for_loads_;
  std::deque<BufferInfo> buffers_;
  Observer* checker_ = nullptr;
  uint64_t sequence_ = 0;
};

void checker_alone(benchmark::State& state) {
  if (AddStream(8, /*waits_for_loads=*/false).check() == 0) return state.SkipWithError("a missing flag went unseen");
  const int64_t tiles = state.range(0) / kEventsPerTile;
  Best best;
  while (state.KeepRunning()) {
    size_t findings = 0;
    best.add(seconds_of([&] { findings = AddStream(tiles, /*waits_for_loads=*/true).check(); }));
    if (findings != 0) return state.SkipWithError("the stream is not clean");
  }
  state.counters["events_per_second"] = static_cast<double>(tiles * kEventsPerTile) / best.value();
}

BENCHMARK(checker_alone)->Unit(benchmark::kMillisecond)->RangeMultiplier(10)->Range(10'000, 10'000'000)->MinTime(1);

}  // namespace
}  // namespace ascsim::benchmarks
