#include "driver/cli/fix_output.h"

#include <fmt/core.h>

#include <iostream>
#include <set>

#include "driver/input_error.h"

namespace ascsim::driver {

FixOutput::FixOutput(const FixOptions& options, ReportFiles& reports) : reports_(reports), prints_(options.prints) {
  // The option is easily taken to name the file to mend, and a suite does not know its sources beforehand.
  const std::set<std::filesystem::path> inputs{".asc", ".cc", ".cce", ".cpp", ".cxx", ".h", ".hpp", ".json"};
  if (std::error_code missing; inputs.contains(options.file.extension()) && exists(options.file, missing)) {
    throw InputError(fmt::format("--fix-patch {}: the patch would overwrite this file", options.file.string()));
  }
  if (!options.file.empty() && file_.emplace(options.file).is_standard_output()) {
    file_.reset();
    prints_ = true;
  }
  has_standard_output_ = prints_ && !reports.takes_standard_output();
  if (has_standard_output_) reports.yield_standard_output();
}

void FixOutput::spare(const SourceTexts& sources) const {
  for (const auto& source : sources) {
    if (std::error_code missing; file_ && std::filesystem::equivalent(source.first, file_->path(), missing)) {
      throw InputError(fmt::format("--fix-patch {}: the patch would overwrite this source", file_->path().string()));
    }
  }
}

void FixOutput::write(const std::string& patch, std::span<const traces::RunReport> reports) {
  traces::write_mending_text(reports_.console(), reports);
  reports_.console().flush();
  if (prints_) (has_standard_output_ ? std::cout : std::cerr) << patch << std::flush;
  if (!file_) return;
  file_->write(patch);
  file_->commit();
}

}  // namespace ascsim::driver
