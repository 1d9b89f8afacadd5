#pragma once

#include <filesystem>
#include <optional>

#include "tests/mutation/sync_sites.h"
#include "tests/support/command_line.h"

namespace ascsim::test {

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
  Run run(std::optional<size_t> dropped, const std::string& schedule) const;

 private:
  std::vector<SyncSite> sites_;
  Workspace workspace_;
  std::filesystem::path case_;
  std::vector<std::string> outputs_;
};

}  // namespace ascsim::test
