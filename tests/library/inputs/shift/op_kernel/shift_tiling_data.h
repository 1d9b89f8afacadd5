#pragma once

#include <cstdint>

struct ShiftTilingData {
  int64_t elements;
  float gain;
  float sum_of_steps;
};
