// The narrow syncs that can stand in for a PIPE_ALL: a flag pair between two pipes, or a barrier on one.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/events/observer.h"
#include "sim/events/sync_editor.h"

namespace ascsim::tool::advisor {

// One bit for each pair of pipes.
using EdgeSet = uint64_t;
inline constexpr size_t kEdgeCount = kPipeCount * kPipeCount;

constexpr size_t number_of(SyncEdge edge) { return index_of(edge.from) * kPipeCount + index_of(edge.to); }
constexpr EdgeSet set_of(SyncEdge edge) { return EdgeSet{1} << number_of(edge); }
std::vector<SyncEdge> edges_in(EdgeSet edges);

// "V_MTE2" or "PipeBarrier<PIPE_V>".
std::string sync_name(SyncEdge edge);

// For each pair of pipes, a bit for each event id that some run uses.
using UsedIds = std::array<uint8_t, kEdgeCount>;

// Every set comes before any wait, so that no edge has to wait for another.
std::vector<SyncCall> calls_for(EdgeSet edges, const UsedIds& used);

}  // namespace ascsim::tool::advisor
