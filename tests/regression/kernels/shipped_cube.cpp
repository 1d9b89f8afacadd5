// Shipped faults of cube and mixed kernels. Each is named by its operator and its fix in ops-nn.
// chips: 950
#include "cube_bench.h"

// Where the parameters of each channel lie in L1, behind the bench's matrices.
inline constexpr uint32_t kChannels = 8 * kTile * sizeof(half);

template <class T>
__aicore__ inline LocalTensor<T> per_channel(uint32_t bytes_before = 0) {
  return {TPosition::A1, kChannels + bytes_before, 16};
}

template <class T>
__aicore__ inline GlobalTensor<T> as(const GlobalTensor<float>& floats) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(pointer(floats)));
  return tensor;
}

__aicore__ inline void store_scaled(const GlobalTensor<float>& to, const LocalTensor<float>& result,
                                    const LocalTensor<uint64_t>& scales) {
  FixpipeParamsV220 params(16, 16, 16, 16, false);
  params.quantPre = VQF322F32_PRE;
  Fixpipe(to, result, scales, params);
}

// Clears 16 floats.
__aicore__ inline void clear(const LocalTensor<float>& bias) {
  InitConstValue(bias.ReinterpretCast<half>(), InitConstValueParams<half>(1, 2, 0, half(0.0F)));
}

__aicore__ inline bool is_first() { return GetSubBlockIdx() == 0; }

#define CORES __cube__

KERNEL(conv3d_backprop_input_v2_d59a054e9d_load) {
  DataCopy(per_channel<uint64_t>(), as<uint64_t>(x), 16);  // first
  compute();
  if (fixed()) sync<HardEvent::MTE2_FIX>();
  store_scaled(y, lc, per_channel<uint64_t>());  // expect: error pipe-race RAW MTE2_FIX
}

KERNEL(conv3d_backprop_input_v2_d59a054e9d_reload) {
  compute();
  for (int32_t block = 0; block < 2; ++block) {
    if (fixed()) sync<HardEvent::FIX_MTE2>();
    // expect: error pipe-race WAR FIX_MTE2
    // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE2>
    DataCopy(per_channel<uint64_t>(), as<uint64_t>(x)[block * 16], 16);  // first
    sync<HardEvent::MTE2_FIX>();
    store_scaled(y[block * kTile], lc, per_channel<uint64_t>());  // first
  }
}

// An L1 queue orders MTE1, and the reader is FIX.
KERNEL(conv2d_v2_1e8c67b81d) {
  compute();
  TQue<TPosition::A1, 1> queue;
  sync<HardEvent::MTE1_MTE2>();
  pipe.InitBuffer(queue, 1, 16 * sizeof(uint64_t));
  const auto scales = queue.AllocTensor<uint64_t>();
  DataCopy(scales, as<uint64_t>(x), 16);  // first
  pass(queue, scales);
  if (fixed()) sync<HardEvent::MTE2_FIX>();
  store_scaled(y, lc, scales);  // expect: error pipe-race RAW MTE2_FIX
  queue.FreeTensor(scales);
}

// The step that clears L0C loads the main loop's half of L0A, outside that loop's flags.
KERNEL(conv3d_backprop_filter_v2_96129fcbf5) {
  WaitFlag<HardEvent::M_MTE1>(0);
  load(la);  // first
  sync<HardEvent::MTE1_M>();
  multiply();  // first
  SetFlag<HardEvent::M_MTE1>(0);

  InitConstValue(l1[kTile], InitConstValueParams<half>(1, 16, 0, half(0.0F)));
  sync<HardEvent::MTE2_MTE1>();
  if (fixed()) WaitFlag<HardEvent::M_MTE1>(0);
  // expect: error pipe-race WAR M_MTE1
  // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE1>
  LoadData(la, l1[kTile], LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0));
  sync<HardEvent::MTE1_M>();
  Mmad(lc[kTile], la, lb, MmadParams(16, 16, 16, 0, false, true));
  if (fixed()) SetFlag<HardEvent::M_MTE1>(0);
}

// chips: 910b
KERNEL(conv3d_v2_ebf9f9fbf6_bias) {
  clear(per_channel<float>());  // first
  if (fixed()) PipeBarrier<PIPE_MTE2>();
  DataCopy(per_channel<float>(), x, 8);  // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE2>
}

