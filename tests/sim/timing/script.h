#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "sim/timing/timing_model.h"

namespace ascsim::testing {

// Plays a written list of steps to the timing model, in place of the cores, and keeps the timeline.
class Script final : public TimelineObserver {
 public:
  // Cores skip their set-up unless `sets_up`, so that the timeline holds only the script.
  explicit Script(const Chip& chip, BlockId blocks = 1, CoreId cores = 1, bool sets_up = false);

  // The blocks and cores above then count those of both kinds, and must be as many.
  Script& with(CoreMix mix);

  // These say where later steps come from.
  Script& block(BlockId id);
  Script& at(SiteId site);
  Script& code(uint32_t instructions);
  Script& next_round();

  Script& work(const char* api, Pipe pipe, Cost cost, const std::vector<Access>& accesses);
  Script& vector(const char* api, Cost cost, int inputs = 1);
  Script& load(BufferId buffer, const Footprint& bytes, AccessTraits traits = {});
  Script& store(BufferId buffer, const Footprint& bytes, AccessTraits traits = {});
  Script& scalar(const ScalarAccess& access = {});
  Script& sync(const char* api, Pipe pipe, SyncStep step);
  Script& set(Pipe from, Pipe to, TokenId token);
  Script& wait(Pipe from, Pipe to, TokenId token);
  Script& barrier(Pipe pipe);  // S stands for all pipes
  Script& end_block(bool completed = true);
  Script& then(std::function<void()> action);

  // The steps that `steps` adds are announced as held, and run at this block's next release().
  Script& held(const std::function<void()>& steps);
  Script& release();

  void add_observer(TimelineObserver& observer) { model_.add_observer(observer); }
  // Fails the test if SystemC warns, or if the timeline breaks an order that it promises.
  LaunchTiming run();

  // The spans of that call, without those in which S issues it.
  std::vector<Span> spans(std::string_view api) const;
  std::vector<Span> spans(SpanKind kind) const;
  Span span(std::string_view api) const;

  LaunchInfo launch;
  Cycle progress = 0;

 private:
  struct Block {
    uint64_t sequence = 0;
    bool begun = false;
    std::vector<std::function<void()>> held;
  };

  Issue next_issue(const char* api, Pipe pipe);
  Script& announce(const Issue& issue, const std::optional<SyncStep>& sync, const std::function<void(Issue)>& run);

  bool run_round();
  void on_span(const Span& span) override;
  void on_stall(const Span& span) override;
  void on_progress(Cycle cycle) override { progress = cycle; }

  struct Lane {
    Cycle free_at = 0;
    bool stalled = false;
  };

  TimingModel model_;
  std::vector<std::vector<std::function<void()>>> rounds_{1};
  size_t next_round_ = 0;
  std::vector<Block> blocks_;
  Issue position_;
  bool holding_ = false;
  std::vector<Span> spans_;
  std::vector<PerPipe<Lane>> lanes_;
};

inline Footprint bytes(int64_t count, int64_t from = 0) { return Footprint({from, from + count}); }
inline Cost alu(uint32_t repeats) { return {.repeats = repeats}; }

}  // namespace ascsim::testing
