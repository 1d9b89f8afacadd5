#include "sim/simt/warp_recorder.h"

#include <algorithm>
#include <unordered_map>

#include "sim/code/machine_code.h"

namespace ascsim {

// What all calls of a launch share.
struct WarpRecorder::Shared final : BlockState {
  bool uses_result(SiteId site) {
    const auto [place, is_new] = results_used.try_emplace(site);
    if (is_new) {
      // The innermost address is in the API's own function.
      const std::span<const uintptr_t> callers = sites->addresses(site);
      place->second = callers.empty() || is_result_used(callers.subspan(1));
    }
    return place->second;
  }

  const SiteTable* sites = nullptr;
  std::unordered_map<SiteId, bool> results_used;
  WarpFolder folder{work_of_block, [this](SiteId site) { return uses_result(site); }};
  std::vector<std::unique_ptr<WarpLanes>> spare_lanes;
};

WarpRecorder::WarpRecorder(Core& core, const Issue& call, size_t threads)
    : core_(core), call_(call), shared_(core.pass().shared_states.get<Shared>()) {
  shared_.sites = &core.device().sites;
  for (size_t first = 0; first < threads; first += abi::kWarpSize) {
    const auto lanes = static_cast<uint32_t>(std::min<size_t>(abi::kWarpSize, threads - first));
    warps_.push_back({.alive = lanes, .running = lanes});
  }
  trace_.warps.resize(warps_.size());
}

std::unique_ptr<WarpLanes> WarpRecorder::take_lanes() {
  if (shared_.spare_lanes.empty()) return std::make_unique<WarpLanes>();
  std::unique_ptr<WarpLanes> lanes = std::move(shared_.spare_lanes.back());
  shared_.spare_lanes.pop_back();
  return lanes;
}

void WarpRecorder::fold(size_t warp) {
  std::unique_ptr<WarpLanes>& lanes = warps_[warp].lanes;
  trace_.warps[warp] = shared_.folder.fold(*lanes, trace_);
  for (LaneTrace& lane : *lanes) lane.clear();
  shared_.spare_lanes.push_back(std::move(lanes));
}

void WarpRecorder::end_phase(bool ends_call) {
  trace_.ends_call = ends_call;
  // The launch may have reserved UB that the kernel never names.
  const auto reserved = static_cast<int64_t>(core_.pass().request.dynamic_ub_bytes);
  trace_.free_ub_bytes = core_.memory().ub_bytes() - std::max(declared_ub_bytes(core_.memory()), reserved);
  core_.announce(&Observer::on_warps, call_, trace_);
  trace_.starts_call = false;
  trace_.warps.assign(warps_.size(), {});
  trace_.steps.clear();
  trace_.lines.clear();
  trace_.work.clear();
  for (Warp& warp : warps_) warp.running = warp.alive;
}

}  // namespace ascsim
