// The reports of many runs, as `ascsim test` writes them and `ascsim merge` joins them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "report/extent.h"
#include "report/report.h"

namespace ascsim::tool {

struct Shard {
  size_t index = 1;  // from 1
  size_t count = 1;
};

struct SuiteReport {
  std::vector<RunReport> cases{};
  std::vector<Extent> extents{};
  Shard shard{};
};

// If a shard is missing, the result has no verdict. Throws InputError if one is there twice, or if they are shards of
// different divisions.
SuiteReport merged(std::span<const SuiteReport> parts);

}  // namespace ascsim::tool
