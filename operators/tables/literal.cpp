#include "operators/tables/literal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/input_error.h"
#include "base/text.h"

namespace ascsim::tool {
namespace {

class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  Literal whole() {
    Literal literal = value(0);
    skip_spaces();
    if (!rest_.empty()) refuse("the end");
    return literal;
  }

 private:
  static constexpr int kMaxDepth = 32;
  static constexpr size_t kShownBytes = 24;

  [[noreturn]] void refuse(std::string_view wanted) const {
    if (rest_.empty()) throw InputError(fmt::format("expected {} at the end", wanted));
    size_t shown = std::min(rest_.size(), kShownBytes);
    while (shown < rest_.size() && (rest_[shown] & 0xC0) == 0x80) ++shown;  // the rest of a UTF-8 character
    throw InputError(fmt::format("expected {} at `{}`", wanted, printable(rest_.substr(0, shown))));
  }

  void skip_spaces() {
    while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_[0])) != 0) rest_.remove_prefix(1);
  }

  bool take(char c) {
    skip_spaces();
    if (rest_.empty() || rest_[0] != c) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // After an item. False at the closing bracket.
  bool has_more(char closing) {
    if (take(',')) return !take(closing);
    if (!take(closing)) refuse(fmt::format("`,` or `{}`", closing));
    return false;
  }

  Literal value(int depth) {
    if (depth > kMaxDepth) throw InputError(fmt::format("brackets nest more than {} deep", kMaxDepth));
    if (take('(')) return sequence(')', depth);
    if (take('[')) return sequence(']', depth);
    if (take('{')) return dict(depth);
    if (!is_at_quote()) return word();
    std::string text;
    while (is_at_quote()) text += quoted();  // Python joins neighbouring strings
    return {text};
  }

  Literal sequence(char closing, int depth) {
    Literal::List items;
    for (bool more = !take(closing); more; more = has_more(closing)) {
      items.push_back(value(depth + 1));
      if (closing == ')' && items.size() == 1 && take(')')) return items[0];  // no comma, so no tuple
    }
    return {std::move(items), closing == ')'};
  }

  Literal dict(int depth) {
    Literal::Dict entries;
    for (bool more = !take('}'); more; more = has_more('}')) {
      const Literal key = value(depth + 1);
      if (!take(':')) refuse("`:`");
      set_entry(entries, key.as<std::string>() != nullptr ? *key.as<std::string>() : literal_text(key),
                value(depth + 1));
    }
    return {std::move(entries)};
  }

  bool is_at_quote() {
    skip_spaces();
    return rest_.starts_with('\'') || rest_.starts_with('"');
  }

  std::string quoted() {
    const char quote = rest_[0];
    rest_.remove_prefix(1);
    constexpr std::string_view kEscapes = "ntr\\'\"";
    constexpr std::string_view kEscaped = "\n\t\r\\'\"";
    std::string text;
    for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
      if (rest_.empty()) refuse(fmt::format("a closing {}", quote));
      const size_t escape = rest_[0] == '\\' && rest_.size() > 1 ? kEscapes.find(rest_[1]) : std::string_view::npos;
      text += escape == std::string_view::npos ? rest_[0] : kEscaped[escape];
      if (escape != std::string_view::npos) rest_.remove_prefix(1);
    }
    rest_.remove_prefix(1);
    return text;
  }

  Literal word() {
    const bool is_negative = take('-');
    if (!is_negative) take('+');
    skip_spaces();
    std::string text;
    for (const char c : rest_) {
      const bool is_exponent_sign = (c == '-' || c == '+') && text.ends_with('e');
      if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.' && !is_exponent_sign) break;
      text += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    }
    const std::optional<Literal> meaning = text == "float" ? Literal{} : meaning_of(text, is_negative);
    if (!meaning) refuse("a number, a quoted string, True, False, None or a bracket");
    rest_.remove_prefix(text.size());
    return text == "float" ? float_call(is_negative) : *meaning;
  }

  Literal float_call(bool is_negative) {
    if (!take('(') || !(take('\'') || take('"'))) refuse("a quoted number in brackets");
    const std::optional<long double> number = rest_.starts_with("float") ? std::nullopt : word().number();
    if (!number || !(take('\'') || take('"')) || !take(')')) refuse("a quoted number in brackets");
    return {static_cast<double>(is_negative ? -*number : *number)};
  }

  static std::optional<Literal> meaning_of(std::string text, bool is_negative) {
    for (const std::string_view module : {"np.", "numpy.", "math."}) {
      if (text.starts_with(module)) text.erase(0, module.size());
    }
    if (is_negative) text.insert(0, "-");
    if (text == "true" || text == "false") return Literal{text == "true"};
    if (text == "none" || text == "null") return Literal{};
    const char* end = text.data() + text.size();
    int64_t whole = 0;
    const bool is_hex = text.starts_with("0x");
    const std::from_chars_result read = std::from_chars(text.data() + (is_hex ? 2 : 0), end, whole, is_hex ? 16 : 10);
    if (read.ec == std::errc() && read.ptr == end) return Literal{whole};
    char* stop = nullptr;
    const double real = std::strtod(text.c_str(), &stop);
    if (text.empty() || stop != end) return std::nullopt;
    return Literal{real};
  }

  std::string_view rest_;
};

