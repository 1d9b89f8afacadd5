#include "operators/explore/call_hints.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/stored_text.h"
#include "source/source_texts.h"
#include "source/source_tokens.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

std::optional<Literal> literal_if_any(std::string_view text) try {
  return parse_literal(text);
} catch (const InputError&) {
  return std::nullopt;
}

std::optional<Shape> shape_in(const Literal& value) {
  constexpr size_t kMostAxes = 8;
  const auto* items = value.as<Literal::List>();
  if (items == nullptr || items->empty() || items->size() > kMostAxes) return std::nullopt;
  Shape shape;
  for (const Literal& item : *items) {
    const auto* extent = item.as<int64_t>();
    if (extent == nullptr || *extent <= 0) return std::nullopt;
    shape.push_back(*extent);
  }
  return shape;
}

void add_value(CallHint& hint, const std::string& name, Literal value) {
  if (!name.empty() && hint.value_named(name) == nullptr) hint.values.emplace_back(name, std::move(value));
}

// Reads the literals of a stretch of C++, and the names that stand before them.
class LiteralSkimmer {
 public:
  explicit LiteralSkimmer(std::span<const SourceToken> code) : code_(code) {}

  CallHint skim() {
    for (size_t at = 1; at + 1 < code_.size(); ++at) {
      if (code_[at].text == "{") {
        at = take_list(at);
      } else if (code_[at].text == "=" || code_[at].text == "(") {
        take_scalar(at);
      }
    }
    return std::move(hint_);
  }

 private:
  bool is(size_t at, std::string_view text) const { return at < code_.size() && code_[at].text == text; }

  std::string name_before(size_t at) const {
    constexpr size_t kReach = 20;
    while (at > 0 && (is(at, "{") || is(at, "=") || is(at, "("))) --at;
    if (code_[at].is_word() && (is(at + 1, "=") || is(at + 1, "{") || is(at + 2, "{")))
      return std::string(code_[at].text);
    // As in {"axis", Value::From<int64_t>(1)}.
    for (size_t back = 0; is(at, ">") && back < std::min(at, kReach); ++back) {
      const std::string_view text = code_[at - back].text;
      if (text.size() > 2 && text.starts_with('"')) return std::string(text.substr(1, text.size() - 2));
    }
    return {};
  }

  // Leaves `at` behind it.
  std::optional<Literal> take_literal(size_t& at) const {
    std::string text = is(at, "-") ? std::string(code_[at++].text) : "";
    if (at >= code_.size()) return std::nullopt;
    const std::string_view word = code_[at++].text;
    const bool is_number = std::isdigit(static_cast<unsigned char>(word[0])) != 0;
    if (!is_number && word[0] != '"' && word != "true" && word != "false") return std::nullopt;
    return literal_if_any(text.append(is_number ? word.substr(0, word.find_first_of("fFuUlL")) : word));
  }

  void take_scalar(size_t before) {
    size_t at = before + 1;
    const std::optional<Literal> value = take_literal(at);
    if (value && (is(at, ";") || is(at, ")"))) add_value(hint_, name_before(before), *value);
  }

  // Gives the place of the last token that it has taken.
  size_t take_list(size_t brace) {
    Literal::List items;
    size_t at = brace;
    do {
      std::optional<Literal> item = take_literal(++at);
      if (!item || !item->number()) return brace;
      items.push_back(std::move(*item));
    } while (is(at, ","));
    if (!is(at, "}")) return brace;
    const Literal list = tuple_of(std::move(items));
    const std::string name = name_before(brace);
    const std::optional<Shape> shape = shape_in(list);
    // A tensor's original and stored shapes come as a pair, of which the second is passed over.
    if (shape && !(is(at + 1, "}") && brace == end_of_shape_ + 2)) hint_.tensors.push_back({name, *shape});
    if (shape) end_of_shape_ = at;
    add_value(hint_, name, list);
    return at;
  }

  std::span<const SourceToken> code_;
  CallHint hint_;
  size_t end_of_shape_ = 0;
};

