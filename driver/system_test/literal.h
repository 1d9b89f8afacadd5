// The Python literals that the cells of a system-test table hold.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ascsim::driver {

struct Literal {
  using None = std::monostate;
  using List = std::vector<Literal>;  // a tuple too
  using Dict = std::vector<std::pair<std::string, Literal>>;

  std::variant<None, bool, int64_t, double, std::string, List, Dict> value{};

  // Null if it is something else.
  template <class T>
  const T* as() const {
    return std::get_if<T>(&value);
  }
  bool is_none() const { return as<None>() != nullptr; }
};

}  // namespace ascsim::driver
