// The Python literals that the cells of a system-test table hold.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace ascsim::tool {

struct Literal {
  using None = std::monostate;
  using List = std::vector<Literal>;  // a tuple too
  using Dict = std::vector<std::pair<std::string, Literal>>;

  std::variant<None, bool, int64_t, double, std::string, List, Dict> value{};
  bool is_tuple = false;  // scripts can tell

  // Null if it is something else.
  template <class T>
  const T* as() const {
    return std::get_if<T>(&value);
  }
  bool is_none() const { return as<None>() != nullptr; }
  // Of a bool, an integer or a float.
  std::optional<long double> number() const;
};

// Also takes `inf`, `nan`, `float('inf')`, and `true`, `false` and `null` in any letter case. Throws InputError.
Literal parse_literal(std::string_view text);

// As Python spells it, on one line.
std::string literal_text(const Literal& literal);

// Null if there is no such entry.
const Literal* find_entry(const Literal::Dict& dict, std::string_view key);
void set_entry(Literal::Dict& dict, const std::string& key, Literal value);

Literal tuple_of(Literal::List items);
Literal tuple_of_numbers(const std::vector<int64_t>& numbers);
// What nested lists hold, in order. Anything else is its own only leaf.
Literal::List leaves_of(const Literal& literal);

}  // namespace ascsim::tool
