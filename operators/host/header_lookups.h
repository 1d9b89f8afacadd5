// Where a compile has looked for headers. A file that appears in one of those places may hide one that was read.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace ascsim::tool {

// Remembers what it finds, so it serves one build.
class HeaderLookups {
 public:
  using Paths = std::vector<std::filesystem::path>;

  // Every file that a name included by one of `files_read` could lead to, beside that file or in one of `folders`.
  // Throws InputError.
  std::set<std::string> candidates(const Paths& files_read, const Paths& folders);

 private:
  const std::set<std::string>& names_included_by(const std::filesystem::path& file);
  bool exists(const std::string& file);

  std::map<std::string, std::set<std::string>> names_;
  std::map<std::string, bool> existing_;
};

}  // namespace ascsim::tool
