#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ascsim {

enum class Pipe : uint8_t { S, V, MTE2, MTE3 };

inline constexpr std::array kPipes{Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3};
inline constexpr size_t kPipeCount = kPipes.size();

constexpr size_t index_of(Pipe pipe) { return static_cast<size_t>(pipe); }

constexpr std::string_view name_of(Pipe pipe) {
  constexpr std::array<std::string_view, kPipeCount> kNames{"S", "V", "MTE2", "MTE3"};
  return kNames[index_of(pipe)];
}

template <class T>
struct PerPipe : std::array<T, kPipeCount> {
  constexpr T& operator[](Pipe pipe) { return this->data()[index_of(pipe)]; }
  constexpr const T& operator[](Pipe pipe) const { return this->data()[index_of(pipe)]; }
};

}  // namespace ascsim
