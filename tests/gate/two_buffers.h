// A kernel with one pair of lines that races on either of two buffers.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {

// Bit 0 of `unsynced` leaves out the flag for `padding`, and bit 1 that for `result`. The store is on line 20.
inline constexpr const char* kTwoBuffers = R"(#include "kernel_operator.h"
#include "factor.txt"
using namespace AscendC;
__global__ __aicore__ void rounds(GM_ADDR x, GM_ADDR y, uint32_t unsynced) {
  GlobalTensor<float> xs, ys;
  xs.SetGlobalBuffer((__gm__ float*)x);
  ys.SetGlobalBuffer((__gm__ float*)y);
  TPipe pipe;
  TBuf<TPosition::VECCALC> padding, result;
  pipe.InitBuffer(padding, 256);
  pipe.InitBuffer(result, 256);
  for (int r = 0; r < 2; ++r) {
    LocalTensor<float> tile = r == 0 ? padding.Get<float>() : result.Get<float>();
    DataCopy(tile, xs[r * 64], 64);
    PipeBarrier<PIPE_ALL>();
    Muls(tile, tile, kFactor, 64);
    if (!(unsynced >> r & 1)) {
      PipeBarrier<PIPE_ALL>();
    }
    DataCopy(ys[r * 64], tile, 64);
  }
})";

class TwoBuffers : public testing::Test, protected Workspace {
 protected:
  TwoBuffers() {
    write("k.asc", kTwoBuffers);
    write("factor.txt", "constexpr float kFactor = 2;\n");
  }

  std::string add_case(const std::string& file, int unsynced, int expected = 2) const {
    write(file, R"({"format": 1, "source": ")" + (path() / "k.asc").string() + R"(", "arguments": [
      {"name": "x", "dtype": "float32", "shape": [128], "fill": 1}, {"name": "y", "dtype": "float32", "shape": [128]},
      {"dtype": "uint32", "value": )" +
                    std::to_string(unsynced) + R"(}], "outputs": {"y": {"fill": )" + std::to_string(expected) + "}}}");
    return file;
  }
};

}  // namespace ascsim::test
