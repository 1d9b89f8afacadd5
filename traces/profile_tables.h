#pragma once

#include <iosfwd>
#include <map>
#include <tuple>
#include <vector>

#include "traces/span_names.h"

namespace ascsim::tool {

// Where the time went, as CSV with the column names of the vendor's profiler.
class ProfileTables final : public TimelineObserver {
 public:
  // A row for each block streams to the table of its kind of core.
  ProfileTables(std::ostream& vector_pipes, std::ostream& cube_pipes, SourceMap& sources);

  void on_timeline_begin(const LaunchInfo& launch, double clock_hz) override;
  void on_span(const Span& span) override;
  void on_timeline_end(const LaunchTiming& timing) override;

  // Sums over all cores and launches, costliest first: by source line, and by line, call and pipe.
  void write_lines(std::ostream& out);
  void write_instructions(std::ostream& out);

 private:
  struct Totals {
    uint64_t calls = 0;
    Cycle cycles = 0;
    Cycle wait_cycles = 0;
    double time_us = 0;

    void add(const Totals& other);
  };

  struct Block {
    std::optional<BlockId> id;
    Cycle begin = 0;
    Cycle end = 0;
    PerPipe<Cycle> busy{};
  };

  void write_block(CoreId core);
  template <class CellsOf>
  void write_totals(std::ostream& out, std::string_view header, CellsOf cells_of);

  std::ostream& vector_pipes_;
  std::ostream& cube_pipes_;
  SiteLines lines_;
  uint32_t launch_ = 0;
  Placement placement_;
  std::string kernel_;
  double us_per_cycle_ = 0;
  std::vector<Block> blocks_;                                       // by core
  std::map<std::tuple<SiteId, Pipe, std::string>, Totals> totals_;  // by site, pipe and call
};

}  // namespace ascsim::tool
