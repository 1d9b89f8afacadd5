// z = x + y, on `length` floats. Define DROP_FLAG to leave out one flag, and ascsim reports the race.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTileLength = 256;

// Makes the event's second pipe wait until its first has finished all earlier work.
template <HardEvent kEvent>
__aicore__ inline void Sync() {
  const TEventID id = GetTPipePtr()->FetchEventID(kEvent);
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t length) {
  GlobalTensor<float> x_global, y_global, z_global;
  x_global.SetGlobalBuffer((__gm__ float*)x, length);
  y_global.SetGlobalBuffer((__gm__ float*)y, length);
  z_global.SetGlobalBuffer((__gm__ float*)z, length);

  TPipe pipe;
  TBuf<TPosition::VECCALC> x_buffer, y_buffer, z_buffer;
  pipe.InitBuffer(x_buffer, kTileLength * sizeof(float));
  pipe.InitBuffer(y_buffer, kTileLength * sizeof(float));
  pipe.InitBuffer(z_buffer, kTileLength * sizeof(float));
  const LocalTensor<float> x_tile = x_buffer.Get<float>();
  const LocalTensor<float> y_tile = y_buffer.Get<float>();
  const LocalTensor<float> z_tile = z_buffer.Get<float>();

  // The blocks take tiles in turn.
  for (uint32_t start = GetBlockIdx() * kTileLength; start < length; start += GetBlockNum() * kTileLength) {
    const uint32_t count = length - start < kTileLength ? length - start : kTileLength;
    const DataCopyExtParams extent{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
    const DataCopyPadExtParams<float> no_padding{false, 0, 0, 0};

    DataCopyPad(x_tile, x_global[start], extent, no_padding);
    DataCopyPad(y_tile, y_global[start], extent, no_padding);
    Sync<HardEvent::MTE2_V>();
    Add(z_tile, x_tile, y_tile, count);
    Sync<HardEvent::V_MTE2>();  // the next loads overwrite x_tile and y_tile
    Sync<HardEvent::V_MTE3>();
    DataCopyPad(z_global[start], z_tile, extent);
#ifndef DROP_FLAG
    Sync<HardEvent::MTE3_V>();  // the next Add overwrites z_tile
#endif
  }
}