KERNEL(conv2d_v2_1acefe0e93) {
  clear(per_channel<float>());  // first
  if (fixed()) PipeBarrier<PIPE_MTE2>();
  // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE2>
  DataCopyPad(per_channel<float>(), x, DataCopyParams(1, 5 * sizeof(float), 0, 0), DataCopyPadParams(true, 0, 3, 0));
}

// The first part of K is written, and the later ones are added.
KERNEL(mat_mul_v3_04da0ebaea) {
  for (int32_t part = 0; part < 2; ++part) {
    Mmad(lc[part * kTile], la[part * kTile], lb, MmadParams(16, 16, 16, 0, false, true));
    sync<HardEvent::M_FIX>();
    if (fixed()) PipeBarrier<PIPE_FIX>();
    if (part > 0) SetAtomicAdd<float>();
    SetFixpipeNz2ndFlag(1, 1, 1);
    // expect: error same-pipe-race WAW PipeBarrier<PIPE_FIX>
    DataCopy(y, lc[part * kTile], DataCopyCO12DstParams(16, 16, 16, 16, NoQuant, 0, false, true));  // first
  }
  SetAtomicNone();
}

// B is loaded once, and dequeued in every round.
KERNEL(quant_batch_matmul_v3_e76fa0eeac) {
  TQue<TPosition::B1, 1> queue;
  pipe.InitBuffer(queue, 1, kTile * sizeof(half));
  auto weights = queue.AllocTensor<half>();
  DataCopy(weights, as<half>(x), kTile);
  fixed() ? sync<HardEvent::MTE2_MTE1>() : static_cast<void>(queue.EnQue(weights));
  for (int32_t round = 0; round < 2; ++round) {
    if (!fixed()) weights = queue.DeQue<half>();  // expect: error queue-misuse "nothing has been enqueued"
    LoadData(lb[round * kTile], weights, LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0));
  }
  queue.FreeTensor(weights);
}

// The scales follow a bias of 32 bytes.
KERNEL(conv3d_backprop_input_v2_8f05f4cf7e) {
  const auto scales = per_channel<uint64_t>(fixed() ? 64 : 32);
  DataCopy(scales, as<uint64_t>(x), 16);
  sync<HardEvent::MTE2_FIX>();
  compute();
  store_scaled(y, lc, scales);  // expect: warning misaligned
}

// Five channels of bias are padded to eight, and used as sixteen.
KERNEL(conv2d_v2_d6b4e00eb5) {
  const LocalTensor<float> table(TPosition::C2, 0, 16);
  if (fixed()) clear(per_channel<float>());
  PipeBarrier<PIPE_MTE2>();
  DataCopyPad(per_channel<float>(), x, DataCopyParams(1, 5 * sizeof(float), 0, 0), DataCopyPadParams(true, 0, 3, 0));
  sync<HardEvent::MTE2_MTE1>();
  DataCopy(table, per_channel<float>(), DataCopyParams(1, 2, 0, 0));
  sync<HardEvent::MTE1_M>();
  Mmad(lc, la, lb, table, MmadParams(16, 16, 16, 0, true, false));
  sync<HardEvent::M_FIX>();
  store(y);  // expect: error uninitialised
}

// Clears the output by scaling whatever L0C holds by zero. The fixed revision writes L0C first.
KERNEL(conv3d_backprop_input_v2_e276947bd3) {
  if (fixed()) compute();
  FixpipeParamsV220 params(16, 16, 16, 16, false);
  params.quantPre = QF322F32_PRE;
  params.deqScalar = 0;
  Fixpipe(y, lc, params);  // expect: error uninitialised
}

// The stride of the load leaves gaps in L0A, which the product reads.
KERNEL(conv3d_backprop_filter_v2_ce686b1842) {
  const LocalTensor<float> zeros(TPosition::A1, kChannels, kTile);
  const LocalTensor<float> left(TPosition::A2, kChannels, 2 * kTile);
  InitConstValue(zeros.ReinterpretCast<half>(), InitConstValueParams<half>(1, 32, 0, half(0.0F)));
  sync<HardEvent::MTE2_MTE1>();
  LoadData(left, zeros, LoadData2DParamsV2(0, 0, 1, 2, 1, fixed() ? 1 : 2, !fixed(), 0));
  sync<HardEvent::MTE1_M>();
  Mmad(lc, left, lb.ReinterpretCast<float>(), MmadParams(16, 16, 16, 0, false, true));
  sync<HardEvent::M_FIX>();
  store(y);  // expect: error uninitialised
}

