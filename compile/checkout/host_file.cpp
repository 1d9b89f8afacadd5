#include "compile/checkout/host_file.h"

#include <optional>

#include "base/input_file.h"
#include "compile/checkout/layout.h"
#include "source/lexer.h"
#include "source/source_texts.h"

namespace ascsim::tool {

HostFile::HostFile(const std::filesystem::path& path)
    : path_(path), text_(read_input(path, kMaxSourceBytes)), tokens_(text_) {}

std::vector<std::vector<SourceToken>> HostFile::directives(std::string_view name) const {
  std::vector<std::vector<SourceToken>> found;
  for (Lexer lexer(text_); const std::optional<SourceToken> token = lexer.next();) {
    if (token->kind != SourceToken::Kind::Directive || directive_name(*token) != name) continue;
    if (const std::vector<SourceToken> parts = parts_of(*token); parts.size() > 1)
      found.emplace_back(parts.begin() + 1, parts.end());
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
