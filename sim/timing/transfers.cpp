#include "sim/timing/transfers.h"

#include <algorithm>

namespace ascsim::timing {
namespace {

uint64_t scaled(uint64_t count, double factor) { return static_cast<uint64_t>(static_cast<double>(count) * factor); }

bool starts_within_sectors(const Footprint& bytes) {
  const std::span<const Stripe> stripes = bytes.stripes();
  return std::any_of(stripes.begin(), stripes.end(),
                     [](const Stripe& stripe) { return (stripe.begin | stripe.stride) % L2Cache::kSectorBytes != 0; });
}

}  // namespace

void Transfers::reset(const Placement& placement) {
  placement_ = placement;
  waiting_.resize(placement.cores);
  for (auto& queues : waiting_) {
    for (const Pipe pipe : kPipes) queues[pipe].clear();
  }
}

bool Transfers::announce(const WorkStep& step, uint64_t least_cycles) {
  for (const Access& access : step.accesses) {
    if (access.space != Space::GM || access.bytes.empty()) continue;
    boost::circular_buffer<Waiting>& queue = waiting_[step.issue.core][step.issue.pipe];
    if (queue.full()) queue.set_capacity(std::max<size_t>(16, 2 * queue.capacity()));
    queue.push_back({access.bytes, access.buffer, access.kind, access.traits.bypasses_l2,
                     static_cast<uint32_t>(least_cycles),
                     shared_lines_.cores_ahead(step.issue, access.buffer, access.bytes.hull().begin)});
    return true;
  }
  return false;
}

Price Transfers::start(CoreId core, Pipe pipe) {
  boost::circular_buffer<Waiting>& queue = waiting_[core][pipe];
  PipeProfile link = profile_.pipes[pipe];
  if (pipe == Pipe::MTE2 && placement_.is_cube_core(core)) link.open_requests = profile_.cube.open_loads;
  const Price price = price_of(queue.front(), link);
  queue.pop_front();
  return price;
}

Price Transfers::price_of(const Waiting& transfer, const PipeProfile& pipe) {
  const MemoryProfile& memory = profile_.memory;
  Traffic traffic;
  l2_.access(transfer.buffer, transfer.bytes, transfer.kind, transfer.bypasses_l2, traffic);
  if (starts_within_sectors(transfer.bytes)) {
    traffic.touched = scaled(traffic.touched, memory.misaligned_cost);
    traffic.fetched = scaled(traffic.fetched, memory.misaligned_cost);
  }

  const bool reads = transfer.kind == AccessKind::Read;
  const uint32_t turns = transfer.cores_ahead * memory.same_line_turn;
  const uint32_t hit_latency = (reads ? memory.l2_latency : memory.write_latency) + turns;
  const uint32_t miss_latency = memory.hbm_latency + turns;
  const uint64_t in_flight = (traffic.requests - traffic.missed) * hit_latency + traffic.missed * miss_latency;
  const uint64_t link_cycles = std::max<uint64_t>(traffic.touched / pipe.link_bytes, transfer.least_cycles);
  return {.cycles = std::max<uint64_t>(link_cycles, pipe.min_cycles),
          .latency = traffic.missed != 0 ? miss_latency : hit_latency,
          .l2_bytes = traffic.touched,
          .hbm_bytes = traffic.fetched + traffic.written_back,
          .request_cycles = pipe.open_requests == 0 ? 0 : static_cast<uint32_t>(in_flight / pipe.open_requests),
          .waits_for_hbm = traffic.missed != 0};
}

}  // namespace ascsim::timing
