#include "sim/timing/warp_schedule.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace ascsim::timing {
namespace {

constexpr uint8_t kWideLaneBytes = 8;
constexpr uint64_t kLanesOfWarp = 32;

}  // namespace

void WarpSchedule::begin_launch(CoreId cores) {
  calls_.assign(cores, {});
  atomic_queues_.clear();
  contended_lines_ = 0;
}

void WarpSchedule::run(CoreId core, const WarpTrace& trace) {
  call_ = &calls_[core];
  trace_ = &trace;
  if (trace.starts_call) {
    call_->cache.reset(std::min<int64_t>(trace.free_ub_bytes, profile_.most_cache_bytes), profile_.cache_ways);
    call_->atomics_done.clear();
    call_->now = call_->port_free = call_->write_path_free = call_->stores_done = 0;
  }
  const double start = call_->now;
  call_->now += trace.starts_call ? profile_.call : profile_.barrier;
  if (std::exchange(call_->is_first, false)) call_->now += profile_.first_call;
  run_warps();
  if (trace.ends_call) call_->now = std::max(call_->now, call_->stores_done);
  call_->unpriced += call_->now - start;
}

Price WarpSchedule::take_price(CoreId core) {
  Call& call = calls_[core];
  const Traffic traffic = std::exchange(call.traffic, {});
  return {.cycles = static_cast<uint64_t>(std::llround(std::exchange(call.unpriced, 0))),
          .l2_bytes = traffic.touched,
          .hbm_bytes = traffic.fetched + traffic.written_back,
          .since_launch = static_cast<uint64_t>(std::llround(std::exchange(call.since_launch, 0)))};
}

void WarpSchedule::run_warps() {
  schedulers_free_.assign(profile_.schedulers, 0);
  warps_.clear();
  waiting_.clear();
  for (const WarpTrace::Warp& steps : trace_->warps) {
    const auto index = static_cast<uint32_t>(warps_.size());
    warps_.push_back({trace_->steps.data() + steps.first_step, trace_->steps.data() + steps.end_step,
                      &schedulers_free_[index % profile_.schedulers]});
    if (steps.first_step != steps.end_step) waiting_.emplace_back(call_->now, index);
  }
  while (!waiting_.empty()) {
    std::pop_heap(waiting_.begin(), waiting_.end(), std::greater{});
    auto& [time, index] = waiting_.back();
    Warp& warp = warps_[index];
    time = take_step(warp, *warp.next++, time);
    if (warp.next == warp.end || !warp.next->independent) time = std::max(time, warp.loads_done);
    if (warp.next != warp.end) {
      std::push_heap(waiting_.begin(), waiting_.end(), std::greater{});
      continue;
    }
    call_->now = std::max(call_->now, time);
    call_->stores_done = std::max(call_->stores_done, warp.stores_done);
    waiting_.pop_back();
  }
}

double WarpSchedule::take_step(Warp& warp, const WarpStep& step, double now) {
  const bool in_ub = step.space == Space::UB;
  switch (step.kind) {
    case WarpStep::Kind::Compute: return compute(warp, trace_->work[step.first], now);
    case WarpStep::Kind::Load: return in_ub ? access_ub(warp, step, now) : load(warp, step, now);
    case WarpStep::Kind::Store: return in_ub ? access_ub(warp, step, now) : store(warp, step, now);
    case WarpStep::Kind::Atomic: return in_ub ? access_ub(warp, step, now) : update(warp, step, now);
    case WarpStep::Kind::Exchange: return hold_port(now, profile_.port.ub_access) + profile_.latency.exchange;
    case WarpStep::Kind::Fence: break;
  }
  return std::max(now, warp.stores_done);
}

double WarpSchedule::compute(Warp& warp, const WorkCounts& counts, double now) const {
  double interval = 0;
  double delay = 0;
  for (size_t work = 0; work < counts.size(); ++work) {
    interval += counts[work] * profile_.work[work].interval;
    delay += counts[work] * profile_.work[work].delay;
  }
  *warp.scheduler_free = std::max(*warp.scheduler_free, now) + interval;
  return std::max(*warp.scheduler_free, now + delay);
}

double WarpSchedule::pass_port(const WarpStep& gm_access, double now) {
  return hold_port(now, std::max<double>(profile_.port.gm_access, gm_access.count * profile_.port.gm_line));
}

