// The first half of a compile: from the user's files, wherever they are read, to text that names them as the user does.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compile/manifest.h"
#include "compile/stage.h"

namespace ascsim::tool {

// Texts that stand in for files on disk.
struct Substitutes {
  const SourceTexts* carried = nullptr;  // by a binary: nothing else is read
  const SourceTexts* edited = nullptr;
};

// Carried files are laid out under a root in the scratch folder. That root is hidden from all that clang says, so the
// binary and the diagnostics keep the original names.
class Preprocessor {
 public:
  Preprocessor(const CompileOptions& options, const std::filesystem::path& scratch, Substitutes substitutes);

  // For the runs from here on.
  void define(std::string_view macro) { arguments_.push_back("-D" + std::string(macro)); }

  // With `key`, TILING_KEY_VAR is that constant. Without, this gives nothing if the source needs one. Throws InputError
  // and UnsupportedSource.
  std::optional<std::string> run(const std::filesystem::path& source, std::optional<uint64_t> key);
  // Of a source that is no Ascend C. Throws InputError.
  std::string run_on_host_code(const std::filesystem::path& source);

  // Whether a file that the preprocessed text enters is the user's, and its text as clang saw it.
  static bool is_user_file(const std::string& file);
  std::string text_of(const std::filesystem::path& file) const;

  const StagedLayout& staged_files() const { return stage_.used(); }

 private:
  std::filesystem::path on_disk(const std::filesystem::path& file) const { return user_root_ + file.string(); }
  std::string with_original_names(std::string text);

  const CompileOptions& options_;
  std::filesystem::path scratch_;
  const SourceTexts* edited_;
  std::string root_;
  std::string user_root_;  // empty while the user's files are read where they are
  Stage stage_;
  std::vector<std::string> arguments_;
};

// With its folders. Throws OutputError.
void write_scratch_file(const std::filesystem::path& path, std::string_view text);

}  // namespace ascsim::tool
