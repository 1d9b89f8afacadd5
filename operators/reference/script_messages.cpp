#include "operators/reference/script_messages.h"

#include <cmath>
#include <map>
#include <optional>

namespace ascsim::tool {

Json for_script(const Literal& literal) {
  if (const auto* flag = literal.as<bool>()) return *flag;
  if (const auto* whole = literal.as<int64_t>()) return *whole;
  if (const auto* text = literal.as<std::string>()) return *text;
  if (const auto* real = literal.as<double>()) {
    return std::isfinite(*real) ? Json(*real) : Json{{"$float", literal_text(literal)}};
  }
  if (const auto* items = literal.as<Literal::List>()) {
    Json array = Json::array();
    for (const Literal& item : *items) array.push_back(for_script(item));
    return literal.is_tuple ? Json{{"$tuple", array}} : array;
  }
  if (const auto* entries = literal.as<Literal::Dict>()) {
    Json object = Json::object();
    for (const auto& [key, item] : *entries) object[key] = for_script(item);
    return object;
  }
  return nullptr;
}

Json for_script(const ExpectedValues& values) {
  return {{"file", values.file.string()}, {"dtype", values.dtype}, {"shape", values.shape}};
}

ExpectedValues replied_values(const Json& tensor) {
  return {replied<std::string>(tensor, "file"), replied<std::string>(tensor, "dtype"), replied<Shape>(tensor, "shape")};
}

DeclaredTolerance replied_tolerance(const Json& reply, const std::string& dtype) {
  DeclaredTolerance declared;
  const Json settings = replied<std::map<std::string, Json>>(reply, "tolerance")[dtype];
  for (const auto& [key, value] : settings.items()) {
    if (key == "standard" && value.is_string()) declared.standard = value.get<std::string>();
    std::optional<double>& number = declared.settings[key];
    if (value.is_number()) number = value.get<double>();
    if (value.contains("$float")) number = std::stod(replied<std::string>(value, "$float"));
  }
  return declared;
}

}  // namespace ascsim::tool
