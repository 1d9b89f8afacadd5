// The parts of a SARIF log that point into files, and its messages.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "report/json_tree.h"
#include "report/report.h"

namespace ascsim::tool {

Json sarif_message(std::string_view text);

class SarifLocations {
 public:
  // Relative names count from `folder`, an absolute path. URIs count from the git work tree that holds it, since that
  // is how code scanning reads them, or else from the folder itself.
  explicit SarifLocations(const std::filesystem::path& folder);

  Json base_ids() const;
  Json artifact_of(const std::string& file) const;
  Json location_of(const CodeLine& frame) const;
  Json fix_of(std::span<const LineEdit> edits, std::string_view description) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path root_;  // ends in a slash
};

}  // namespace ascsim::tool
