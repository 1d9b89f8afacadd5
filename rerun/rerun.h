// Compiles and runs edited copies of a case. Each run has a process of its own, which prints nothing and
// changes no file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "rerun/revision.h"
#include "run/session/simulation.h"

namespace ascsim::tool {

struct Rerun {
  const Simulator* simulator = nullptr;
  const Revision* revision = nullptr;  // null runs the sources as they are
  Schedule schedule{};
  // These two run in the rerun's process. What `notes` returns after the run comes back in the result.
  std::function<void(Session&)> attach{};
  std::function<nlohmann::json()> notes{};
};

struct RerunResult {
  // With the lines of the originals. `input_error` says why, if the copy did not compile or its process died.
  RunReport report{};
  // A hash of what each launch left in device memory, workspaces apart.
  uint64_t values = 0;
  nlohmann::json notes{};

  uint64_t cycles() const;
};

// Of all allocations but workspaces.
uint64_t hash_of(const GlobalMemory& memory, uint64_t seed = 0);

// In the order of `reruns`. No session may exist in this process. After Ctrl-C, those not yet made have a `stop`.
std::vector<RerunResult> rerun_all(std::span<const Rerun> reruns, size_t at_once);
RerunResult rerun(const Rerun& request);

}  // namespace ascsim::tool