#undef CORES
#define CORES __mix__(1, 2)

// The two pools hand out different numbers.
// chips: 910b
KERNEL(quant_batch_matmul_v4_6c2f4828e0_set) {
  if ASCEND_IS_AIC {
    pipe.AllocEventID<HardEvent::MTE2_MTE1>();
    const TEventID filled = pipe.AllocEventID<HardEvent::MTE2_MTE1>();
    const TEventID emptied = pipe.AllocEventID<HardEvent::MTE1_MTE2>();
    load(la);
    SetFlag<HardEvent::MTE1_MTE2>(fixed() ? emptied : filled);
    WaitFlag<HardEvent::MTE1_MTE2>(emptied);  // expect: error deadlock
    fetch(x);
  }
}

// chips: 910b
KERNEL(quant_batch_matmul_v4_6c2f4828e0_release) {
  if ASCEND_IS_AIC {
    const TEventID ping = pipe.AllocEventID<HardEvent::MTE2_MTE1>();
    const TEventID pong = pipe.AllocEventID<HardEvent::MTE2_MTE1>();
    if (fixed()) {
      pipe.ReleaseEventID<HardEvent::MTE2_MTE1>(ping);
      pipe.ReleaseEventID<HardEvent::MTE2_MTE1>(pong);
    } else {
      for (int32_t time = 0; time < 2; ++time)
        pipe.ReleaseEventID<HardEvent::MTE1_MTE2>(ping);  // expect: warning flag-misuse
    }
  }
}

// An id from the wrong pool is also given to a queue.
// chips: 910b
KERNEL(weight_quant_batch_matmul_v2_c5a5b1e9da) {
  if ASCEND_IS_AIV {
    const TEventID id = fixed() ? pipe.AllocEventID<HardEvent::V_MTE2>() : pipe.AllocEventID<HardEvent::MTE2_V>();
    InQueue queue;
    pipe.InitBuffer(queue, 1, kCount * sizeof(float));
    auto tile = queue.AllocTensor<float>();
    DataCopy(tile, x, kCount);
    Abs(b, pass(queue, tile), kCount);
    SetFlag<HardEvent::V_MTE2>(id);  // first
    queue.FreeTensor(tile);          // expect: error flag-misuse "set again"
    WaitFlag<HardEvent::V_MTE2>(id);
  }
}

// chips: 910b
KERNEL(conv3d_v2_ebf9f9fbf6_transpose) {
  if ASCEND_IS_AIV {
    const LocalTensor<half> narrow = b.ReinterpretCast<half>();
    LocalTensor<half> from[16];
    LocalTensor<half> to[16];
    for (int32_t row = 0; row < 16; ++row) {
      from[row] = narrow[row * 16];
      to[row] = narrow[kTile + row * 16];
    }
    DataCopy(a, x, kTile);
    sync<HardEvent::MTE2_V>();
    Cast(narrow, a, RoundMode::CAST_RINT, kTile);  // first
    if (fixed()) PipeBarrier<PIPE_V>();
    // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
    TransDataTo5HD(to, from, TransDataTo5HDParams(false, false, 1, 0, 0));
  }
}

// With two tiles the cube core skips both its waits, and makes up for neither.
// chips: 910b
KERNEL(quant_batch_matmul_v3_14b9cdb8b5) {
  constexpr int32_t kTiles = 2;
  if ASCEND_IS_AIC {
    compute();
    for (int32_t tile = 0; tile < kTiles; ++tile) {
      store(y[tile * kTile]);
      CrossCoreSetFlag<2, PIPE_FIX>(1);
    }
    for (int32_t owed = 1; owed <= 2; ++owed) {
      if (kTiles >= (fixed() ? owed : owed + 2)) CrossCoreWaitFlag(2);
    }
  } else {
    for (int32_t tile = 0; tile < kTiles; ++tile) {
      CrossCoreWaitFlag(1);
      DataCopy(tile == 0 ? a : b, y[tile * kTile], kTile);
      CrossCoreSetFlag<2, PIPE_MTE2>(2);  // expect: warning flag-misuse "still set"
    }
  }
}

