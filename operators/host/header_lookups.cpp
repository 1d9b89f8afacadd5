#include "operators/host/header_lookups.h"

#include "base/input_file.h"
#include "compile/resources.h"

namespace ascsim::tool {

// Whatever is quoted after the word `include` on a line, as in `#include` and `__has_include`. A name too many only
// costs a look.
const std::set<std::string>& HeaderLookups::names_included_by(const std::filesystem::path& file) {
  const auto [entry, is_new] = names_.try_emplace(file.native());
  if (!is_new || !exists(file)) return entry->second;
  const std::string text = read_input(file, kMaxSourceBytes);
  for (size_t at = text.find("include"); at != std::string::npos; at = text.find("include", at + 1)) {
    const size_t open = text.find_first_of("<\"\n", at);
    if (open == std::string::npos || text[open] == '\n') continue;
    const size_t close = text.find_first_of(">\"\n", open + 1);
    if (close != std::string::npos) entry->second.insert(text.substr(open + 1, close - open - 1));
  }
  return entry->second;
}

bool HeaderLookups::exists(const std::string& file) {
  const auto [entry, is_new] = existing_.try_emplace(file);
  if (std::error_code unreadable; is_new) entry->second = std::filesystem::is_regular_file(file, unreadable);
  return entry->second;
}

std::set<std::string> HeaderLookups::candidates(const Paths& files_read, const Paths& folders) {
  std::set<std::string> found;
  const auto look = [&](const std::string& folder, const std::string& name) {
    if (const std::string file = folder + '/' + name; exists(file)) found.insert(file);
  };
  std::set<std::string> names;
  for (const std::filesystem::path& file : files_read) {
    const std::string beside = file.has_parent_path() ? file.parent_path() : ".";
    for (const std::string& name : names_included_by(file)) {
      look(beside, name);
      names.insert(name);
    }
    // In case a macro spelt its name.
    for (const std::filesystem::path& folder : folders) {
      if (file.native().starts_with(folder.native() + '/'))
        names.insert(file.native().substr(folder.native().size() + 1));
    }
  }
  for (const std::filesystem::path& folder : folders) {
    for (const std::string& name : names) look(folder, name);
  }
  return found;
}

}  // namespace ascsim::tool
