#pragma once

#include <cstdint>
#include <string_view>

namespace ascsim::tool {

// A part of UB that the device's compiler keeps on 950, unless it is given the option. That defines the macro.
struct ReservedUb {
  std::string_view option;
  std::string_view macro;
  int64_t bytes;
};

inline constexpr ReservedUb kReservedUb[] = {
    {"--cce-disable-asc-reserved-ubuf", "__ASC_DISABLE_RESERVED_UBUF__", 2 << 10},
    {"--cce-disable-vf-stack-reserved-ubuf", "__ASC_DISABLE_VF_STACK_RESERVED__", 6 << 10},
};

// Null for any other option.
constexpr const ReservedUb* ub_freed_by(std::string_view option) {
  for (const ReservedUb& part : kReservedUb) {
    if (part.option == option) return &part;
  }
  return nullptr;
}

}  // namespace ascsim::tool
