// The tiling structs that exist only as field lists in host code (BEGIN_TILING_DATA_DEF), written out as C++.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compile/checkout/layout.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

struct HostTiling {
  struct Struct {
    std::string name;
    std::string definition;  // one line, which needs no macro
  };

  std::vector<Struct> structs{};  // each after those that it holds
  // What REGISTER_TILING_DATA_CLASS says for the operator, and for single keys.
  std::string default_struct{};
  std::map<uint64_t, std::string> struct_of_key{};
};

// `type` is the operator's; its folder's name stands in if that is empty. Throws InputError.
HostTiling read_host_tiling(const OperatorFolder& folder, const std::string& type, const Chip& chip);

}  // namespace ascsim::tool
