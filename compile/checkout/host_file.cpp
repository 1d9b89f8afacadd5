#include "compile/checkout/host_file.h"

#include <sstream>

#include "base/input_file.h"
#include "compile/checkout/layout.h"
#include "compile/resources.h"

namespace ascsim::tool {
namespace {

size_t end_of_string(const std::string& text, size_t quote) {
  size_t at = quote + 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

// Continued lines are joined too.
std::string without_comments(const std::string& text) {
  std::string code;
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("//")) {
      at = text.find('\n', at);
    } else if (rest.starts_with("/*")) {
      at = std::min(text.find("*/", at + 2), text.size()) + 2;
      code += ' ';
    } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      at = text.find('\n', at) + 1;
    } else {
      const size_t end = rest.starts_with('"') ? end_of_string(text, at) : at + 1;
      code.append(text, at, end - at);
      at = end;
    }
  }
  return code;
}

}  // namespace

HostFile::HostFile(const std::filesystem::path& path)
    : path_(path), text_(without_comments(read_input(path, kMaxSourceBytes))), tokens_(text_) {}

std::vector<std::string> HostFile::directives(std::string_view name) const {
  std::vector<std::string> found;
  for (size_t at = text_.find('#'); at != std::string::npos; at = text_.find('#', at + 1)) {
    std::istringstream line(text_.substr(at + 1, text_.find_first_of("\r\n", at) - at - 1));
    std::string word;
    std::string rest;
    if (line >> word >> std::ws && word == name && std::getline(line, rest)) found.push_back(rest);
  }
  return found;
}

std::vector<std::filesystem::path> sources_under(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> sources;
  for (const std::filesystem::path& child : children_of(folder)) {
    const std::string extension = extension_of(child);
    if (extension == ".h" || extension == ".hpp" || extension == ".cpp" || extension == ".cc") {
      sources.push_back(child);
    } else if (!std::filesystem::is_symlink(child)) {
      const std::vector<std::filesystem::path> deeper = sources_under(child);
      sources.insert(sources.end(), deeper.begin(), deeper.end());
    }
  }
  return sources;
}

}  // namespace ascsim::tool
