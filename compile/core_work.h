// What a call of the kernel ABI says of the cores that a kernel with no type needs.
#pragma once

#include <cstdint>
#include <string_view>

namespace ascsim::tool {

enum class CoreWork : uint8_t {
  None,
  Cube,
  Vector,
  Either,  // a copy's memories are known only when it runs
};

// `function` is a name within ascsim::abi, with or without its parameters.
CoreWork work_of_call(std::string_view function);

}  // namespace ascsim::tool
