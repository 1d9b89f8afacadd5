// Where the patch of `--fix` and `--fix-patch` goes.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "driver/report_files.h"

namespace ascsim::tool {

struct FixOptions {
  bool prints = false;
  std::filesystem::path file;
};

class FixOutput {
 public:
  // Opens the file, so that one that cannot be written is refused before any run. A printed patch has standard
  // output to itself, unless a report has taken that.
  FixOutput(const FixOptions& options, ReportFiles& reports);

  bool is_wanted() const { return prints_ || file_.has_value(); }
  void write(const std::string& patch, std::span<const RunReport> reports);

 private:
  ReportFiles& reports_;
  bool prints_;
  bool has_standard_output_ = false;
  std::optional<OutputFile> file_;
};

}  // namespace ascsim::tool
