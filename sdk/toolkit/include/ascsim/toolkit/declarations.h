// What an `OpDef` states, as plain values. The driver works out what they mean for a chip.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Lists the members for archive.h.
#define ASCSIM_MEMBERS(...)     \
  template <class Visit>        \
  void members(Visit&& visit) { \
    visit(__VA_ARGS__);         \
  }

namespace ascsim::toolkit {

enum class AttributeType : uint8_t { Bool, Int, Float, String, ListBool, ListInt, ListFloat, ListListInt };

// A scalar is a list of one, and a bool an integer.
struct Attribute {
  std::string name{};
  AttributeType type = AttributeType::Int;
  bool is_required = true;
  bool has_value = false;
  std::vector<int64_t> integers{};
  std::vector<double> reals{};
  std::string text{};
  std::vector<std::vector<int64_t>> lists{};
  uint32_t version = 0;  // of the first aclnn call that has it
  ASCSIM_MEMBERS(name, type, is_required, has_value, integers, reals, text, lists, version)
};

// Either one name for each combination, or a free choice that multiplies the combinations.
struct Choices {
  std::vector<std::string> names{};
  bool is_free = false;
  std::string like{};  // the input that this port follows instead
  ASCSIM_MEMBERS(names, is_free, like)
};

struct PortDeclaration {
  enum class Presence : uint8_t { Unstated, Required, Optional, List };
  // These two are for its aclnn call.
  enum class Passing : uint8_t { Tensors, Scalar, ScalarList };
  enum class Gaps : uint8_t { Refused, Copied, Passed };

  std::string name{};
  Presence presence = Presence::Unstated;
  Choices dtypes{};
  Choices formats{};
  std::string shape_like{};
  bool is_read_by_host = false;
  bool shape_depends_on_values = false;
  std::vector<double> initial_values{};
  Passing passing = Passing::Tensors;
  Gaps gaps = Gaps::Refused;
  uint32_t version = 0;
  ASCSIM_MEMBERS(name, presence, dtypes, formats, shape_like, is_read_by_host, shape_depends_on_values, initial_values,
                 passing, gaps, version)
};

// What holds for one chip, or for all if `unit` is empty.
struct Configuration {
  std::string unit{};
  std::vector<PortDeclaration> inputs{};
  std::vector<PortDeclaration> outputs{};
  std::string kernel_file{};
  std::string kernel_entry{};
  ASCSIM_MEMBERS(unit, inputs, outputs, kernel_file, kernel_entry)
};

struct Declaration {
  Configuration general{};
  std::vector<Configuration> by_chip{};
  std::vector<Attribute> attributes{};
  bool has_strict_formats = false;
  ASCSIM_MEMBERS(general, by_chip, attributes, has_strict_formats)
};

}  // namespace ascsim::toolkit
