#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sim/events/enum_table.h"

namespace ascsim {

// S comes first. Which pipes a core has is in its CoreKind.
enum class Pipe : uint8_t { S, V, MTE2, MTE3, M, MTE1, FIX };

constexpr std::string_view name_of(Pipe pipe) {
  switch (pipe) {
    case Pipe::S: return "S";
    case Pipe::V: return "V";
    case Pipe::MTE2: return "MTE2";
    case Pipe::MTE3: return "MTE3";
    case Pipe::M: return "M";
    case Pipe::MTE1: return "MTE1";
    case Pipe::FIX: return "FIX";
  }
  return {};
}

inline constexpr auto kPipes = all_of_enum<Pipe>();
inline constexpr size_t kPipeCount = kPipes.size();
inline constexpr std::array kVectorCorePipes{Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3};

constexpr size_t index_of(Pipe pipe) { return static_cast<size_t>(pipe); }

template <class T>
using PerPipe = EnumTable<Pipe, T>;

}  // namespace ascsim
