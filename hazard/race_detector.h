#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "hazard/access_history.h"
#include "hazard/checker.h"
#include "hazard/handovers.h"
#include "hazard/ordering.h"
#include "hazard/poll_spotter.h"
#include "hazard/race_reporter.h"

namespace ascsim::hazard {

// Checks each access against the history of its bytes, then adds it to that history.
class RaceDetector {
 public:
  RaceDetector(CheckerOptions options, Ordering& ordering, AccessHistory& history, RaceReporter& reporter,
               const Handovers& handovers)
      : options_(options), ordering_(ordering), history_(history), reporter_(reporter), handovers_(handovers) {}

  void set_options(CheckerOptions options) { options_ = options; }

  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core) { polls_.begin_block(core); }

  // After Ordering::start.
  void on_work(const WorkStep& step);
  void on_scalar(const ScalarStep& step);
  void on_cache(const CacheStep& step) { polls_.on_cache(step); }

 private:
  // One record on its way over some bytes. An instruction may make any number of these, each with any number of runs.
  struct Visit {
    RecordId id;
    const Issue& issue;
    const Clock& clock;
    ByteRange bytes;                // the hull, to report
    const WriteLog* log = nullptr;  // with `write`, for the operand of an instruction
    const Access* write = nullptr;
    bool precedes_own_write = false;  // a read of bytes that the same instruction may go on to write
  };

  // The latest answer of `quiet_advances_`. Most runs of an operand have the same past.
  struct Advance {
    History from = kNoHistory;
    History to = kNoHistory;
  };

  // How a past access stands to the newer ones in its history.
  enum class Standing : uint8_t {
    Newest,
    Covered,
    CoveredAndRead
  };  // the last: the current pipe has read the bytes since

  void check_operand(const WorkStep& step, const Access& access);
  RecordId scalar_record(const ScalarStep& step, bool polls);
  template <class Bytes>
  std::pair<RecordId, Record&> add_record(const Issue& issue, const BasicAccess<Bytes>& access, ByteRange hull,
                                          Effect effect, bool polls);
  void cover(const Visit& visit, TagMap& map, ByteRange bytes, Advance& last);
  History advance(const Visit& visit, ByteRange run, History from);
  bool may_race_again(const Record& past, CoreId core) const;
  bool repeats_a_line(const Record& past, bool covered);
  bool supersedes(const Record& current, const Record& past, Order order) const;
  bool may_matter(const Record& past, const Record& current, Order order) const;
  void on_unordered(const Visit& visit, const Record& past, Order order, ByteRange run, History history,
                    Standing standing);
  std::optional<Leniency> judge_values(const Visit& visit, const Race& race, History history) const;
  bool follows_equal_write(const Visit& visit, const Record& past, History history) const;
  Leniency judge_units(const Race& race) const;
  bool is_polling(const Race& race, History history) const;
  void end_step(const Issue& issue);
  void forget_ids();

  CheckerOptions options_;
  Ordering& ordering_;
  AccessHistory& history_;
  RaceReporter& reporter_;
  const Handovers& handovers_;
  PollSpotter polls_;
  bool has_peers_ = false;
  bool runs_in_waves_ = false;

  HistoryMemo quiet_advances_;  // those that met no race; a clock only grows, so they never will
  std::array<RecordId, 256> scalar_records_{};
  std::vector<AccessHistory::Link> kept_;
  std::vector<std::tuple<SiteId, Effect, bool>> lines_kept_;  // of other blocks, in the history at hand
  std::vector<uint32_t> polled_;  // the clocks of the writes that this step has seen by polling
  bool ends_epoch_ = false;
};

}  // namespace ascsim::hazard
