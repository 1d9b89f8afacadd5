#include "library/launch_profiler.h"

#include <boost/scope_exit.hpp>

#include "traces/critical_path.h"
#include "traces/trace_files.h"

namespace ascsim::tool {

void LaunchProfiler::record(const std::filesystem::path& folder, bool has_timeline, SourceMap& sources,
                            const std::function<void()>& launch) {
  std::filesystem::create_directories(folder);
  TraceFiles files({.perfetto = has_timeline ? folder / "trace.json" : "", .profile = folder}, sources);
  CriticalPath path;
  observers_ = files.observers();
  observers_.push_back(&path);
  BOOST_SCOPE_EXIT_ALL(&) { observers_.clear(); };
  launch();
  files.commit(path.reports(sources));
}

void LaunchProfiler::on_timeline_begin(const LaunchInfo& launch, double clock_hz) {
  for (TimelineObserver* observer : observers_) observer->on_timeline_begin(launch, clock_hz);
}

void LaunchProfiler::on_span(const Span& span) {
  for (TimelineObserver* observer : observers_) observer->on_span(span);
}

void LaunchProfiler::on_stall(const Span& span) {
  for (TimelineObserver* observer : observers_) observer->on_stall(span);
}

void LaunchProfiler::on_progress(Cycle cycle) {
  for (TimelineObserver* observer : observers_) observer->on_progress(cycle);
}

void LaunchProfiler::on_timeline_end(const LaunchTiming& timing) {
  for (TimelineObserver* observer : observers_) observer->on_timeline_end(timing);
}

}  // namespace ascsim::tool
