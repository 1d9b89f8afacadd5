// Messages as bytes. The program made from host code can count on no library, so this is our own.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ascsim::toolkit {

// `copy(address, bytes)` either writes or reads, so one walk serves both ways.
template <class Copy, class T>
void transfer(Copy& copy, T& value) {
  if constexpr (std::is_scalar_v<T>) {
    copy(&value, sizeof value);
  } else if constexpr (std::is_aggregate_v<T>) {
    value.members([&](auto&... members) { (transfer(copy, members), ...); });
  } else {
    size_t size = value.size();
    copy(&size, sizeof size);
    value.resize(size);
    for (auto& element : value) transfer(copy, element);
  }
}

template <class Message>
std::string packed(Message message) {
  std::string bytes;
  auto write = [&](const void* from, size_t count) { bytes.append(static_cast<const char*>(from), count); };
  transfer(write, message);
  return bytes;
}

// Throws std::length_error if the bytes end early.
template <class Message>
Message unpacked(std::string_view bytes) {
  Message message;
  auto read = [&](void* to, size_t count) {
    if (count > bytes.size()) throw std::length_error("a message between ascsim and host code ends early");
    std::memcpy(to, bytes.data(), count);
    bytes.remove_prefix(count);
  };
  transfer(read, message);
  return message;
}

}  // namespace ascsim::toolkit
