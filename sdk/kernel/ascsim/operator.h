// The host side of an operator port: a function from a call to the plan of one launch. Kernels do not include this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "ascsim/abi/types.h"

namespace ascsim::op {

using DType = abi::ElementType;
using Shape = std::vector<int64_t>;

// Thrown for input that a port does not take. The message names the cause and the values.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline int64_t elements_of(std::span<const int64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

// "[2, 3]"
inline std::string to_string(std::span<const int64_t> shape) {
  std::string text;
  for (const int64_t extent : shape) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "[" + text + "]";
}

struct Input {
  DType dtype = DType::Float;
  Shape shape;
  std::span<const std::byte> data;  // in C order

  int64_t elements() const { return elements_of(shape); }

  template <class T>
  T at(int64_t index) const {
    if (sizeof(T) != abi::bytes_of(dtype) || index < 0 || index >= elements()) {
      throw std::logic_error("a port read an element that its input does not have");
    }
    T value;
    std::memcpy(&value, data.data() + index * sizeof(T), sizeof(T));
    return value;
  }
  // Of an int32 or int64 tensor.
  int64_t integer_at(int64_t index) const { return dtype == DType::Int32 ? at<int32_t>(index) : at<int64_t>(index); }
};

struct Platform {
  std::string chip;  // "910b" or "950"
  int64_t cores = 1;
  int64_t ub_bytes = 0;
};

using Attribute = std::variant<bool, int64_t, double, std::string, std::vector<int64_t>, std::vector<double>>;

// What a port is asked to do. The getters remember what was asked for, and whatever the port never asked for is
// refused by name afterwards: so ask for every input and attribute, needed on this path or not.
class Call {
 public:
  Call(Platform platform, std::map<std::string, Input> inputs, std::map<std::string, Attribute> attributes,
       std::optional<std::string> strategy = std::nullopt)
      : platform_(std::move(platform)),
        inputs_(std::move(inputs)),
        attributes_(std::move(attributes)),
        strategy_(std::move(strategy)) {}

  const Platform& platform() const { return platform_; }
  // One of the operator's strategies, where the case forces it.
  const std::optional<std::string>& strategy() const { return strategy_; }

  const Input& input(const std::string& name) const {
    if (const Input* found = optional_input(name)) return *found;
    throw Refusal("input `" + name + "` is missing");
  }
  // Null when absent.
  const Input* optional_input(const std::string& name) const {
    known_inputs_.insert(name);
    const auto found = inputs_.find(name);
    return found == inputs_.end() ? nullptr : &found->second;
  }

  // Without a fallback the attribute is required.
  bool boolean(const std::string& name, std::optional<bool> fallback = std::nullopt) const {
    return attribute(name, fallback, "true or false");
  }
  int64_t integer(const std::string& name, std::optional<int64_t> fallback = std::nullopt) const {
    return attribute(name, fallback, "an integer");
  }
  double number(const std::string& name, std::optional<double> fallback = std::nullopt) const {
    if (const auto* whole = std::get_if<int64_t>(find_attribute(name))) return static_cast<double>(*whole);
    return attribute(name, fallback, "a number");
  }
  std::string text(const std::string& name, const std::optional<std::string>& fallback = std::nullopt) const {
    return attribute(name, fallback, "a string");
  }
  std::vector<int64_t> integers(const std::string& name) const {
    return attribute<std::vector<int64_t>>(name, std::nullopt, "a list of integers");
  }
  std::vector<int64_t> integers(const std::string& name, const std::vector<int64_t>& fallback) const {
    return attribute(name, std::optional(fallback), "a list of integers");
  }

  void refuse_unknown_names() const {
    refuse_unknown("input", inputs_, known_inputs_);
    refuse_unknown("attribute", attributes_, known_attributes_);
  }

 private:
  const Attribute* find_attribute(const std::string& name) const {
    known_attributes_.insert(name);
    const auto found = attributes_.find(name);
    return found == attributes_.end() ? nullptr : &found->second;
  }

  template <class T>
  T attribute(const std::string& name, const std::optional<T>& fallback, const char* kind) const {
    const Attribute* given = find_attribute(name);
    if (const T* value = std::get_if<T>(given)) return *value;
    if (given != nullptr) throw Refusal("attribute `" + name + "` must be " + kind);
    if (!fallback) throw Refusal("attribute `" + name + "` is missing");
    return *fallback;
  }

  template <class Map>
  static void refuse_unknown(const std::string& kind, const Map& given, const std::set<std::string>& known) {
    for (const auto& entry : given) {
      if (known.contains(entry.first)) continue;
      std::string message = "unknown " + kind + " `" + entry.first + "`; the operator takes";
      for (const std::string& name : known) message += " `" + name + "`";
      throw Refusal(known.empty() ? message + " none" : message);
    }
  }

  Platform platform_;
  std::map<std::string, Input> inputs_;
  std::map<std::string, Attribute> attributes_;
  std::optional<std::string> strategy_;
  mutable std::set<std::string> known_inputs_;
  mutable std::set<std::string> known_attributes_;
};

struct Output {
  std::string name;
  DType dtype = DType::Float;
  Shape shape;
  bool fully_written = true;  // false where the operator leaves it undefined, wholly or in part
};

// The names of the two arguments that are not tensors.
inline constexpr const char* kWorkspace = "workspace";
inline constexpr const char* kTiling = "tiling";

struct Plan {
  std::string source;  // relative to share/ascsim/kernels
  std::string entry;
  std::vector<std::string> defines;  // NAME or NAME=VALUE
  int64_t blocks = 1;                // 0: there is nothing to compute, and nothing is launched
  uint64_t tiling_key = 0;
  std::vector<std::byte> tiling;
  std::vector<Output> outputs;
  int64_t workspace_bytes = 0;  // the kernel's own, past the reserved part
  // The entry's parameters: names of inputs and outputs, kWorkspace and kTiling. An absent input is a null pointer.
  std::vector<std::string> arguments;
  std::string strategy;

  template <class Data>
  void set_tiling(const Data& data) {
    static_assert(std::is_trivially_copyable_v<Data>);
    const auto bytes = std::as_bytes(std::span(&data, 1));
    tiling.assign(bytes.begin(), bytes.end());
  }
};

struct Operator {
  std::string_view name;
  std::string_view default_chip;
  std::vector<std::string_view> chips;
  std::vector<std::string_view> strategies;
  Plan (*plan)(const Call&);
};

}  // namespace ascsim::op
