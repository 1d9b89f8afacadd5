#pragma once

#include <boost/circular_buffer.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "hazard/finding_log.h"
#include "hazard/matmul_requests.h"
#include "hazard/ordering.h"
#include "hazard/race.h"

namespace ascsim::hazard {

// How the cube core and the vector cores of a block hand data to each other. No verdict depends on it: for a race
// between them, it tells which access is meant to come first, and which flag would see to that.
class Handovers {
 public:
  Handovers(const Ordering& ordering, FindingLog& log) : ordering_(ordering), log_(log) {}

  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core);
  bool is_watching() const { return placement_.mix.is_mixed(); }
  // These two come after the Ordering has taken the step.
  void on_work(const WorkStep& step);
  void on_sync(const SyncStep& step);

  // Whether a flag can join the two: they are a cube core and a vector core of one block.
  bool are_partners(const Issue& one, const Issue& other) const;
  // Empty unless the race is between a cube core and a vector core.
  std::optional<bool> past_goes_first(const Race& race) const;
  // The set that covers the first access may be yet to come, so the finding gets its fix when the launch ends.
  void fix_later(const FindingLog::Key& key, const Race& race);
  void end_launch();
  const MatmulRequests& requests() const { return requests_; }

 private:
  struct Write {
    ScalarAccess access;
    Stamp stamp;
  };

  struct Set {
    Issue issue;
    uint8_t mode;
    uint8_t id;
    Clock published;
  };

  struct Recent {
    boost::circular_buffer<Write> writes;
    boost::circular_buffer<Set> sets;
  };

  struct OpenRace {
    FindingLog::Key key;
    Record first;
    Issue second;
    std::optional<Set> covering{};
    int sets_seen = 0;
  };

  void consider(OpenRace& race, const Set& set) const;
  Sync fix_of(const OpenRace& race) const;

  const Ordering& ordering_;
  FindingLog& log_;
  Placement placement_;
  MatmulRequests requests_;
  std::vector<Recent> cores_;
  std::vector<OpenRace> races_;
  uint32_t used_ids_ = 0;
};

}  // namespace ascsim::hazard
