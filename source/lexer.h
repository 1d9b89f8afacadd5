// Cuts C++ text into tokens, whether a user wrote it or the preprocessor did. Any encoding and line end will do.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ascsim::tool {

// Punctuation is cut into single characters, but for `::` and `->`. A directive is one token, with its continuation
// lines, and so is a raw string.
struct SourceToken {
  enum class Kind : uint8_t { Code, Comment, Directive };

  std::string_view text;
  size_t offset = 0;
  int line = 0;
  bool starts_line = false;  // no code, and no comment from an earlier line, stands before it on its line
  Kind kind = Kind::Code;

  size_t end() const { return offset + text.size(); }
  // A name, a keyword or a number.
  bool is_word() const;
};

// Every byte of the text lies in one token or is blank, so the lexer never fails: a literal that is not closed ends
// with its line, and a comment or a raw string with the text. The tokens point into the text.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}
  // Reads what follows the `#` of a directive. Offsets and lines stay those of the whole text.
  explicit Lexer(const SourceToken& directive);

  std::optional<SourceToken> next();

 private:
  std::string_view text_;
  bool is_in_directive_ = false;
  size_t origin_ = 0;  // the offset of `text_`
  size_t at_ = 0;
  int line_ = 1;
  int taken_line_ = 0;  // the last one on which code stands, or a comment from an earlier line ends
};

// Names may hold any character beyond ASCII.
inline bool is_word_character(char c) {
  static constexpr auto kIsOfWords = [] {
    std::array<bool, 256> table{};
    for (int i = 0; i < 256; ++i)
      table[i] =
          (i >= 'a' && i <= 'z') || (i >= 'A' && i <= 'Z') || (i >= '0' && i <= '9') || i == '_' || i == '$' || i > 127;
    return table;
  }();
  return kIsOfWords[static_cast<unsigned char>(c)];
}

// What follows the `#`, without comments.
std::vector<SourceToken> parts_of(const SourceToken& directive);
// "if" for `#  if X`.
std::string_view directive_name(const SourceToken& directive);
// `#line 12` or `# 12 "file"`, after which the compiler's line numbers are not those of the file.
bool is_line_marker(const SourceToken& directive);

}  // namespace ascsim::tool