// The transposed filter and the partial sums both start the workspace.
// options: --blocks 2
KERNEL(conv3d_backprop_input_v2_ba39b9aa55) {
  if ASCEND_IS_AIV {
    Duplicate(a, 2.0F, kCount);
    sync<HardEvent::V_MTE3>();
    if (GetBlockIdx() == 0) DataCopy(y, a, kCount);
  }
  SyncAll<false>();
  if ASCEND_IS_AIC {
    fetch(y);  // expect: error core-race RAW SyncAll
    sync<HardEvent::MTE2_M>();
    compute();
    store(y[(GetBlockIdx() + (fixed() ? 1 : 0)) * kTile]);  // first
  }
}

// A core with no rows returns before it hands the bias's buffer back.
KERNEL(quant_batch_matmul_v4_ed0bd5a1e3) {
  if ASCEND_IS_AIV {
    SetFlag<HardEvent::V_MTE2>(0);
    for (int32_t tile = 0; tile < 2; ++tile) {
      WaitFlag<HardEvent::V_MTE2>(0);
      DataCopy(a, x, kCount);
      SetFlag<HardEvent::MTE2_V>(0);  // expect: error flag-misuse "set again"
      if (fixed()) WaitFlag<HardEvent::MTE2_V>(0);
      if (tile == 0 && !is_first()) {
        if (fixed()) SetFlag<HardEvent::V_MTE2>(0);
        continue;
      }
      if (!fixed()) WaitFlag<HardEvent::MTE2_V>(0);
      Abs(b[tile * kCount], a, kCount);
      SetFlag<HardEvent::V_MTE2>(0);  // expect: warning flag-misuse "waited for before it is set"
    }
    WaitFlag<HardEvent::V_MTE2>(0);  // expect: error deadlock
  }
}

// Rows of 24 scales are loaded in tiles of 16.
// arguments: x=float[24]
KERNEL(weight_quant_batch_matmul_v2_a9d8e6dfc7) {
  if ASCEND_IS_AIV {
    const int32_t start = GetSubBlockIdx() * 16;
    copy_in(a, x[start], fixed() && start > 0 ? 8 : 16);  // expect: error out-of-bounds
  }
}

#if __NPU_ARCH__ == 3510

KERNEL(mat_mul_v3_2c16f4ae0a_relu) {
  if ASCEND_IS_AIC {
    InitConstValue(l1, InitConstValueParams<half>(1, 16, 0, half(-1.0F)));
    sync<HardEvent::MTE2_MTE1>();
    load(lb);
    sync<HardEvent::MTE1_M>();
    compute();
    store(a);
    CrossCoreSetFlag<4, PIPE_FIX>(1);
  } else if (is_first()) {
    CrossCoreWaitFlag<4, PIPE_S>(1);
    Relu(a, a, kTile);  // first
    if (fixed()) sync<HardEvent::V_MTE3>();
    DataCopy(y, a, kTile);  // expect: error pipe-race RAW V_MTE3
  }
}

KERNEL(mat_mul_v3_2c16f4ae0a_wait) {
  if ASCEND_IS_AIC {
    compute();
    store(a);  // first
    CrossCoreSetFlag<4, PIPE_FIX>(1);
  } else if (is_first()) {
    fixed() ? CrossCoreWaitFlag<4, PIPE_V>(1) : CrossCoreWaitFlag<4, PIPE_MTE3>(1);
    Relu(a, a, kTile);  // expect: error core-race RAW CrossCoreWaitFlag
    sync<HardEvent::V_MTE3>();
    DataCopy(y, a, kTile);
  }
}

// With one row, the second core makes no pass, and so never signals.
KERNEL(matmul_common_755d29b74a) {
  if ASCEND_IS_AIC {
    CrossCoreWaitFlag<4, PIPE_FIX>(1);
    CrossCoreWaitFlag<4, PIPE_FIX>(17);  // expect: error deadlock
  } else {
    const int32_t rows = is_first() ? 1 : 0;
    if (rows == 0 && fixed()) CrossCoreSetFlag<4, PIPE_V>(1);
    for (int32_t row = 0; row < rows; ++row) {
      Duplicate(a[row * 16], 0.0F, 16);
      if (row + 1 == rows) CrossCoreSetFlag<4, PIPE_V>(1);
    }
  }
}

