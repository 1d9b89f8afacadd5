// For enums that count from 0, and whose name_of() is a switch with no default case that falls through to an empty
// name. The compiler reports an enumerator without a name, and all that is below follows from the names.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>

namespace ascsim {

template <class Enum>
inline constexpr size_t kCountOf = [] {
  size_t count = 0;
  while (!name_of(static_cast<Enum>(count)).empty()) ++count;
  return count;
}();

template <class Enum>
constexpr std::array<Enum, kCountOf<Enum>> all_of_enum() {
  std::array<Enum, kCountOf<Enum>> values{};
  for (size_t index = 0; index < values.size(); ++index) values[index] = static_cast<Enum>(index);
  return values;
}

template <class Enum, class T>
struct EnumTable : std::array<T, kCountOf<Enum>> {
  constexpr T& operator[](Enum key) { return this->data()[static_cast<size_t>(key)]; }
  constexpr const T& operator[](Enum key) const { return this->data()[static_cast<size_t>(key)]; }
};

template <class Enum>
constexpr EnumTable<Enum, bool> set_of(std::initializer_list<Enum> members) {
  EnumTable<Enum, bool> set{};
  for (const Enum member : members) set[member] = true;
  return set;
}

}  // namespace ascsim
