// The advice as a patch, checked by compiling and rerunning a copy of the sources.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "rerun/advice/survey.h"
#include "rerun/advice/sync_source.h"

namespace ascsim::tool::advisor {

struct AdvicePatch {
  std::string diff{};  // empty if no note has an edit, or the copy failed its check
  std::string remark{};
};

AdvicePatch patch_for(std::span<const FindingReport> notes, std::span<const Simulator> cases,
                      std::span<const Survey> surveys, SyncSources& sources, size_t at_once);

}  // namespace ascsim::tool::advisor
