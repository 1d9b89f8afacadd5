// Where a unit suite runs. Its tests copy their scripts from the checkout by paths relative to the vendor's build
// folder, and write beside them. So they get a temporary copy of what they may name, with such a folder in it.
#pragma once

#include <unistd.h>

#include <filesystem>

#include "compile/checkout/layout.h"
#include "compile/manifest.h"

namespace ascsim::tool {

class SuiteFolder {
 public:
  // Copies the suite of `folder`, and those of the operators that `sources` name. Throws InputError.
  SuiteFolder(const OperatorFolder& folder, const SourceTexts& sources);
  ~SuiteFolder();
  SuiteFolder(const SuiteFolder&) = delete;
  SuiteFolder& operator=(const SuiteFolder&) = delete;

  std::filesystem::path working_folder() const;

 private:
  void copy_from(const OperatorFolder& folder, const SourceTexts& sources) const;

  std::filesystem::path root_;
  pid_t owner_ = getpid();  // a forked copy leaves the folder to this process
};

}  // namespace ascsim::tool
