#pragma once

#include <boost/circular_buffer.hpp>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "hazard/finding.h"
#include "hazard/race.h"
#include "sim/events/cores.h"

namespace ascsim::hazard {

// Which request of a vector core a cube core is serving (O89, O90). No verdict depends on it. A server runs no code of
// the kernel's, so the fix for a race with it lies on the vector core.
class MatmulRequests {
 public:
  struct Advice {
    bool server_goes_first;
    std::optional<Sync> fix;
    std::string help;
  };

  void begin_launch(const Placement& placement);
  void on_sync(const SyncStep& step);
  // Empty unless the race is between a request and a vector core.
  std::optional<Advice> advise(const Race& race) const;

 private:
  struct Served {
    Issue taken;
    Issue posted;
  };

  struct Recent {
    boost::circular_buffer<Served> served;  // on a cube core
    boost::circular_buffer<Issue> waits;    // on a vector core
  };

  Advice advise_later_access(const Issue& posted, const Issue& access) const;

  Placement placement_;
  std::unordered_map<TokenId, Issue> posted_;
  std::vector<Recent> cores_;
};

}  // namespace ascsim::hazard
