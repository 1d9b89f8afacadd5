#pragma once

#include <array>
#include <vector>

#include "hazard/finding_log.h"
#include "hazard/vf_order.h"
#include "sim/events/tag_map.h"

namespace ascsim::hazard {

// Races between the loads and stores of one register vector function (O43 to O45).
class VfRaces {
 public:
  VfRaces(FindingLog& log, bool fused) : log_(log), fused_(fused) {}

  void set_fused(bool fused) { fused_ = fused; }
  void on_registers(const Issue& call, const RegisterTrace& trace);

 private:
  struct Line {
    std::vector<uint32_t> rivals;  // the lines whose earlier accesses it may race with
    // For each byte, one more than the last step of this line that touched it. That step follows the line's
    // earlier ones, which used the same register, so it stands for them all.
    TagMap last_step;
  };

  bool find_rivals();
  void check_accesses();
  void check(StepIndex index, ByteRange run);
  void report(StepIndex earlier, StepIndex later, ByteRange bytes);

  FindingLog& log_;
  bool fused_;
  const Issue* call_ = nullptr;
  const RegisterTrace* trace_ = nullptr;
  std::vector<Line> lines_;
  VfOrder order_;
  bool found_race_ = false;
  std::array<uint64_t, 64> clean_identities_{};
};

}  // namespace ascsim::hazard
