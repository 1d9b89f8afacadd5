// The tiling keys of a template kernel (ASCENDC_TPL_*). A key packs the kernel's template arguments.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ascsim::tool {

struct TemplateKeys {
  struct Field {
    enum class Kind : uint8_t {
      Value,     // the key holds the value
      Position,  // the key holds the value's position in `values`
      Type,      // the key holds a dtype's id, and the kernel takes the type
      Format,    // the key holds a format's id
    };

    std::string name{};
    Kind kind = Kind::Value;
    uint32_t bits = 0;
    std::vector<uint64_t> values{};
    std::optional<uint64_t> only{};  // the one value that fits the dtypes being compiled for
  };

  // Every combination of these values is a key.
  struct Selection {
    std::vector<std::vector<uint64_t>> values{};  // for each field
    std::string tiling_struct{};
    std::optional<uint64_t> task_type{};
  };

  struct Instance {
    uint64_t key = 0;
    std::vector<std::string> arguments{};  // as C++
    const Selection* selection = nullptr;
  };

  std::vector<Field> fields{};
  std::vector<Selection> selections{};

  // In the order of the source, and only those that fit the dtypes.
  std::vector<Instance> first(size_t count) const;
  // Throws InputError unless a selection has the key.
  Instance instance(uint64_t key) const;
  // "mode=1, T=half"
  std::string describe(const Instance& instance) const;
};

}  // namespace ascsim::tool