std::string python_string(const std::string& text) {
  std::string spelt = "'";
  for (const char c : text) {
    if (c == '\\' || c == '\'' || c == '\n' || c == '\r') spelt += '\\';
    spelt += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return spelt + "'";
}

std::string python_float(double number) {
  if (std::isnan(number)) return "nan";
  const std::string text = fmt::format("{}", number);
  return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::optional<long double> Literal::number() const {
  if (const auto* flag = as<bool>()) return *flag ? 1 : 0;
  if (const auto* whole = as<int64_t>()) return static_cast<long double>(*whole);
  if (const auto* real = as<double>()) return *real;
  return std::nullopt;
}

Literal parse_literal(std::string_view text) { return LiteralParser(text).whole(); }

std::string literal_text(const Literal& literal) {
  if (const auto* flag = literal.as<bool>()) return *flag ? "True" : "False";
  if (const auto* whole = literal.as<int64_t>()) return std::to_string(*whole);
  if (const auto* real = literal.as<double>()) return python_float(*real);
  if (const auto* text = literal.as<std::string>()) return python_string(*text);
  std::string inside;
  if (const auto* items = literal.as<Literal::List>()) {
    for (const Literal& item : *items) inside.append(inside.empty() ? "" : ", ").append(literal_text(item));
    return literal.is_tuple ? "(" + inside + (items->size() == 1 ? ",)" : ")") : "[" + inside + "]";
  }
  if (const auto* entries = literal.as<Literal::Dict>()) {
    for (const auto& [key, item] : *entries) {
      inside.append(inside.empty() ? "" : ", ").append(python_string(key)).append(": ").append(literal_text(item));
    }
    return "{" + inside + "}";
  }
  return "None";
}

const Literal* find_entry(const Literal::Dict& dict, std::string_view key) {
  for (const auto& [name, value] : dict) {
    if (name == key) return &value;
  }
  return nullptr;
}

void set_entry(Literal::Dict& dict, const std::string& key, Literal value) {
  for (auto& [name, old] : dict) {
    if (name != key) continue;
    old = std::move(value);
    return;
  }
  dict.emplace_back(key, std::move(value));
}

Literal tuple_of(Literal::List items) { return {std::move(items), true}; }

Literal tuple_of_numbers(const std::vector<int64_t>& numbers) {
  Literal::List items;
  for (const int64_t number : numbers) items.push_back({number});
  return tuple_of(std::move(items));
}

Literal::List leaves_of(const Literal& literal) {
  const auto* items = literal.as<Literal::List>();
  if (items == nullptr) return {literal};
  Literal::List leaves;
  for (const Literal& item : *items) {
    for (Literal& leaf : leaves_of(item)) leaves.push_back(std::move(leaf));
  }
  return leaves;
}

}  // namespace ascsim::tool
