// The syncs of all the cases, grouped into what a user would remove with one edit.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "rerun/advice/survey.h"
#include "rerun/advice/sync_source.h"

namespace ascsim::tool::advisor {

struct SyncUse {
  size_t case_index = 0;
  const SurveyedSync* sync = nullptr;
  size_t depth = 0;  // of the frame to change: the first whose function does more than this sync

  const CodeLine& place() const { return sync->stack[depth]; }
};

// The calls of one line, and of the lines that hold the other halves of its flags and mutexes.
struct Candidate {
  std::vector<SyncUse> uses{};
  // Set if these are only the calls of another candidate that come through some of its helper's callers.
  std::optional<size_t> part_of{};

  // It stops every pipe, so flags may do in its place.
  bool is_wide() const;
};

// `is_kept` vetoes a candidate by any one of its syncs. Parts come after their whole.
std::vector<Candidate> candidates_in(std::span<const Survey> surveys, SyncSources& sources,
                                     const std::function<bool(const SyncUse&)>& is_kept);

}  // namespace ascsim::tool::advisor
