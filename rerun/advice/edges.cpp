#include "rerun/advice/edges.h"

#include "hazard/finding.h"

namespace ascsim::tool::advisor {
namespace {

// Queues and FetchEventID take the lowest free id, and the device compiler keeps those above this one.
constexpr uint8_t kHighestUserId = 5;

uint8_t highest_unused_id(uint8_t used) {
  for (int id = kHighestUserId; id >= 0; --id) {
    if ((used >> id & 1) == 0) return static_cast<uint8_t>(id);
  }
  return kHighestUserId;  // if it collides, a rerun shows that
}

}  // namespace

std::vector<SyncEdge> edges_in(EdgeSet edges) {
  std::vector<SyncEdge> list;
  for (const Pipe from : kPipes) {
    for (const Pipe to : kPipes) {
      if ((edges & set_of({from, to})) != 0) list.push_back({from, to});
    }
  }
  return list;
}

std::string sync_name(SyncEdge edge) {
  using hazard::Sync;
  return Sync{edge.from == edge.to ? Sync::Kind::Barrier : Sync::Kind::Flag, edge.from, edge.to}.name();
}

std::vector<SyncCall> calls_for(EdgeSet edges, const UsedIds& used) {
  using Kind = SyncCall::Kind;
  std::vector<SyncCall> calls;
  for (const Kind kind : {Kind::Set, Kind::Barrier, Kind::Wait}) {
    for (const SyncEdge edge : edges_in(edges)) {
      if ((edge.from == edge.to) != (kind == Kind::Barrier)) continue;
      calls.push_back({kind, edge.from, edge.to, highest_unused_id(used.at(number_of(edge)))});
    }
  }
  return calls;
}

}  // namespace ascsim::tool::advisor
