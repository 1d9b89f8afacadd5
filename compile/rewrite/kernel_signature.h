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
};

}  // namespace ascsim::tool