double WarpSchedule::access_ub(Warp& warp, const WarpStep& step, double now) {
  const double turn = step.kind != WarpStep::Kind::Atomic ? profile_.port.ub_turn
                      : step.result_used                  ? profile_.atomic.ub
                                                          : profile_.atomic.ub_posted;
  const double passed = hold_port(now, std::max<double>(profile_.port.ub_access, step.count * turn));
  double& done = step.kind == WarpStep::Kind::Load || step.result_used ? warp.loads_done : warp.stores_done;
  done = std::max(done, passed + profile_.latency.ub);
  return passed;
}

double WarpSchedule::ask_l2(const WarpLine& line, bool writes) {
  static_assert(kWarpLineBytes == L2Cache::kSectorBytes);
  return l2_.access_sector(line.buffer, line.index, writes, call_->traffic) ? profile_.latency.hbm
                                                                            : profile_.latency.l2;
}

double WarpSchedule::load(Warp& warp, const WarpStep& step, double now) {
  const double passed = pass_port(step, now);
  warp.loads_done = std::max(warp.loads_done, passed + profile_.latency.cache);
  ThreadCache::Line uncached;
  for (const WarpLine& line : lines_of(step)) {
    bool hits = false;
    ThreadCache::Line& cached = step.bypasses_cache ? uncached : call_->cache.touch(line, hits);
    if (!hits) cached.arrives_at = hold_port(passed, profile_.port.read) + ask_l2(line, false);
    warp.loads_done = std::max(warp.loads_done, cached.arrives_at);
  }
  return passed;
}

// Returns when the first line sets off, which is what the warp waits for.
double WarpSchedule::send(const WarpStep& step, double now) {
  const double start = std::max(call_->write_path_free, pass_port(step, now));
  const double each = step.lane_bytes == kWideLaneBytes ? profile_.port.wide_write : profile_.port.write;
  call_->write_path_free = start + step.count * each;
  return start;
}

// A store goes through to L2, and takes a place in the cache too.
double WarpSchedule::store(Warp& warp, const WarpStep& step, double now) {
  const double start = send(step, now);
  for (const WarpLine& line : lines_of(step)) {
    ask_l2(line, true);
    if (step.bypasses_cache) continue;
    bool hits = false;
    ThreadCache::Line& cached = call_->cache.touch(line, hits);
    if (!hits) cached.arrives_at = start;
  }
  warp.stores_done = std::max(warp.stores_done, call_->write_path_free + profile_.latency.store);
  return start;
}

double WarpSchedule::update(Warp& warp, const WarpStep& step, double now) {
  const bool posted = !step.result_used && step.lane_bytes < kWideLaneBytes;
  const double start = send(step, now);
  const double sent = call_->write_path_free;
  double& done = step.result_used ? warp.loads_done : warp.stores_done;
  for (const WarpLine& line : lines_of(step)) {
    const double first_answer = ask_l2(line, false);
    const double wait =
        posted ? double{profile_.latency.store} : first_answer + (line.lanes - 1) * profile_.atomic.round_trip;
    done = std::max({done, sent + wait, queue_atomics(line, posted, sent)});
  }
  return start;
}

// Cores are not timed in step with each other here. So the queue of other cores is not waited for in place: the call
// just cannot end before the line has had the time, since the launch began, to serve all that was asked of it so far.
double WarpSchedule::queue_atomics(const WarpLine& line, bool posted, double now) {
  const ThreadAtomicProfile& atomic = profile_.atomic;
  AtomicQueue& queue = atomic_queues_[line.key()];
  if (posted) {
    queue.cycles += line.lanes_on_one_address * atomic.posted;
  } else {
    if (queue.lanes <= kLanesOfWarp && queue.lanes + line.lanes > kLanesOfWarp) ++contended_lines_;
    queue.lanes += line.lanes;
  }
  const double crowding = (std::clamp<uint32_t>(contended_lines_, 1U, atomic.crowd) - 1.0) / (atomic.crowd - 1);
  const double each = std::lerp(atomic.alone, atomic.crowded, crowding);
  call_->since_launch = std::max(call_->since_launch, queue.cycles + static_cast<double>(queue.lanes) * each);

  double& done = call_->atomics_done[line.key()];
  return done =
             std::max(done, now) + (posted ? line.lanes_on_one_address * atomic.posted_by_one_core : line.lanes * each);
}

}  // namespace ascsim::timing
