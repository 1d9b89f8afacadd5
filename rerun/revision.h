// The user's sources with some edits made: a copy in memory, which knows its way back to the original.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compile/manifest.h"
#include "report/report.h"
#include "source/text_edit.h"

namespace ascsim::tool {

// Of the call stacks of its findings.
void for_each_frame(RunReport& report, const std::function<void(CodeLine&)>& visit);

class Revision {
 public:
  // `originals` must outlive this.
  Revision(const SourceTexts& originals, std::vector<TextEdit> edits);

  // Of the files that changed. Line markers are blanked, here but not in the diff, so that the compiler counts the
  // lines of each file.
  const SourceTexts& texts() const { return texts_; }

  // Gives a frame of the edited sources its line, column and text in the originals. Returns false if it lies in new
  // text, and then names the place of the edit.
  bool map_back(CodeLine& frame) const;
  // The same for every call stack of a report.
  void map_back(RunReport& report) const;

  // The innermost folder that holds the working folder and every file that changed.
  std::filesystem::path root() const;
  // A unified diff for `git apply` and `patch -p1`, when they are run in root().
  std::string diff() const;

 private:
  const SourceTexts* originals_;
  std::map<std::string, std::vector<TextEdit>> edits_;
  SourceTexts texts_;
};

}  // namespace ascsim::tool
