#include <gtest/gtest.h>

#include <algorithm>

#include "../../../launch_plan.h"
#include "tikicpulib.h"

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling);

// Like many a real suite, it compares nothing.
TEST(Probe, Runs) {
  auto* x = static_cast<uint8_t*>(AscendC::GmAlloc(512));
  auto* y = static_cast<uint8_t*>(AscendC::GmAlloc(512));
  auto* workspace = static_cast<uint8_t*>(AscendC::GmAlloc(1 << 18));
  std::fill_n(reinterpret_cast<float*>(x), 128, 1.0F);
  if (setting("PROBE_LAUNCHES", 1) == 0) return;
  ICPU_SET_TILING_KEY(planned_key());
  ICPU_RUN_KF(probe, planned_blocks(), x, y, workspace, x);
  save_if_asked(y, 512);
  // One launch of several may have nothing to do, as for an empty tensor.
  ICPU_SET_TILING_KEY(1);
  ICPU_RUN_KF(probe, 1, x, static_cast<uint8_t*>(AscendC::GmAlloc(32)), workspace, x);
}
