#include "run/cases/json_node.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>

#include "base/input_file.h"
#include "base/stored_text.h"
#include "base/text.h"

namespace ascsim::tool {
namespace {

using nlohmann::json;

// Refuses what the library would let through: deep nesting, and a repeated key, of which it keeps only the last.
class StructureCheck final : public json::json_sax_t {
 public:
  bool start_object(size_t /*size*/) override { return enter(); }
  bool start_array(size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(std::string& name) override {
    if (keys_.back().insert(name).second) return true;
    throw InputError(fmt::format("the key `{}` appears twice in one object", printable(name)));
  }

  bool parse_error(size_t /*position*/, const std::string& token, const json::exception& error) override {
    const std::string_view message = error.what();
    // Python writes these bare, and the token ends at their first letter.
    const bool is_special_number = token.ends_with('N') || token.ends_with('I');
    throw InputError(printable(message.substr(message.find("] ") + 2, kLongestMessage)) +
                     (is_special_number ? R"(; write NaN and Infinity as "nan" and "inf")" : ""));
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(json::binary_t& /*value*/) override { return true; }

 private:
  static constexpr size_t kLongestMessage = 240;

  bool enter() {
    if (keys_.size() == JsonNode::kMaxDepth) {
      throw InputError(fmt::format("it is nested deeper than the limit of {} levels", JsonNode::kMaxDepth));
    }
    keys_.emplace_back();
    return true;
  }

  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
};

}  // namespace

JsonNode JsonNode::parse(std::string_view text, const std::string& origin) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string utf8 = JsonNode(nullptr, origin).blame([&] {
    if (text.find('\0') != std::string_view::npos) throw InputError("it is binary or UTF-16; save it as UTF-8 text");
    std::string decoded = stored_text(text);
    StructureCheck check;
    json::sax_parse(decoded, &check, json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return decoded;
  });
  return {json::parse(utf8, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true), origin};
}

JsonNode JsonNode::read(const std::filesystem::path& file) { return parse(read_input(file, kMaxBytes), file.string()); }

JsonNode JsonNode::of_text(const std::string& text, const std::string& origin) { return {json(text), origin}; }

JsonNode::JsonNode(json value, std::string origin)
    : value_(std::make_shared<const json>(std::move(value))), origin_(std::move(origin)) {}

JsonNode::JsonNode(const JsonNode& parent, const json& value, const std::string& step)
    : value_(parent.value_, &value), origin_(parent.origin_), key_(parent.key_ + step) {}

void JsonNode::refuse(std::string_view cause) const {
  if (key_.empty()) throw InputError(fmt::format("{}: {}", origin_, cause));
  throw InputError(fmt::format("{}: {}: {}", origin_, printable(key_.substr(key_[0] == '.' ? 1 : 0)), cause));
}

void JsonNode::require(bool holds, std::string_view kind) const {
  constexpr size_t kLongestQuote = 40;
  if (holds) return;
  std::string found = value_->dump(-1, ' ', false, json::error_handler_t::replace);
  if (found.size() > kLongestQuote) found = fmt::format("this {}", is_list() ? "list" : value_->type_name());
  refuse(fmt::format("expected {}, not {}", kind, found));
}

bool JsonNode::is_object() const { return value_->is_object(); }
bool JsonNode::is_list() const { return value_->is_array(); }
bool JsonNode::is_text() const { return value_->is_string(); }
bool JsonNode::is_boolean() const { return value_->is_boolean(); }
bool JsonNode::is_integer() const { return value_->is_number_integer(); }
bool JsonNode::is_null() const { return value_->is_null(); }

bool JsonNode::boolean() const {
  require(is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string JsonNode::text() const {
  require(is_text() && value_->get_ref<const std::string&>().find('\0') == std::string::npos, "a string");
  return value_->get<std::string>();
}

Number JsonNode::number() const {
  if (value_->is_number()) return value_->get<Number>();
  require(is_text(), "a number");
  const std::string spelt = text();
  char* end = nullptr;
  errno = 0;
  const Number value = std::strtold(spelt.c_str(), &end);
  require(!spelt.empty() && *end == '\0' && errno == 0, "a number");
  return value;
}

uint64_t JsonNode::whole(uint64_t least, uint64_t most) const {
  const Number value = number();
  require(value == std::trunc(value) && value >= least && value <= most,
          fmt::format("a whole number from {} to {}", least, most));
  return static_cast<uint64_t>(value);
}

std::vector<JsonNode> JsonNode::list() const {
  std::vector<JsonNode> items;
  items.reserve(length());
  while (items.size() < value_->size()) items.push_back(item(items.size()));
  return items;
}

size_t JsonNode::length() const {
  require(is_list(), "a list");
  return value_->size();
}

JsonNode JsonNode::item(size_t index) const { return {*this, value_->at(index), fmt::format("[{}]", index)}; }

std::optional<Number> JsonNode::bare_number_at(size_t index) const {
  const json& item = value_->at(index);
  return item.is_number() ? std::optional(item.get<Number>()) : std::nullopt;
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const {
  require(is_object(), "an object");
  std::vector<std::pair<std::string, JsonNode>> members;
  for (const auto& [key, value] : value_->items()) members.emplace_back(key, JsonNode(*this, value, "." + key));
  return members;
}

void JsonNode::allow_keys(std::initializer_list<std::string_view> keys,
                          std::initializer_list<std::string_view> more) const {
  std::vector<std::string_view> known(keys);
  known.insert(known.end(), more);
  known.emplace_back("notes");
  for (const auto& [key, value] : members()) {
    if (std::find(known.begin(), known.end(), key) != known.end()) continue;
    refuse(fmt::format("unknown key `{}`; the keys here are {}", printable(key), fmt::join(known, ", ")));
  }
}

void JsonNode::require_format(uint64_t format) const {
  const JsonNode given = at("format");
  if (given.number() != format)
    given.refuse(fmt::format("this ascsim reads format {}, not {}", format, given.number()));
}

std::optional<JsonNode> JsonNode::find(const std::string& key) const {
  require(is_object(), "an object");
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return JsonNode(*this, *found, "." + key);
}

JsonNode JsonNode::at(const std::string& key) const {
  if (auto found = find(key)) return *found;
  refuse(fmt::format("the key `{}` is missing", key));
}

std::vector<JsonNode> JsonNode::list_at(const std::string& key) const {
  return find(key) ? at(key).list() : std::vector<JsonNode>();
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members_at(const std::string& key) const {
  return find(key) ? at(key).members() : std::vector<std::pair<std::string, JsonNode>>();
}

std::string JsonNode::text_at(const std::string& key) const { return find(key) ? at(key).text() : ""; }

}  // namespace ascsim::tool
