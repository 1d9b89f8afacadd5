#include "library/compiler/response_files.h"

#include <fmt/core.h>

#include <cctype>
#include <cstddef>
#include <string_view>
#include <utility>

#include "base/input_error.h"
#include "base/input_file.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

constexpr int kMostNestedFiles = 32;
// The ASC language names it in each command, for compile_commands.json.
constexpr std::string_view kEditorOptionsFile = "/ascsim-editor.rsp";

// As GCC and clang split it: a backslash keeps the next character, even within quotes.
std::vector<std::string> words_of_response(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string> words;
  std::string word;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' && at + 1 < text.size()) {
      word += text[++at];
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote != 0 || std::isspace(static_cast<unsigned char>(c)) == 0) {
      word += c;
    } else if (!word.empty()) {
      words.push_back(std::exchange(word, ""));
    }
  }
  if (!word.empty()) words.push_back(std::move(word));
  return words;
}

void expand_responses(const std::vector<std::string>& words, int depth, std::vector<std::string>& into) {
  for (const std::string& word : words) {
    if (!word.starts_with('@')) {
      into.push_back(word);
    } else if (depth == kMostNestedFiles) {
      throw InputError(fmt::format("{}: the response files name each other without end", word));
    } else if (!word.ends_with(kEditorOptionsFile)) {
      expand_responses(words_of_response(read_input(word.substr(1), kMaxSourceBytes)), depth + 1, into);
    }
  }
}

}  // namespace

std::vector<std::string> with_response_files_read(const std::vector<std::string>& words) {
  std::vector<std::string> expanded;
  expand_responses(words, 0, expanded);
  return expanded;
}

}  // namespace ascsim::tool
