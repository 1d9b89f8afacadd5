#include "operators/explore/sync_lines.h"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "base/input_file.h"
#include "compile/resources.h"
#include "source/source_tokens.h"
#include "source/sync_calls.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

std::string line_around(std::string_view text, size_t offset) {
  const size_t begin = text.find_last_of("\r\n", offset) + 1;
  return boost::algorithm::trim_copy(std::string(text.substr(begin, text.find_first_of("\r\n", offset) - begin)));
}

// A file's own macro counts where it is used, since that is the line that runs.
std::vector<std::string_view> sync_names_in(const SourceTokens& tokens) {
  std::vector<std::string_view> names;
  for (const SyncApi& api : kSyncApis) names.push_back(api.name);
  const auto is_sync = [&](const SourceToken& token) {
    return std::find(names.begin(), names.end(), token.text) != names.end();
  };
  for (const MacroTokens& macro : tokens.macros) {
    if (std::any_of(macro.body.begin(), macro.body.end(), is_sync)) names.push_back(macro.name);
  }
  return names;
}

void add_sync_lines(const std::string& file, const std::set<int>& reached, std::vector<SyncLine>& to) {
  const std::string text = read_input(file, kMaxSourceBytes);
  const SourceTokens tokens = tokens_of(text);
  const std::vector<std::string_view> names = sync_names_in(tokens);
  int last_line = 0;
  for (size_t i = 1; i + 1 < tokens.code.size(); ++i) {
    const SourceToken& token = tokens.code[i];
    const std::string_view next = tokens.code[i + 1].text;
    const bool is_call = (next == "(" || next == "<" || next == ";") && tokens.code[i - 1].text != "void";
    if (!is_call || token.line == last_line || std::find(names.begin(), names.end(), token.text) == names.end())
      continue;
    to.push_back({file, token.line, line_around(text, token.offset), reached.contains(token.line)});
    last_line = token.line;
  }
}

}  // namespace

std::vector<SyncLine> sync_lines_of(const Reach& reach, const fs::path& operator_path) {
  const std::string own = (fs::weakly_canonical(operator_path) / "").string();
  std::vector<SyncLine> lines;
  for (const auto& [file, reached] : reach) {
    std::error_code gone;
    if ((file.starts_with(own) || !reached.empty()) && fs::is_regular_file(file, gone)) {
      add_sync_lines(file, reached, lines);
    }
  }
  return lines;
}

}  // namespace ascsim::tool
