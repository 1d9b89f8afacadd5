// Keeps a command from writing over what it reads, or twice to one file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "compile/manifest.h"
#include "run/cases/case.h"

namespace ascsim::tool {

enum class FileUse : uint8_t {
  Input,
  Output,
  Report,  // an output that holds a verdict
  Data,    // an output that may replace a tensor's file, a binary or a table, so long as this command does not read it
};

struct NamedFile {
  std::string option;
  std::filesystem::path path;
  FileUse use = FileUse::Input;

  friend bool operator==(const NamedFile&, const NamedFile&) = default;
};

// Removes the reports that an earlier run left under these names, so that none outlives a run that fails to start.
// Other files stay.
void remove_old_reports(std::span<const NamedFile> files);

// Everything here throws InputError, and writes nothing.
class OutputGuard {
 public:
  // Refuses an output that names another of these files, or an existing file of a kind that ascsim reads. The second
  // rule catches `--json cases/*.json`, where the option takes an input away from the command.
  explicit OutputGuard(std::span<const NamedFile> files);

  // Whether an output exists already, and is not empty. If none does, none can be an input.
  bool replaces_files() const;

  void spare(const std::filesystem::path& input) const;
  void spare(const Case& given) const;
  void spare(const SourceTexts& sources) const;

 private:
  std::vector<NamedFile> outputs_;
};

}  // namespace ascsim::tool
