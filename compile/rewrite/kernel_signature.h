#pragma once

#include <string>
#include <vector>

namespace ascsim::tool {

// A `__global__` function, as the source spells it.
struct KernelSignature {
  struct Parameter {
    std::string name;  // empty if it has none
    std::string type;
  };

  std::string name;  // with its namespaces
  std::vector<Parameter> parameters{};
  std::string symbol{};  // of its entry; empty for a template
  // Of a template that has a launch stub, without their defaults. Not stored.
  std::vector<Parameter> template_parameters{};
  std::string template_head{};  // with them
};

}  // namespace ascsim::tool
