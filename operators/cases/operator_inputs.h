// Which files of a checkout an operator's verdict can depend on.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

#include "compile/checkout/layout.h"

namespace ascsim::tool {

// Changes whenever a source, a build file, a table or a script under one of these is added, removed or written.
std::string stamp_of_inputs(std::span<const std::filesystem::path> places);

// The operators that the changes of a git range can affect. It errs towards too many.
class ChangedOperators {
 public:
  // `range` is as `git diff` takes it.
  explicit ChangedOperators(std::string range) : range_(std::move(range)) {}

  // Throws InputError.
  bool has(const OperatorFolder& folder);

 private:
  using Files = std::set<std::filesystem::path>;

  // With the files that include them, at any depth.
  Files changed_in(const std::filesystem::path& folder) const;

  std::string range_;
  std::map<std::filesystem::path, Files> by_checkout_;
};

}  // namespace ascsim::tool
