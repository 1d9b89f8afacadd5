// The kernel and the case that most tests start from.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "tests/support/command_line.h"

namespace ascsim::test {

// Block b writes y[64b + i] = x[64b + i] * factor. The tiling key adds a fault.
inline constexpr std::string_view kScale = R"(#include "kernel_operator.h"
using namespace AscendC;

__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, float factor, int32_t zero) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 64 * sizeof(float));
  LocalTensor<float> tile = buffer.Get<float>();
  GlobalTensor<float> in, out;
  in.SetGlobalBuffer((__gm__ float*)x + 64 * GetBlockIdx());
  out.SetGlobalBuffer((__gm__ float*)y + 64 * GetBlockIdx());
  DataCopy(tile, in, 64);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  Muls(tile, tile, factor, 64);
  if (!TILING_KEY_IS(1) && !TILING_KEY_IS(5)) {
    SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
    WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  }
  DataCopy(out, tile, 64);
  if (TILING_KEY_IS(2)) WaitFlag<HardEvent::V_S>(EVENT_ID1);
  volatile int32_t counter = zero + 7;
  if (TILING_KEY_IS(3)) counter = counter / zero;
  while (TILING_KEY_IS(4) || TILING_KEY_IS(5)) counter = counter ^ 1;
}
)";

enum Fault { kNone, kRace, kHang, kDivision, kEndlessLoop, kRaceThenEndlessLoop };

inline int line_of(std::string_view text, std::string_view needle) {
  const std::string_view before = text.substr(0, text.find(needle));
  return 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'));
}

inline std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  return std::string(text).replace(text.find(old), old.size(), with);
}

// A case of `scale.cpp`, one folder down, whose output is the ramp 0, `step`, ...
inline std::string scale_case(Fault fault, const std::string& more_keys = "", int step = 2) {
  return R"({"format": 1, "source": "../scale.cpp", "blocks": 2, "tiling_key": )" + std::to_string(fault) + R"(,
    "arguments": [{"name": "x", "dtype": "float32", "shape": [2, 64], "ramp": [0, 1]},
                  {"name": "y", "dtype": "float32", "shape": [2, 64]},
                  {"dtype": "float32", "value": 2}, {"dtype": "int32", "value": 0}],
    "outputs": {"y": {"ramp": [0, )" +
         std::to_string(step) + "]}}" + (more_keys.empty() ? "" : ", " + more_keys) + "}";
}

class ScaleTest : public testing::Test, protected Workspace {
 protected:
  ScaleTest() { write("scale.cpp", kScale); }

  void add_case(const std::string& name, const std::string& text) const { write(name + "/case.json", text); }
};

}  // namespace ascsim::test
