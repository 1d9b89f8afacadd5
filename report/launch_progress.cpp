#include "report/launch_progress.h"

#include <fmt/core.h>

#include <ostream>

#include "base/text.h"

namespace ascsim::tool {

void LaunchProgress::on_launch_begin(const LaunchInfo& launch) {
  ++launches_;
  kernel_ = launch.kernel;
  cores_of_block_ = launch.mix.cores();
  blocks_ = launch.blocks / cores_of_block_;
  cores_ended_ = steps_ = 0;
}

void LaunchProgress::on_block_end(const Issue& /*last*/, bool /*completed*/) {
  ++cores_ended_;
  show_if_due();
}

void LaunchProgress::count_step() {
  constexpr uint64_t kStepsBetweenLooks = 256;
  if (++steps_ % kStepsBetweenLooks == 0) show_if_due();
}

void LaunchProgress::show_if_due() {
  const Clock::time_point now = Clock::now();
  if (now - shown_ < interval_) return;
  shown_ = now;
  out_ << fmt::format("ascsim: {} s: launch {} ({}): {} of {} done, {}\n",
                      std::chrono::duration_cast<std::chrono::seconds>(now - started_).count(), launches_,
                      printable(kernel_), with_separators(cores_ended_ / cores_of_block_), counted(blocks_, "block"),
                      counted(steps_, "step"))
       << std::flush;
}

}  // namespace ascsim::tool
