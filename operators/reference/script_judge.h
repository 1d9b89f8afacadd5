// Judges a case's outputs through the `pre_compare` and `compare` of its golden script.
#pragma once

#include <cstddef>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>

#include "operators/reference/output_check.h"
#include "operators/reference/script_process.h"
#include "report/report.h"

namespace ascsim::tool {

class ScriptJudge {
 public:
  // `request` is the one that the golden script answered. Its `decides` is false if only `pre_compare` is to run.
  ScriptJudge(Json request, double seconds);

  // Of one of `outputs`, which are all those of the case, in order. A script may leave elements out of the comparison,
  // but it may not count garbage among the misses that it allows. Throws InputError and OutputError.
  OutputReport judge(const std::vector<WrittenOutput>& outputs, size_t index);

 private:
  Json ask(const Json& actuals, const Json& goldens, const std::filesystem::path& folder);

  Json request_;
  double seconds_;
  ScriptProcess process_;
};

}  // namespace ascsim::tool
