#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "hazard/finding.h"
#include "report/report.h"
#include "traces/trace_selection.h"

namespace ascsim::tool {

// An empty path asks for nothing.
struct TraceRequest {
  std::filesystem::path vcd{};       // its GTKWave save file goes beside it
  std::filesystem::path perfetto{};  // Chrome's trace JSON
  std::filesystem::path profile{};   // a folder for the CSV tables
  TraceSelection selection{};        // for the first two
};

// Where the save file of a VCD goes: run.vcd has run.gtkw.
std::filesystem::path gtkwave_save_path(const std::filesystem::path& vcd);
std::vector<std::filesystem::path> profile_paths(const std::filesystem::path& folder);

// The timeline writers that a run asks for, with their files. Add the observers to the device and the listeners to the
// checker before the first launch, and commit after the last. The constructor and commit() throw OutputError.
class TraceFiles {
 public:
  TraceFiles(const TraceRequest& request, SourceMap& sources);
  ~TraceFiles();

  const std::vector<TimelineObserver*>& observers() const { return observers_; }
  const std::vector<hazard::FindingListener*>& listeners() const { return listeners_; }

  void commit(std::span<const PathReport> critical_paths = {});

 private:
  struct Vcd;
  struct Perfetto;
  struct Profile;

  std::unique_ptr<Vcd> vcd_;
  std::unique_ptr<Perfetto> perfetto_;
  std::unique_ptr<Profile> profile_;
  std::vector<TimelineObserver*> observers_;
  std::vector<hazard::FindingListener*> listeners_;
};

}  // namespace ascsim::tool
