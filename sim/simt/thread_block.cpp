#include "sim/simt/thread_block.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "sim/core/schedules/reverser.h"
#include "sim/simt/thread_stacks.h"

namespace ascsim {

abi::ThreadIdentity abi::running_thread;

namespace {

constexpr uint32_t kDefaultLaunchBound = 1024;
// Threads that poll UB this often with nobody in the block to answer are waiting for the scalar unit.
constexpr size_t kMostPollsOfUb = size_t{1} << 20;

abi::Dim3 position_in(abi::Dim3 shape, uint32_t index) {
  if (shape.y == 1 && shape.z == 1) return {index, 0U, 0U};
  return {index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y};
}

// Set once any thread of the launch has made a fence for other cores.
struct LaunchFences final : BlockState {
  bool any = false;
};

}  // namespace

ThreadBlock::~ThreadBlock() { drop_workers(); }

void ThreadBlock::drop_workers() {
  for (const Worker& worker : workers_) stacks_->give_back(worker.fiber.stack());
  workers_.clear();
}

ThreadBlock& ThreadBlock::of(const ApiCall& call) {
  auto& block = call.state<ThreadBlock>();
  if (call.require(block.current_ != nullptr, "only a SIMT thread may call it")) return block;
  call.core().end_block(false);
}

void ThreadBlock::run(Core& core, const Issue& call, const ThreadLaunch& launch) {
  core_ = &core;
  stacks_ = &kept_on_device<ThreadBlock, ThreadStacks>();
  launch_ = &launch;
  call_ = call;
  const abi::Dim3 shape = launch.threads;
  if (core.pass().gives_verdict()) log_.emplace(core, call, std::array{shape.x, shape.y, shape.z});
  order_.resize(size_t{shape.x} * shape.y * shape.z);
  if (log_) warps_.emplace(core, call, order_.size());
  std::iota(order_.begin(), order_.end(), 0);
  const Schedule schedule = core.pass().schedule;
  if (schedule.kind == Schedule::Kind::Late) std::reverse(order_.begin(), order_.end());
  if (schedule.kind == Schedule::Kind::Random) {
    std::minstd_rand dice(schedule.seed + call.sequence + call.block);
    for (size_t i = 1; i < order_.size(); ++i) std::swap(order_[i], order_[dice() % (i + 1)]);
  }
  if (const Reverser* reverser = core.pass().reverser;
      reverser != nullptr && reverser->reverses(Reversal::Scope::Threads)) {
    turnstile_.emplace(reverser->reversal(), reverser->reversal().early.thread > reverser->reversal().late.thread);
    at_turnstile_.assign(order_.size(), nullptr);
  }
  if (log_ && core.device().options.takes_fast_paths) shortcuts_.emplace(core, *log_);
  started_ = returned_ = 0;
  a_returned_thread_.reset();
  bound_checked_ = false;
  moved_ = true;
  abi::running_thread = {{}, shape, position_in(launch.grid, core.block()), launch.grid};

  const Core::ThreadScope scope(core, *this);
  while (returned_ < order_.size()) {
    if (!ready_.empty()) {
      Worker& worker = *ready_.front();
      ready_.pop_front();
      // A thousand stacks do not stay in the host's cache.
      if (!ready_.empty()) ready_.front()->fiber.prefetch();
      become(worker.thread);
      resume(worker);
    } else if (started_ < order_.size()) {
      Worker& worker = workers_.emplace_back(stacks_->take());
      worker.fiber.start(&work, this);
      resume(worker);
    } else if (!release_turn(Turnstile::Queue::Early) && !release_warps() && !release_turn(Turnstile::Queue::Passed) &&
               !release_pollers()) {
      release_barrier();
    }
  }
  drop_workers();
  shortcuts_.reset();
  if (!log_ || !warps_) return;
  warps_->end_phase(/*ends_call=*/true);
  warps_.reset();
  log_->end_call();
  log_.reset();
}

void ThreadBlock::resume(Worker& worker) {
  current_ = &worker;
  core_->move_to_stack(worker.fiber.stack(), worker.outermost_frame);
  worker.fiber.resume();
  current_ = nullptr;
  running.lane = nullptr;
  running.threads = nullptr;
}

void ThreadBlock::become(ThreadId thread) {
  abi::running_thread.thread_index = position_in(launch_->threads, thread);
  abi::running_thread.lane = thread % abi::kWarpSize;
  core_->scalar().forget_poll();
  if (warps_) running.lane = &warps_->lane(thread);
  if (log_) log_->switch_to(thread);
  if (shortcuts_) running.threads = this;
}

void ThreadBlock::work(void* block) {
  auto& self = *static_cast<ThreadBlock*>(block);
  Worker& worker = *self.current_;
  worker.outermost_frame = __builtin_frame_address(0);
  self.core_->move_to_stack(worker.fiber.stack(), worker.outermost_frame);
  while (self.started_ < self.order_.size()) {
    worker.thread = self.order_[self.started_++];
    self.become(worker.thread);
    self.launch_->run(self.launch_->arguments.data());
    self.settle_thread();
    if (self.warps_) self.warps_->stop(worker.thread, /*returned=*/true);
    ++self.returned_;
    self.a_returned_thread_ = worker.thread;
    self.moved_ = true;
  }
  worker.fiber.suspend();
}

void ThreadBlock::settle_thread() {
  core_->scalar().settle();
  if (!std::exchange(bound_checked_, true)) check_launch_bound();
}

void ThreadBlock::check_launch_bound() {
  const uint32_t declared = abi::running_thread.launch_bound;
  const uint32_t bound = declared != 0 ? declared : kDefaultLaunchBound;
  if (order_.size() <= bound) return;
  core_->report({.code = Code::BadArgument,
                 .message = fmt::format("{}: {} threads exceed the function's {} launch bound of {}", call_.api,
                                        order_.size(), declared != 0 ? "declared" : "default", bound),
                 .first = {call_},
                 .help = "raise it with __launch_bounds__, or start fewer threads"});
}

void ThreadBlock::wait(Wait reason) {
  settle_thread();
  Worker& worker = *current_;
  worker.wait = reason;
  worker.waits_at = core_->here(Pipe::V);
  moved_ = moved_ || (reason != Wait::Poll && reason != Wait::Turn);
  worker.fiber.suspend();
}

void ThreadBlock::release(Worker& worker) {
  worker.wait = Wait::None;
  ready_.push_back(&worker);
}

void ThreadBlock::wait_at_barrier() {
  if (warps_) warps_->stop(current_->thread, /*returned=*/false);
  wait(Wait::Barrier);
}

void ThreadBlock::yield_to_writers(Space polled) {
  current_->polls = polled;
  wait(Wait::Poll);
}

void ThreadBlock::wait_for_turn(SiteId site, bool is_contested) {
  const Pass& pass = core_->pass();
  if (!pass.reverser->has_patience(pass.work) || !turnstile_->stops(current_->thread, site, is_contested)) return;
  at_turnstile_[current_->thread] = current_;
  wait(Wait::Turn);
}

bool ThreadBlock::release_turn(Turnstile::Queue last) {
  const std::optional<uint32_t> thread = turnstile_ ? turnstile_->let_through(last) : std::nullopt;
  if (!thread) return false;
  core_->pass().reverser->count_reversed(turnstile_->take_reversed());
  release(*at_turnstile_[*thread]);
  return true;
}

const abi::WarpExchange& ThreadBlock::exchange(uint64_t value) {
  current_->given = value;
  if (warps_) running.lane->add({core_->here(Pipe::V).site, 0, WarpStep::Kind::Exchange});
  wait(Wait::Warp);
  return exchanges_[current_->thread / abi::kWarpSize];
}

// Where a warp has diverged, the lanes at the earliest call go first, so that it can come together again.
bool ThreadBlock::release_warps() {
  std::array<const Worker*, 2048 / abi::kWarpSize> leaders{};
  const SiteTable& sites = core_->device().sites;
  const auto is_earlier = [&](const Worker& a, const Worker& b) {
    const auto one = sites.addresses(a.waits_at.site);
    const auto other = sites.addresses(b.waits_at.site);
    return std::lexicographical_compare(one.rbegin(), one.rend(), other.rbegin(), other.rend());
  };
  for (const Worker& worker : workers_) {
    const Worker*& leader = leaders[worker.thread / abi::kWarpSize];
    if (worker.wait == Wait::Warp && (leader == nullptr || is_earlier(worker, *leader))) leader = &worker;
  }
  // A lane at the turnstile may be on its way to the same call.
  for (const Worker& worker : workers_) {
    if (worker.wait == Wait::Turn) leaders[worker.thread / abi::kWarpSize] = nullptr;
  }
  if (std::all_of(leaders.begin(), leaders.end(), [](const Worker* leader) { return leader == nullptr; })) return false;
  exchanges_.assign(leaders.size(), {});
  for (Worker& worker : workers_) {
    const uint32_t warp = worker.thread / abi::kWarpSize;
    if (worker.wait != Wait::Warp || leaders[warp] == nullptr) continue;
    if (worker.waits_at.site != leaders[warp]->waits_at.site) continue;
    exchanges_[warp].active |= 1U << worker.thread % abi::kWarpSize;
    exchanges_[warp].values[worker.thread % abi::kWarpSize] = worker.given;
    release(worker);
  }
  return true;
}

bool ThreadBlock::release_pollers() {
  bool polls_gm = false;
  for (Worker& worker : workers_) {
    if (worker.wait != Wait::Poll) continue;
    polls_gm = polls_gm || worker.polls == Space::GM;
    release(worker);
  }
  if (ready_.empty()) return false;
  fruitless_sweeps_ = std::exchange(moved_, false) ? 0 : fruitless_sweeps_ + 1;
  if (fruitless_sweeps_ > 0 && polls_gm) {
    const abi::ThreadIdentity own = abi::running_thread;
    core_->suspend_polling(ready_.size());
    abi::running_thread = own;
  } else if (fruitless_sweeps_ * ready_.size() > kMostPollsOfUb) {
    core_->stop_launch(Stop::Reason::Unsupported,
                       "ascsim does not model SIMT threads that poll UB for the scalar unit or a copy to answer");
  }
  return true;
}

void ThreadBlock::release_barrier() {
  const Worker* first = nullptr;
  const Worker* elsewhere = nullptr;
  for (Worker& worker : workers_) {
    if (worker.wait != Wait::Barrier) continue;
    if (first == nullptr) first = &worker;
    if (worker.waits_at.site != first->waits_at.site) elsewhere = &worker;
    release(worker);
  }
  if (first == nullptr) return;
  if (a_returned_thread_ || elsewhere != nullptr) {
    Fault fault{.code = Code::Deadlock,
                .severity = Severity::Warning,
                .message = fmt::format("thread {} waits at {}, but thread {} {}", first->thread, first->waits_at.api,
                                       elsewhere != nullptr ? elsewhere->thread : *a_returned_thread_,
                                       elsewhere != nullptr ? "waits at another barrier" : "has returned"),
                .first = {first->waits_at, std::nullopt, "waits here"},
                .notes = {{"it counts as arrived, which shipped kernels rely on, but the vendor documents a deadlock"}},
                .help = "let every thread of the block reach every barrier"};
    if (elsewhere != nullptr) fault.second = FaultAccess{elsewhere->waits_at, std::nullopt, "waits here"};
    core_->report(fault);
  }
  if (log_) log_->end_phase();
  if (warps_) warps_->end_phase(/*ends_call=*/false);
}

void ThreadBlock::record(const ScalarStep& step) {
  moved_ = moved_ || step.changed;
  if (!log_) return;
  ThreadEvent event{step.access, current_->thread, ThreadEvent::Kind::Access, step.changed};
  event.access.site = step.issue.site;
  event.access.traits.by_threads = true;
  // Once there is a fence, an access that may be a flag becomes a step of its own. Other cores then see what was
  // done before it as preceding it, and what is done afterwards as following it.
  const AccessTraits traits = event.access.traits;
  const bool may_be_flag = step.access.space == Space::GM && (traits.is_volatile || traits.bypasses_cache) &&
                           core_->pass().shared_states.get<LaunchFences>().any;
  if (may_be_flag) log_->end_step();
  log_->add(event);
  if (may_be_flag) log_->end_step();
}

// NOLINTBEGIN(bugprone-unchecked-optional-access): `running.threads` is set only while there are shortcuts
bool ThreadBlock::repeat_load(uintptr_t address, int64_t bytes, const void* frame) {
  return shortcuts_->load(address, bytes, frame);
}

bool ThreadBlock::repeat_store(uintptr_t address, int64_t bytes, const void* frame) {
  return shortcuts_->store(address, bytes, frame);
}
// NOLINTEND(bugprone-unchecked-optional-access)

void ThreadBlock::learn(uintptr_t address, Place at, int64_t bytes, AccessKind kind, uint32_t alignment) {
  if (shortcuts_) shortcuts_->learn(address, at, bytes, kind, alignment);
}

void ThreadBlock::settle() {
  if (!shortcuts_) return;
  shortcuts_->settle();
  if (shortcuts_->take_changes()) moved_ = true;
}

void ThreadBlock::forget_accesses() {
  if (shortcuts_) shortcuts_->forget();
}

void ThreadBlock::fence(bool across_cores) {
  if (across_cores && core_->pass().request.blocks > 1) {
    core_->pass().shared_states.get<LaunchFences>().any = true;
    // The flag that follows may be a plain store, which makes no step of its own.
    if (log_) log_->end_step();
  }
  if (log_) log_->add({{}, current_->thread, ThreadEvent::Kind::Fence});
  if (warps_) running.lane->add({core_->here(Pipe::V).site, 0, WarpStep::Kind::Fence});
}

void ThreadBlock::invalidate(Place line, bool entire) {
  if (!log_ || (!entire && line.buffer == kNoBuffer)) return;
  log_->add({{Space::GM, AccessKind::Read, line.buffer, line.range(1)},
             current_->thread,
             entire ? ThreadEvent::Kind::InvalidateAll : ThreadEvent::Kind::InvalidateLine});
}

std::optional<ThreadId> ThreadBlock::running_thread() const {
  return current_ == nullptr ? std::nullopt : std::optional(current_->thread);
}

}  // namespace ascsim
