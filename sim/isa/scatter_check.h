// A scatter whose lanes share a target keeps one of their values, and the chip does not say which.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "sim/events/fault.h"

namespace ascsim {

struct ScatteredElement {
  int64_t offset;  // in UB
  const std::byte* value;
};

// An error if two elements with one offset differ, and a note if they are equal (O67). May reorder the elements.
std::optional<Fault> find_shared_target(const Issue& issue, std::span<ScatteredElement> elements, int element_bytes);

}  // namespace ascsim