// The cube core frees the buffer in L1 only in the steps that reload L0.
KERNEL(conv3d_v2_4761ffc0fd) {
  if ASCEND_IS_AIV {
    Duplicate(a, 2.0F, kCount);
    sync<HardEvent::V_MTE3>();
  }
  SyncAll<false>();
  for (int32_t step = 0; step < 2; ++step) {
    if ASCEND_IS_AIC {
      const bool reloads = step == 0;
      CrossCoreWaitFlag<4, PIPE_MTE1>(1);
      if (reloads) load(lb);
      if (reloads || fixed()) CrossCoreSetFlag<4, PIPE_MTE1>(2);
    } else if (is_first()) {
      DataCopy(l1.ReinterpretCast<float>(), a, kCount);
      CrossCoreSetFlag<4, PIPE_MTE3>(1);
      CrossCoreWaitFlag<4, PIPE_MTE3>(2);  // expect: error deadlock
    }
  }
}

// The producer takes both buffers before the consumer frees one, and only one was primed.
KERNEL(conv3d_backprop_input_v2_d2a3e01367) {
  const int32_t primed = fixed() ? 2 : 1;
  if ASCEND_IS_AIC {
    for (int32_t time = 0; time < primed; ++time) CrossCoreSetFlag<4, PIPE_MTE1>(1);
    CrossCoreWaitFlag<4, PIPE_MTE1>(2);
    load(lb, 2);
    for (int32_t half = 0; half < 2; ++half) CrossCoreSetFlag<4, PIPE_MTE1>(1);
  } else if (is_first()) {
    for (int32_t half = 0; half < 2; ++half) {
      CrossCoreWaitFlag<4, PIPE_V>(1);  // expect: error deadlock
      Duplicate(a[half * kCount], 2.0F, kCount);
      sync<HardEvent::V_MTE3>();
      DataCopy(l1[half * kTile].ReinterpretCast<float>(), a[half * kCount], kCount);
    }
    CrossCoreSetFlag<4, PIPE_MTE3>(2);
    for (int32_t time = 0; time < primed; ++time) CrossCoreWaitFlag<4, PIPE_V>(1);
  }
}

// The cube core signals for each skipped tile, and runs ahead. The fixed revision waits for the vector core.
KERNEL(conv3d_backprop_filter_v2_4bf092c721) {
  for (int32_t tile = 1; tile <= 16; ++tile) {
    const bool catches_up = fixed() && tile % 14 == 0;
    if ASCEND_IS_AIC {
      CrossCoreSetFlag<4, PIPE_FIX>(1);  // first
      if (catches_up) CrossCoreWaitFlag<4, PIPE_FIX>(2);
    } else if (is_first()) {
      CrossCoreWaitFlag<4, PIPE_V>(1);  // expect: warning flag-misuse "15"
      if (catches_up) CrossCoreSetFlag<4, PIPE_V>(2);
    }
  }
}

// The last tile of 8 is padded as if it were the core's whole share of 24.
KERNEL(conv2d_v2_da36e413e3) {
  if ASCEND_IS_AIV {
    TBuf<TPosition::VECCALC> weights;
    TBuf<TPosition::VECCALC> next;
    pipe.InitBuffer(weights, 16 * 4 * sizeof(float));
    pipe.InitBuffer(next, 16 * 4 * sizeof(float));
    const uint8_t padding = fixed() ? 16 - 8 : 32 - 8;
    const NdDmaParams<float, 2> tile{{{1, 4}, {1, 4}, {4, 8}, {0, 0}, {0, padding}}, 0};
    DataCopy<float, 2>(weights.Get<float>(), x, tile);  // expect: error out-of-bounds
  }
}

// A padding of 3 x 96 elements does not fit its 8 bits, unless it is spread over two levels.
KERNEL(conv2d_v2_f4abc7286b) {
  if ASCEND_IS_AIV {
    const LocalTensor<float> weights(TPosition::VECCALC, 0, 4 * 96);
    const uint32_t area = 96 + GetBlockNum() - 1;
    const NdDmaParams<float, 2> flat{{{1, 0}, {1, 0}, {area, 1}, {0, 0}, {static_cast<uint8_t>(3 * area), 0}}, 0};
    const NdDmaParams<float, 2> levels{{{1, area}, {1, area}, {area, 1}, {0, 0}, {0, 3}}, 0};
    DataCopy<float, 2>(weights, x, fixed() ? levels : flat);
    sync<HardEvent::MTE2_V>();
    Muls(weights, weights, 2.0F, 4 * 96);
    sync<HardEvent::V_MTE3>();
    if (is_first()) DataCopy(y, weights, 4 * 96);  // expect: error uninitialised
  }
}

#endif
