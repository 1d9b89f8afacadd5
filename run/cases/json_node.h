// Strict reading of the JSON files that users write. Every error is an InputError that names the file and the line
// or key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/input_error.h"
#include "tensor/dtype.h"

namespace ascsim::tool {

class JsonNode {
 public:
  static constexpr uint64_t kMaxBytes = 16 << 20;
  static constexpr int kMaxDepth = 64;

  // Comments are allowed, and so is GBK. `origin` starts every message.
  static JsonNode parse(std::string_view text, const std::string& origin);
  static JsonNode read(const std::filesystem::path& file);
  static JsonNode of_text(const std::string& text, const std::string& origin);
  JsonNode(nlohmann::json value, std::string origin);

  [[noreturn]] void refuse(std::string_view cause) const;
  // Runs `work`, and puts this node's place in front of an InputError from it.
  template <class Work>
  auto blame(const Work& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }

  const nlohmann::json& value() const { return *value_; }

  bool is_object() const;
  bool is_list() const;
  bool is_text() const;
  bool is_boolean() const;
  bool is_integer() const;
  bool is_null() const;

  bool boolean() const;
  std::string text() const;
  // Also "nan", "inf" and "-inf", which JSON cannot spell, and hexadecimal such as "0xff".
  Number number() const;
  uint64_t whole(uint64_t least, uint64_t most) const;
  std::vector<JsonNode> list() const;
  // For a list that may be too long to have a node for each item.
  size_t length() const;
  JsonNode item(size_t index) const;
  // Nothing unless the item is written as a number.
  std::optional<Number> bare_number_at(size_t index) const;
  std::vector<std::pair<std::string, JsonNode>> members() const;

  // Refuses any other key but `notes`.
  void allow_keys(std::initializer_list<std::string_view> keys,
                  std::initializer_list<std::string_view> more = {}) const;
  // Refuses a `format` other than this one.
  void require_format(uint64_t format) const;
  std::optional<JsonNode> find(const std::string& key) const;
  JsonNode at(const std::string& key) const;
  // Empty where the key is absent.
  std::vector<JsonNode> list_at(const std::string& key) const;
  std::vector<std::pair<std::string, JsonNode>> members_at(const std::string& key) const;
  std::string text_at(const std::string& key) const;

 private:
  JsonNode(const JsonNode& parent, const nlohmann::json& value, const std::string& step);
  void require(bool holds, std::string_view kind) const;

  std::shared_ptr<const nlohmann::json> value_;  // keeps the whole document alive
  std::string origin_;
  std::string key_;
};

}  // namespace ascsim::tool
