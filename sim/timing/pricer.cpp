#include "sim/timing/pricer.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "sim/timing/cube_prices.h"

namespace ascsim::timing {
namespace {

const VectorCost& cost_of(const Cost& cost, const VectorProfile& vector) {
  switch (cost.kind) {
    case CostClass::VectorAlu:
    case CostClass::Transfer:  // within UB
      return vector.alu;
    case CostClass::VectorCast: return vector.cast;
    case CostClass::VectorTranscendental: return vector.transcendental;
    case CostClass::VectorDivide:
      if (!cost.of_integers) return vector.divide;
      return cost.element_bytes == 8 ? vector.wide_divide : vector.integer_divide;
    case CostClass::VectorMultiplyAdd: return vector.multiply_add;
    case CostClass::ReduceRepeat: return vector.reduce_repeat;
    case CostClass::ReduceBlock: return vector.reduce_block;
    case CostClass::ReducePair: return vector.reduce_pair;
    case CostClass::Gather: return vector.gather;
    case CostClass::GatherMask: return vector.gather_mask;
    case CostClass::Sort: return vector.sort;
    case CostClass::Transpose: return vector.transpose;
    case CostClass::Product:
    case CostClass::CubeMove:
    case CostClass::ImageLoad:
    case CostClass::ResultOut:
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

Pricer::Pricer(const TimingProfile& profile) : profile_(profile) {
  if (const RegisterProfile* registers = profile.registers) register_schedule_.emplace(*registers);
  if (const ThreadProfile* threads = profile.threads) warp_schedule_.emplace(*threads, l2_);
}

void Pricer::begin_launch(const LaunchInfo& launch) {
  ordered_pipes_ = launch.vector_kind.ordered_pipes;
  if (warp_schedule_) warp_schedule_->begin_launch(launch.cores);
  l2_.reset(profile_.memory);
  shared_lines_.reset(launch.cores);
  transfers_.reset(launch.placement());
  if (scalar_caches_.size() < launch.cores) scalar_caches_.resize(launch.cores);
  for (CoreId core = 0; core < launch.cores; ++core) scalar_caches_[core].reset(profile_.scalar);
}

Price Pricer::price(const WorkStep& step) {
  const PipeProfile& pipe = profile_.pipes[step.issue.pipe];
  switch (step.cost.kind) {
    case CostClass::Threads: return warp_schedule_.value().take_price(step.issue.core);
    case CostClass::Registers: return {.cycles = register_schedule_.value().cycles(*step.cost.registers)};
    case CostClass::Product: return price_of_product(step.cost.cube, profile_.cube);
    case CostClass::CubeMove:
    case CostClass::ImageLoad: {
      const Price move = price_of_move(step, profile_.cube);
      return {std::max<uint64_t>(move.cycles, pipe.min_cycles), move.latency};
    }
    case CostClass::ResultOut: return results(step);
    default: break;
  }
  // Bursts that adjoin in GM are one run of the footprint, but each takes a cycle of the link.
  if (pipe.link_bytes != 0)
    return transfer(step,
                    std::max<uint64_t>(step.cost.repeats, cycles_of_layout_change(step.cost.cube, profile_.cube)));
  Price price = vector_work(step);
  price.cycles = std::max<uint64_t>(price.cycles + cycles_of_passes(step.cost, profile_.vector), pipe.min_cycles);
  if (ordered_pipes_[step.issue.pipe]) {
    price.cycles += price.latency;
    price.latency = 0;
  }
  return price;
}

Price Pricer::transfer(const WorkStep& step, uint64_t least_cycles) {
  if (transfers_.announce(step, least_cycles)) return {.comes_later = true};
  return {profile_.pipes[step.issue.pipe].min_cycles};
}

Price Pricer::results(const WorkStep& step) {
  const uint64_t cycles = cycles_of_results(step.cost.cube, profile_.cube);
  if (transfers_.announce(step, cycles)) return {.comes_later = true};
  return {cycles + profile_.cube.move_start, profile_.cube.move_latency};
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
  const uint32_t turns = shared_lines_.cores_ahead(step.issue, access.buffer, access.bytes.begin);
  return profile_.scalar.cache_hit + turns * profile_.memory.same_line_turn +
         (only_writes ? uint32_t{profile_.memory.write_latency} : read_latency(traffic));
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

Price Pricer::vector_work(const WorkStep& step) {
  const VectorProfile& vector = profile_.vector;
  const VectorCost& cost = cost_of(step.cost, vector);
  double per_repeat = step.cost.element_bytes <= 2 ? cost.per_repeat_16 : cost.per_repeat_32;
  if (vector.banks == VectorProfile::Banks::Grouped) {
    per_repeat = std::max(per_repeat, cost.operand_reads * banks_.cycles_per_repeat(step.cost.operands));
  } else {
    const auto inputs = std::count_if(step.accesses.begin(), step.accesses.end(), [](const Access& access) {
      return access.space == Space::UB && !access.writes();
    });
    const double in_ub =
        static_cast<double>(inputs) * vector.per_input + InterleavedBanks::stalls_per_repeat(step.cost.operands);
    per_repeat = std::max(per_repeat, in_ub);
  }
  return {.cycles = static_cast<uint64_t>(std::llround(per_repeat * step.cost.repeats)), .latency = cost.latency};
}

uint32_t Pricer::read_latency(const Traffic& traffic) const {
  return traffic.fetched != 0 ? profile_.memory.hbm_latency : profile_.memory.l2_latency;
}

}  // namespace ascsim::timing
