// `--resume`: a folder with a report for each operator that has run to its end. Shards may share it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compile/checkout/layout.h"
#include "report/suite_report.h"

namespace ascsim::tool {

// A report's name is a hash of all that it depends on, so one that is out of date is never found.
class FinishedOperators {
 public:
  // `settings` and the files in or under `inputs` stand for the command. Throws OutputError.
  FinishedOperators(std::filesystem::path folder, std::vector<std::string> settings,
                    std::vector<std::filesystem::path> inputs, std::filesystem::path opbase);

  // `name` tells the operator and its chip. Ask before it runs, so that an edit meanwhile cannot pass for checked.
  std::filesystem::path file_for(const OperatorFolder& folder, const std::string& name);

  static std::optional<SuiteReport> read(const std::filesystem::path& file);
  static void write(const std::filesystem::path& file, const SuiteReport& report);

 private:
  std::filesystem::path folder_;
  std::vector<std::string> settings_;
  std::filesystem::path opbase_;
  std::map<std::filesystem::path, std::string> stamps_;  // by checkout
};

}  // namespace ascsim::tool
