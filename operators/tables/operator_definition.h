// What an operator's `OpDef` says for one chip.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "operators/tables/literal.h"

namespace ascsim::tool {

struct OperatorDefinition {
  enum class Presence : uint8_t { Required, Optional, List };

  struct Port {
    // What its aclnn call does with a view that is not contiguous.
    enum class Gaps : uint8_t { Refused, Copied, Passed };

    std::string name{};
    Presence presence = Presence::Required;
    // One entry for each combination that the operator takes, so of one length in all ports. Spelt as in StatedTensor.
    std::vector<std::string> dtypes{};
    std::vector<std::string> formats{};
    bool is_read_by_host = false;          // tiling or shape inference may read an input's values
    bool shape_depends_on_values = false;  // of an output, whose shape the kernel writes
    Literal initial_value{};               // that the runtime fills an output with before the launch
    Gaps gaps = Gaps::Refused;
  };

  struct Attribute {
    std::string name{};
    std::string type{};  // as the definition spells it: "Int", "ListFloat"
    bool is_required = false;
    Literal fallback{};
  };

  std::string type{};  // "DeepNorm"
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  std::vector<Attribute> attributes{};
  std::string kernel_file{};        // without its extension; empty unless the definition names it
  std::string kernel_entry{};       // likewise
  bool has_strict_formats = false;  // its aclnn call does not take NCHW and its kin for ND
};

}  // namespace ascsim::tool
