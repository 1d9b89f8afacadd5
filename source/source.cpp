#include "source/source.h"

#include <fmt/core.h>

#include <charconv>

#include "base/input_error.h"
#include "source/lexer.h"

namespace ascsim::tool::rewrite {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

std::optional<LineMarker> parse_line_marker(std::string_view directive, size_t next_line) {
  const size_t open = directive.find('"');
  const size_t close = directive.rfind('"');
  if (!directive.starts_with("# ") || open == close) return std::nullopt;
  size_t line = 0;
  if (std::from_chars(directive.begin() + 2, directive.end(), line).ec != std::errc{}) return std::nullopt;
  const std::string_view flags = directive.substr(close);
  return LineMarker{next_line, line, unescape(directive.substr(open + 1, close - open - 1)),
                    flags.find('1') != kNowhere, flags.find('3') != kNowhere};
}

}  // namespace

std::string escape(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    if (c == '\\' || c == '"') {
      text += {'\\', c};
    } else if (c == '\n' || c == '\t') {
      text += c == '\n' ? "\\n" : "\\t";
    } else if (c < ' ' || c > '~') {
      text += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    } else {
      text += c;
    }
  }
  return text;
}

std::string unescape(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      bytes += text[at];
    } else if (text[at + 1] >= '0' && text[at + 1] <= '7') {
      const std::string_view digits = text.substr(at + 1, 3);
      unsigned value = 0;
      std::from_chars(digits.begin(), digits.end(), value, 8);
      bytes += static_cast<char>(value);
      at += digits.size();
    } else {
      const char escaped = text[++at];
      bytes += escaped == 'n' ? '\n' : escaped == 't' ? '\t' : escaped;
    }
  }
  return bytes;
}

std::optional<uint64_t> whole_literal(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("uUlL") + 1);
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ('a' - 'A')) : '\0';
  const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text.starts_with('0') ? 8 : 10;
  if (base == 16 || base == 2) text.remove_prefix(2);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

Source::Source(std::string_view text) : text_(text) {
  std::vector<int32_t> open;
  tokens_.reserve(text.size() / 3);
  for (Lexer lexer(text); const std::optional<SourceToken> token = lexer.next();) {
    if (token->kind == SourceToken::Kind::Code) add_token(token->text, open);
    if (token->kind != SourceToken::Kind::Directive) continue;
    auto marker = parse_line_marker(token->text, std::min(token->end() + 1, text.size()));
    if (marker) line_markers_.push_back(std::move(*marker));
  }
  is_erased_.resize(tokens_.size());
}

void Source::add_token(std::string_view text, std::vector<int32_t>& open) {
  const auto at = static_cast<int32_t>(size());
  tokens_.push_back({static_cast<uint32_t>(text.data() - text_.data()), static_cast<uint32_t>(text.size()), at,
                     open.empty() ? -1 : open.back()});
  by_length_[text.size() % by_length_.size()].push_back(at);
  const char c = text[0];
  if (c == '(' || c == '[' || c == '{') open.push_back(at);
  if ((c == ')' || c == ']' || c == '}') && !open.empty()) {
    tokens_[at].partner = open.back();
    tokens_[open.back()].partner = at;
    open.pop_back();
  }
}

bool Source::is_word(Index at) const {
  const std::string_view text = (*this)[at];
  // A raw string starts like a word.
  return !text.empty() && (text[0] < '0' || text[0] > '9') && is_word_character(text[0]) &&
         is_word_character(text.back());
}

bool Source::touches_next(Index at) const {
  return at >= 0 && at + 1 < size() && offset_of(at) + tokens_[at].length == offset_of(at + 1);
}

std::vector<Index> Source::find_all(std::string_view text) const {
  std::vector<Index> found;
  for (const Index at : by_length_[text.size() % by_length_.size()]) {
    if (text_of(at) == text) found.push_back(at);
  }
  return found;
}

