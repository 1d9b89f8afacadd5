#include "driver/fix_output.h"

#include <iostream>

namespace ascsim::tool {

FixOutput::FixOutput(const FixOptions& options, ReportFiles& reports) : reports_(reports), prints_(options.prints) {
  if (!options.file.empty() && file_.emplace(options.file).is_standard_output()) {
    file_.reset();
    prints_ = true;
  }
  has_standard_output_ = prints_ && !reports.takes_standard_output();
  if (has_standard_output_) reports.yield_standard_output();
}

void FixOutput::write(const std::string& patch, std::span<const RunReport> reports) {
  write_fix_outcome(reports_.console(), reports);
  reports_.console().flush();
  if (prints_) (has_standard_output_ ? std::cout : std::cerr) << patch << std::flush;
  if (!file_) return;
  file_->write(patch);
  file_->commit();
}

}  // namespace ascsim::tool
