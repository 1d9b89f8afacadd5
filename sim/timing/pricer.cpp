#include "sim/timing/pricer.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace ascsim::timing {
namespace {

const VectorCost& cost_of(CostClass kind, const VectorProfile& vector) {
  switch (kind) {
    case CostClass::VectorAlu:
    case CostClass::Transfer:  // within UB
      return vector.alu;
    case CostClass::VectorCast: return vector.cast;
    case CostClass::VectorTranscendental: return vector.transcendental;
    case CostClass::VectorDivide: return vector.divide;
    case CostClass::VectorMultiplyAdd: return vector.multiply_add;
    case CostClass::ReduceRepeat: return vector.reduce_repeat;
    case CostClass::ReduceBlock: return vector.reduce_block;
    case CostClass::ReducePair: return vector.reduce_pair;
    case CostClass::Gather: return vector.gather;
    case CostClass::GatherMask: return vector.gather_mask;
    case CostClass::Sort: return vector.sort;
    case CostClass::Transpose: return vector.transpose;
    case CostClass::Threads:
    case CostClass::Registers: break;
  }
  throw std::logic_error("an instruction has a cost class that the timing model does not know");
}

uint64_t cycles_of_passes(const Cost& cost, const VectorProfile& vector) {
  const auto per_repeat = [&](const VectorCost& each) {
    return cost.element_bytes <= 2 ? each.per_repeat_16 : each.per_repeat_32;
  };
  const Passes& passes = cost.passes;
  const double busy =
      passes.arithmetic * per_repeat(vector.alu) + passes.transcendental * per_repeat(vector.transcendental) +
      passes.divisions * per_repeat(vector.divide) + passes.reductions * per_repeat(vector.reduce_repeat);
  return static_cast<uint64_t>(busy * cost.repeats) + uint64_t{passes.drains} * vector.alu.latency;
}

}  // namespace

void Pricer::begin_launch(const LaunchInfo& launch) {
  ordered_pipes_ = launch.ordered_pipes;
  warp_schedule_.begin_launch(launch.cores);
  l2_.reset(profile_.memory.l2_bytes);
  if (scalar_caches_.size() < launch.cores) scalar_caches_.resize(launch.cores);
  for (CoreId core = 0; core < launch.cores; ++core) scalar_caches_[core].reset(profile_.scalar);
}

Price Pricer::price(const WorkStep& step) {
  if (step.cost.kind == CostClass::Threads) return warp_schedule_.take_price(step.issue.core);
  if (step.cost.kind == CostClass::Registers) {
    return {.cycles = register_schedule_.cycles(step.cost.registers->steps, profile_.registers)};
  }
  const PipeProfile& pipe = profile_.pipes[step.issue.pipe];
  Price price = pipe.link_bytes != 0 ? transfer(step) : vector_work(step);
  price.cycles = std::max<uint64_t>(price.cycles + cycles_of_passes(step.cost, profile_.vector), pipe.min_cycles);
  if (ordered_pipes_[step.issue.pipe]) {
    price.cycles += price.latency;
    price.latency = 0;
  }
  return price;
}

uint64_t Pricer::cycles(const ScalarStep& step) {
  const ScalarAccess& access = step.access;
  if (access.space != Space::GM) return profile_.scalar.ub_access;
  const bool cached = !access.traits.bypasses_cache && access.kind != AccessKind::Atomic;
  if (cached && scalar_caches_[step.issue.core].touch(access.buffer, access.bytes.begin)) {
    return profile_.scalar.cache_hit;
  }
  // A store through the cache fetches its line first.
  const bool only_writes = !cached && access.kind == AccessKind::Write;
  Traffic traffic;
  l2_.access(access.buffer, Footprint(access.bytes), only_writes, traffic);
  return profile_.scalar.cache_hit + (only_writes ? profile_.memory.write_latency : read_latency(traffic));
}

uint64_t Pricer::cycles(const CacheStep& step) {
  if (step.of_dma_cache) return profile_.scalar.issue;
  ScalarCache& cache = scalar_caches_[step.issue.core];
  if (step.entire) {
    cache.invalidate_all();
  } else {
    cache.invalidate(step.buffer, step.bytes);
  }
  return profile_.scalar.cache_hit;
}

Price Pricer::transfer(const WorkStep& step) {
  Traffic traffic;
  bool writes = false;
  for (const Access& access : step.accesses) {
    if (access.space != Space::GM) continue;
    l2_.access(access.buffer, access.bytes, access.writes(), traffic);
    writes = writes || access.writes();
  }
  const uint32_t link_bytes = profile_.pipes[step.issue.pipe].link_bytes;
  return {.cycles = (traffic.touched + link_bytes - 1) / link_bytes,
          .latency = writes ? profile_.memory.write_latency : read_latency(traffic),
          .l2_bytes = traffic.touched,
          .hbm_bytes = traffic.fetched + traffic.written_back};
}

Price Pricer::vector_work(const WorkStep& step) const {
  const VectorCost& cost = cost_of(step.cost.kind, profile_.vector);
  const auto inputs = std::count_if(step.accesses.begin(), step.accesses.end(),
                                    [](const Access& access) { return access.space == Space::UB && !access.writes(); });
  const double arithmetic = step.cost.element_bytes <= 2 ? cost.per_repeat_16 : cost.per_repeat_32;
  const double per_repeat = std::max(arithmetic, static_cast<double>(inputs) * profile_.vector.per_input);
  return {.cycles = static_cast<uint64_t>(std::llround(per_repeat * step.cost.repeats)), .latency = cost.latency};
}

uint32_t Pricer::read_latency(const Traffic& traffic) const {
  return traffic.fetched != 0 ? profile_.memory.hbm_latency : profile_.memory.l2_latency;
}

}  // namespace ascsim::timing