std::string Source::spell(Index begin, Index end) const {
  std::string text;
  for (Index at = begin; at < end; ++at) {
    if ((*this)[at].starts_with("__ascsim_")) continue;
    if (!text.empty() && !touches_next(at - 1)) text += ' ';
    text += (*this)[at];
  }
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

std::vector<Range> Source::arguments_of(Index parenthesis) const {
  std::vector<Range> arguments;
  if ((*this)[parenthesis] != "(") return arguments;
  Index begin = parenthesis + 1;
  for (Index at = begin; at <= partner(parenthesis); at = after(at)) {
    if ((*this)[at] != "," && at != partner(parenthesis)) continue;
    if (begin < at) arguments.push_back({begin, at});
    begin = at + 1;
  }
  return arguments;
}

std::optional<Index> Source::matching_angle(Index at, Index step) const {
  const auto joins = [this](Index left, std::string_view first, std::string_view second) {
    return (*this)[left] == first && (*this)[left + 1] == second && touches_next(left);
  };
  Index depth = 0;
  for (; at >= 0 && at < size() && (*this)[at] != ";"; at += step) {
    if ((partner(at) - at) * step < 0) break;
    at = partner(at);
    if (joins(at, "<", "<") || joins(at - 1, "<", "<") || joins(at, "<", "=") || joins(at, ">", "=")) continue;
    if (!is_any(at, {"<", ">"})) continue;
    depth += (*this)[at] == "<" ? step : -step;
    if (depth == 0) return at;
  }
  return std::nullopt;
}

bool Source::is_attribute_word(Index at) const {
  return is_any(at, {"__ascsim_launch_bounds__", "__ascsim_mix__", "__attribute__", "alignas", "decltype"});
}

Index Source::statement_start(Index at) const {
  while (at > 0 && !is_any(at - 1, {";", "{", "}"})) at = std::min(at - 1, partner(at - 1));
  return at;
}

Source::Scope Source::scope_at(Index at) const {
  const Index brace = opener_around(at);
  if (brace < 0) return Scope::Namespace;
  if ((*this)[brace] != "{") return Scope::Brackets;
  if ((*this)[brace - 2] == "extern") return Scope::Namespace;
  Scope scope = Scope::Block;
  for (Index head = statement_start(brace); head < brace; head = after(head)) {
    if ((*this)[head] == "namespace") return Scope::Namespace;
    if ((*this)[head] == "(" && !is_attribute_word(head - 1)) return Scope::Block;
    if (is_any(head, {"struct", "class", "union"})) scope = Scope::Class;
    if ((*this)[head] == "<") head = closing_angle(head).value_or(head);
  }
  return scope;
}

void Source::erase(Range range) {
  for (Index at = range.begin; at < std::min(range.end, size()); ++at) is_erased_[at] = true;
  for (auto edit = edits_.lower_bound(range.begin); edit != edits_.end() && edit->first < range.end; ++edit)
    edit->second.replacement.reset();
}

std::string Source::edited() const {
  std::string text;
  text.reserve(text_.size());
  size_t copied = 0;
  auto next_edit = edits_.begin();
  for (Index at = 0; at < size(); ++at) {
    const Edit* edit = next_edit != edits_.end() && next_edit->first == at ? &next_edit++->second : nullptr;
    if (edit == nullptr && !is_erased_[at]) continue;
    const std::string_view token = text_of(at);
    text += text_.substr(copied, offset_of(at) - copied);
    if (edit != nullptr) text += edit->before;
    const bool is_replaced = edit != nullptr && edit->replacement;
    if (is_replaced || !is_erased_[at]) text += is_replaced ? *edit->replacement : token;
    if (edit != nullptr) text += edit->after;
    // A raw string can span lines.
    if ((is_replaced || is_erased_[at]) && token.back() == '"')
      text.append(std::count(token.begin(), token.end(), '\n'), '\n');
    copied = offset_of(at) + token.size();
  }
  text += text_.substr(copied);
  return text;
}

std::string Source::place_of(Index at) const {
  const size_t offset = offset_of(at);
  const auto next = std::partition_point(line_markers_.begin(), line_markers_.end(),
                                         [=](const LineMarker& marker) { return marker.offset <= offset; });
  const LineMarker marker = next == line_markers_.begin() ? LineMarker{0, 1, "<source>", false, false} : next[-1];
  return fmt::format("{}:{}", marker.file,
                     marker.line + std::count(text_.begin() + marker.offset, text_.begin() + offset, '\n'));
}

void Source::reject(Index at, std::string_view reason) const {
  throw InputError(fmt::format("{}: {}", place_of(at), reason));
}

}  // namespace ascsim::tool::rewrite
