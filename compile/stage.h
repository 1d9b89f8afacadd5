// A StagedLayout as links in a scratch folder, so that clang reads the user's files where they are.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/checkout/layout.h"

namespace ascsim::tool {

class Stage {
 public:
  // Makes nothing for an empty layout. Each origin is read under `user_root`.
  Stage(const std::filesystem::path& scratch, const StagedLayout& layout, const std::string& user_root);

  // With these on the include path, `../x/y.h` and `../../x/y.h` reach what is staged as `x/y.h`.
  const std::vector<std::filesystem::path>& include_folders() const { return include_folders_; }

  // Preprocessed text or diagnostics, with each path through the stage replaced by that of the file itself.
  std::string with_real_paths(std::string text);

  // The part of the layout that those paths went through.
  const StagedLayout& used() const { return used_; }

 private:
  std::string real_path(const std::filesystem::path& staged);

  std::filesystem::path folder_;
  StagedLayout layout_;
  std::string user_root_;
  StagedLayout used_;
  std::vector<std::filesystem::path> include_folders_;
};

}  // namespace ascsim::tool
