#pragma once

#include <cstdint>

#include "base/err_msg.h"
#include "graph/types.h"

// Reports why, and fails the callback.
#define REFUSE_IF(condition, ...)                  \
  do {                                             \
    if (condition) {                               \
      REPORT_INNER_ERR_MSG("E10001", __VA_ARGS__); \
      return ge::GRAPH_FAILED;                     \
    }                                              \
  } while (false)

namespace project {

int64_t ceil_div(int64_t count, int64_t unit);

}  // namespace project