Literal literal_at(const nlohmann::json& argument, const char* key) {
  return argument.contains(key) ? literal_if_any(argument[key].dump()).value_or(Literal{}) : Literal{};
}

// A list is an array of arguments that have one name.
void add_json_argument(const nlohmann::json& argument, CallHint& hint) {
  const bool is_list = argument.is_array() && !argument.empty();
  const nlohmann::json& first = is_list ? argument.front() : argument;
  if (!first.is_object() || !first.contains("name") || !first["name"].is_string()) return;
  const auto name = first["name"].get<std::string>();
  const Literal values = literal_at(first, "range_values");
  if (const std::optional<Shape> shape = shape_in(literal_at(first, "shape"))) {
    const Literal::List range = leaves_of(values);
    const bool is_range = range.size() == 2 && range[0].number() && range[0].number() <= range[1].number();
    hint.tensors.push_back({name, *shape, is_range ? range : Literal::List{}});
  } else if (is_list) {
    Literal::List items;
    for (const nlohmann::json& item : argument) items.push_back(literal_at(item, "range_values"));
    add_value(hint, name, tuple_of(leaves_of(tuple_of(std::move(items)))));
  } else if (!values.is_none()) {
    add_value(hint, name, values);
  }
}

}  // namespace

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0) plain += static_cast<char>(std::tolower(letter));
  }
  for (const std::string_view word : {"storage", "shape", "tensor", "optional", "ref", "data", "input"}) {
    if (plain.size() > word.size() && plain.ends_with(word)) plain.erase(plain.size() - word.size());
    if (plain.size() > word.size() && plain.starts_with(word) && word == "input") plain.erase(0, word.size());
  }
  return plain == "self" || plain == "input" ? "x" : plain;
}

const CallHint::Tensor* CallHint::tensor_named(std::string_view port) const {
  const auto found =
      std::ranges::find(tensors, plain_name(port), [](const Tensor& one) { return plain_name(one.name); });
  return found != tensors.end() ? &*found : nullptr;
}

const Literal* CallHint::value_named(std::string_view name) const {
  const auto found = std::ranges::find(values, plain_name(name), [](const auto& one) { return plain_name(one.first); });
  return found != values.end() ? &found->second : nullptr;
}

std::vector<CallHint> hints_in_code(std::string_view text) {
  const SourceTokens tokens = tokens_of(text);
  const auto starts_test = [](const SourceToken& token) { return token.starts_line && token.text.starts_with("TEST"); };
  std::vector<CallHint> hints;
  for (auto begin = tokens.code.begin(); begin != tokens.code.end();) {
    const auto end = std::find_if(begin + 1, tokens.code.end(), starts_test);
    CallHint hint = LiteralSkimmer({&*begin, static_cast<size_t>(end - begin)}).skim();
    if (!hint.tensors.empty()) hints.push_back(std::move(hint));
    begin = end;
  }
  return hints;
}

std::vector<CallHint> hints_in_json(std::string_view text) {
  const auto cases = nlohmann::json::parse(stored_text(text), nullptr, /*allow_exceptions=*/false);
  std::vector<CallHint> hints;
  if (!cases.is_array()) return hints;
  for (const nlohmann::json& one : cases) {
    if (!one.contains("inputs")) continue;
    CallHint hint;
    for (const nlohmann::json& argument : one["inputs"]) add_json_argument(argument, hint);
    if (!hint.tensors.empty()) hints.push_back(std::move(hint));
  }
  return hints;
}

std::vector<CallHint> hints_in_folder(const fs::path& folder) {
  std::set<fs::path> files;
  for (const char* part : {"examples", "tests"}) {
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / part, missing)) {
      if (entry.is_regular_file(missing)) files.insert(entry.path());
    }
  }
  std::vector<CallHint> hints;
  for (const fs::path& file : files) {
    const std::string kind = extension_of(file);
    if (kind != ".cpp" && kind != ".json") continue;
    const std::string text = read_input(file, kMaxSourceBytes);
    std::ranges::move(kind == ".cpp" ? hints_in_code(text) : hints_in_json(text), std::back_inserter(hints));
  }
  return hints;
}

}  // namespace ascsim::tool
