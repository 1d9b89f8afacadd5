#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sim/events/enum_table.h"

namespace ascsim {

// S comes first. Which pipes a core has is in its CoreKind.
enum class Pipe : uint8_t { S, V, MTE2, MTE3 };

constexpr std::string_view name_of(Pipe pipe) {
  switch (pipe) {
    case Pipe::S: return "S";
    case Pipe::V: return "V";
    case Pipe::MTE2: return "MTE2";
    case Pipe::MTE3: return "MTE3";
  }
  return {};
}

inline constexpr auto kPipes = all_of_enum<Pipe>();
inline constexpr size_t kPipeCount = kPipes.size();

constexpr size_t index_of(Pipe pipe) { return static_cast<size_t>(pipe); }

template <class T>
using PerPipe = EnumTable<Pipe, T>;

}  // namespace ascsim
