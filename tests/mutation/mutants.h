#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "tests/mutation/sync_sites.h"
#include "tests/support/command_line.h"

namespace ascsim::test {

// Of the folders in kernels/.
std::vector<std::string> operator_names();
// Those that expect no finding.
std::set<std::filesystem::path> clean_cases_in(const std::filesystem::path& folder);

// A copy of ascsim in the build tree, in which one operator has a switch before each of its syncs.
class Mutants {
 public:
  struct Run {
    CommandResult result;
    std::string outputs;  // the bytes of them all
  };

  explicit Mutants(const std::filesystem::path& operator_folder);

  const std::vector<SyncSite>& sites() const { return sites_; }

  // Makes this the case that run() runs, and runs it with no sync dropped.
  CommandResult take_case(const std::filesystem::path& file);
  Run run(std::optional<size_t> dropped, const std::string& schedule, Workspace::Words words = {}) const;

  // The folder of the copy, and a shell command that runs the case there.
  std::filesystem::path root() const { return std::filesystem::path(workspace_.executable()).parent_path(); }
  std::string command_without(size_t dropped) const;

 private:
  std::vector<SyncSite> sites_;
  Workspace workspace_;
  std::filesystem::path case_;
  std::vector<std::string> outputs_;
};

}  // namespace ascsim::test
