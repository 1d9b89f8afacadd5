// The vendor builds host code with g++. Where clang is stricter and no option helps, it reads an edited copy.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "compile/clang.h"
#include "compile/diagnostics.h"

namespace ascsim::tool {

// Before clang 19, a template with a defaulted parameter cannot stand for one that lacks it. Later ones refuse this.
inline constexpr std::string_view kRelaxedTemplateArguments = "-frelaxed-template-template-args";

// Our headers bring <climits>, which those of the vendor do not.
inline constexpr std::string_view kWithoutClimits = "-DASCSIM_WITHOUT_CLIMITS";

// Those that make clang take what gave this error.
Arguments options_to_be_like_gcc(const Diagnostic& error);

// No edit changes a meaning or a line number. Threads may share one.
class GccLeniency {
 public:
  explicit GccLeniency(std::filesystem::path scratch) : scratch_(std::move(scratch)) {}

  // Adds the edits that these errors call for, if any.
  void learn_from(const std::string& diagnostics);
  // They change with each edit.
  Arguments arguments();

 private:
  std::filesystem::path scratch_;
  std::mutex lock_;
  int edits_ = 0;
  std::map<std::filesystem::path, std::filesystem::path> copies_;
};

}  // namespace ascsim::tool
