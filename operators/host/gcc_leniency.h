// The vendor builds host code with g++. Where clang is stricter and no option helps, it reads an edited copy.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "compile/clang.h"

namespace ascsim::tool {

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
