// The code of a text as a list of tokens with paired brackets, and edits to it that keep every line in place.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool::rewrite {

// Signed, so that a walk may step off either end, where all tokens are empty.
using Index = std::ptrdiff_t;

struct Range {
  Index begin;
  Index end;
};

// `# 12 "file" 1 3`
struct LineMarker {
  size_t offset;  // of the line that it numbers
  size_t line;
  std::string file;
  bool enters_file;
  bool is_system_header;
};

class Source {
 public:
  enum class Scope : uint8_t { Namespace, Class, Block, Brackets };

  // `text` must outlive this. Directives are not obeyed: every branch of an `#if` is read.
  explicit Source(std::string_view text);

  Index size() const { return static_cast<Index>(tokens_.size()); }
  std::string_view operator[](Index at) const { return at >= 0 && at < size() ? text_of(at) : ""; }
  bool is_any(Index at, std::initializer_list<std::string_view> texts) const {
    return std::find(texts.begin(), texts.end(), (*this)[at]) != texts.end();
  }
  bool is_word(Index at) const;
  // Whether no space lies between a token and the next.
  bool touches_next(Index at) const;
  std::vector<Index> find_all(std::string_view text) const;
  // The tokens of [begin, end) on one line, without our markers.
  std::string spell(Index begin, Index end) const;
  std::string spell(Range range) const { return spell(range.begin, range.end); }
  // What the commas divide, as for a macro, without the empty parts. Nothing unless a `(` is there.
  std::vector<Range> arguments_of(Index parenthesis) const;
  const std::vector<LineMarker>& line_markers() const { return line_markers_; }

  // The other bracket of a pair of (), [] or {}; for any other token, itself.
  Index partner(Index at) const { return at >= 0 && at < size() ? tokens_[at].partner : at; }
  // The innermost bracket that is open at a token, or -1.
  Index opener_around(Index at) const { return tokens_[at].opener; }
  // Past a token, or past the group that it opens.
  Index after(Index at) const { return std::max(at, partner(at)) + 1; }
  // The `<` of the template arguments that a `>` closes, and the reverse.
  std::optional<Index> opening_angle(Index at) const { return matching_angle(at, -1); }
  std::optional<Index> closing_angle(Index at) const { return matching_angle(at, 1); }
  // Whether parentheses after this word hold an attribute or a type, as opposed to parameters.
  bool is_attribute_word(Index at) const;
  Index statement_start(Index at) const;
  Scope scope_at(Index at) const;

  // No edit may hold a line break.
  void insert_before(Index at, std::string_view text) { edits_[at].before += text; }
  void replace(Index at, std::string_view text) { edits_[at].replacement = text; }
  void insert_after(Index at, std::string_view text) { edits_[at].after += text; }
  void erase(Range range);
  std::string edited() const;

  // "file:line"
  std::string place_of(Index at) const;
  // Throws InputError.
  [[noreturn]] void reject(Index at, std::string_view reason) const;

 private:
  struct Token {
    uint32_t offset;
    uint32_t length;
    int32_t partner;
    int32_t opener;
  };
  struct Edit {
    std::string before;
    std::optional<std::string> replacement;
    std::string after;
  };

  size_t offset_of(Index at) const { return tokens_[at].offset; }
  std::string_view text_of(Index at) const { return {text_.data() + tokens_[at].offset, tokens_[at].length}; }
  void add_token(std::string_view text, std::vector<int32_t>& open);
  std::optional<Index> matching_angle(Index at, Index step) const;

  std::string_view text_;
  std::vector<Token> tokens_;
  std::array<std::vector<int32_t>, 64> by_length_;  // of their text, modulo 64
  std::vector<LineMarker> line_markers_;
  std::map<Index, Edit> edits_;
  std::vector<bool> is_erased_;  // for each token, unless it has a replacement
};

// The inside of a string literal with these bytes, escaped as clang escapes the names in line markers.
std::string escape(std::string_view bytes);
std::string unescape(std::string_view text);

// The value of an integer literal in any base, with any suffix.
std::optional<uint64_t> whole_literal(std::string_view text);

}  // namespace ascsim::tool::rewrite
