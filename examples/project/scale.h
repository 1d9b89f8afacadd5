// y = factor * x, on `length` floats. Define DROP_FLAG to leave out one flag, and ascsim reports the race.
#pragma once

#include "kernel_operator.h"

template <AscendC::HardEvent kEvent>
__aicore__ inline void Sync() {
  const AscendC::TEventID id = GetTPipePtr()->FetchEventID(kEvent);
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

// Each block takes an equal share, which must be a multiple of 8.
__aicore__ inline void Scale(GM_ADDR x, GM_ADDR y, float factor, uint32_t length) {
  using namespace AscendC;
  const uint32_t share = length / GetBlockNum();
  GlobalTensor<float> x_global;
  GlobalTensor<float> y_global;
  x_global.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * share, share);
  y_global.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * share, share);

  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, share * sizeof(float));
  const LocalTensor<float> tile = buffer.Get<float>();

  DataCopy(tile, x_global, share);
  Sync<HardEvent::MTE2_V>();
  Muls(tile, tile, factor, share);
#ifndef DROP_FLAG
  Sync<HardEvent::V_MTE3>();
#endif
  DataCopy(y_global, tile, share);
}
