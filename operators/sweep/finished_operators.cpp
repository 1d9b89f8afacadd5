#include "operators/sweep/finished_operators.h"

#include <fmt/core.h>

#include <system_error>
#include <utility>

#include "base/output_file.h"
#include "compile/cache.h"
#include "compile/resources.h"
#include "operators/cases/operator_inputs.h"
#include "report/json_report.h"

namespace ascsim::tool {

namespace fs = std::filesystem;

FinishedOperators::FinishedOperators(fs::path folder, std::vector<std::string> settings, std::vector<fs::path> inputs,
                                     fs::path opbase)
    : folder_(std::move(folder)), settings_(std::move(settings)), opbase_(std::move(opbase)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) throw OutputError(fmt::format("cannot make the folder {}: {}", folder_.string(), error.message()));
  inputs.push_back(library_path());
  settings_.insert(settings_.end(), {headers_hash(), stamp_of_inputs(inputs)});
}

fs::path FinishedOperators::file_for(const OperatorFolder& folder, const std::string& name) {
  const fs::path& checkout = folder.root.empty() ? folder.path : folder.root;
  const auto [stamp, is_new] = stamps_.try_emplace(checkout);
  if (is_new) stamp->second = stamp_of_inputs(std::vector{checkout, find_opbase(folder, opbase_).value_or("")});
  std::vector<std::string> parts = settings_;
  parts.insert(parts.end(), {stamp->second, name});
  return folder_ / fmt::format("{}-{}.json", folder.path.filename().string(), content_hash(parts));
}

std::optional<SuiteReport> FinishedOperators::read(const fs::path& file) {
  return fs::exists(file) ? std::optional(read_suite_report(file)) : std::nullopt;
}

void FinishedOperators::write(const fs::path& file, const SuiteReport& report) {
  OutputFile out(file);
  write_json(out.stream(), report);
  out.commit();
}

}  // namespace ascsim::tool
