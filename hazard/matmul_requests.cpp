#include "hazard/matmul_requests.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace ascsim::hazard {
namespace {

constexpr size_t kRecentRequests = 64;

}  // namespace

void MatmulRequests::begin_launch(const Placement& placement) {
  placement_ = placement;
  posted_.clear();
  cores_.assign(placement.mix.is_mixed() ? placement.cores : 0,
                {boost::circular_buffer<Served>(kRecentRequests), boost::circular_buffer<Issue>(kRecentRequests)});
}

// A server takes a request with a wait that has the call site of the request itself.
void MatmulRequests::on_sync(const SyncStep& step) {
  if (step.kind != SyncKind::CrossCore || step.mode != kNoMode) return;
  const Issue& issue = step.issue;
  if (!placement_.is_cube_block(issue.block)) {
    if (step.signals != kNoToken) posted_[step.signals] = issue;
    if (!step.waits.empty()) cores_[issue.core].waits.push_back(issue);
    return;
  }
  const auto posted = step.waits.empty() || issue.pipe != Pipe::S ? posted_.end() : posted_.find(step.waits.front());
  if (posted != posted_.end() && posted->second.site == issue.site)
    cores_[issue.core].served.push_back({issue, posted->second});
}

std::optional<MatmulRequests::Advice> MatmulRequests::advise(const Race& race) const {
  if (cores_.empty() || race.past.on_cube == race.current.on_cube) return std::nullopt;
  const Issue& server = (race.past.on_cube ? race.past : race.current).issue;
  const Issue& access = (race.past.on_cube ? race.current : race.past).issue;
  const auto& served = cores_[server.core].served;
  const auto is_source = [&](const Served& one) {
    return one.taken.block == server.block && one.taken.site == server.site && one.taken.sequence < server.sequence;
  };
  const auto request = std::find_if(served.rbegin(), served.rend(), is_source);
  if (request == served.rend()) return std::nullopt;
  if (request->posted.block != access.block) {
    return Advice{(race.past.on_cube ? race.past : race.current).writes(), Sync{.kind = Sync::Kind::SyncAll}, {}};
  }
  if (request->posted.sequence < access.sequence) return advise_later_access(request->posted, access);
  if (access.pipe == Pipe::S)
    return Advice{false, std::nullopt, "flush the store with DataCacheCleanAndInvalid before the request"};
  return Advice{false, Sync{.from = access.pipe, .to = Pipe::S},
                access.pipe == Pipe::MTE3 && race.past.access.space == Space::GM
                    ? "in SSBuffer mode, a request follows MTE3 only if the MatmulType of an input has a SRCPOS in UB"
                    : ""};
}

MatmulRequests::Advice MatmulRequests::advise_later_access(const Issue& posted, const Issue& access) const {
  const auto& waits = cores_[access.core].waits;
  const auto wait = std::find_if(waits.rbegin(), waits.rend(), [&](const Issue& one) {
    return one.block == access.block && posted.sequence < one.sequence && one.sequence < access.sequence;
  });
  if (wait != waits.rend() && wait->pipe != Pipe::S && wait->pipe != access.pipe) {
    return {true, Sync{.from = wait->pipe, .to = access.pipe},
            fmt::format("in SSBuffer mode, {} holds up only pipe {}", wait->api, name_of(wait->pipe))};
  }
  const std::string_view api = posted.api;
  if (api == "IterateAll<false>")
    return {true, Sync{.kind = Sync::Kind::WaitIterateAll}, "the wait needs waitIterateAll to be true in the request"};
  if (api.ends_with("Batch<false>"))
    return {true, Sync{.kind = Sync::Kind::WaitIterateBatch},
            "the wait needs waitIterateBatch to be true in the request"};
  return {true, std::nullopt,
          fmt::format("{} waits for nothing: the cube core may go on until a synchronous GetTensorC has the last tile",
                      api)};
}

}  // namespace ascsim::hazard
