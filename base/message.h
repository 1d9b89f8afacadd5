// What a forked process hands back: a JSON value. It travels as CBOR, since the names of users' files need not be
// UTF-8, as JSON text must.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ascsim::tool {

inline std::string encode_message(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

template <class Value>
Value decode_message(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes).get<Value>();
}

}  // namespace ascsim::tool
