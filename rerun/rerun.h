// Compiles and runs edited copies of a case. Each run has a process of its own, which prints nothing and
// changes no file.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rerun/revision.h"
#include "run/session/simulation.h"

namespace ascsim::tool {

struct Rerun {
  const Simulator* simulator = nullptr;
  const Revision* revision = nullptr;  // null runs the sources as they are
  Schedule schedule{};
  // These two run in the rerun's process. `inspect` may change the report, whose lines are still those of the copy;
  // what it returns comes back as `RerunResult::notes`.
  std::function<void(Session&)> attach{};
  std::function<std::string(const Simulator& copy, Outcome&)> inspect{};
};

struct RerunResult {
  // With the lines of the originals. `input_error` says why, if the copy did not compile or its process died.
  RunReport report{};
  // A hash of what each launch left in device memory, workspaces apart.
  std::string values{};
  std::string notes{};

  uint64_t cycles() const;
};

// A report that has passed through JSON names its files in UTF-8. This gives back the bytes of their names.
void restore_file_names(RunReport& report, const SourceTexts& sources);

// In the order of `reruns`. No session may exist in this process. After Ctrl-C, those not yet made have a `stop`.
std::vector<RerunResult> rerun_all(std::span<const Rerun> reruns, size_t at_once);
RerunResult rerun(const Rerun& request);

}  // namespace ascsim::tool
