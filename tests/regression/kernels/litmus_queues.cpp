// Queues, mutexes and the syncs hidden inside APIs (O33 to O41).
// options: --strict
#include "bench.h"

KERNEL(L45) {
  auto queue = queue_of<InQueue>(1);
  for (int32_t tile = 0; tile < 2; ++tile) {
    const auto in = queue.AllocTensor<float>();
    DataCopy(in, x[tile * kCount], kCount);
    Abs(b[tile * kCount], pass(queue, in), kCount);
    queue.FreeTensor(in);
  }
}

KERNEL(L46) {
  auto queue = queue_of<InQueue>(1);
  const auto in = queue.AllocTensor<float>();
  DataCopy(in, x, kCount);  // first
  pass(queue, in);
  if (fixed()) sync<HardEvent::MTE2_S>();
  loaded = in.GetValue(0);  // expect: error pipe-race RAW MTE2_S "does not make S wait for MTE2"
  queue.FreeTensor(in);
}

KERNEL(L47) {
  auto queue = queue_of<InQueue>(1);
  const auto in = queue.AllocTensor<float>();
  DataCopy(in, x, kCount);
  pass(queue, in);
  sync<HardEvent::V_S>();
  loaded = in.GetValue(0);
  queue.FreeTensor(in);
}

KERNEL(L48) {
  auto queue = queue_of<InQueue>(1);
  const auto in = queue.AllocTensor<float>();
  DataCopy(in, x, kCount);  // first
  pass(queue, in);
  if (fixed()) sync<HardEvent::MTE2_MTE3>();
  DataCopy(y, in, kCount);  // expect: error pipe-race RAW MTE2_MTE3
  queue.FreeTensor(in);
}

KERNEL(L49) {
  auto queue = queue_of<TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>>(1);
  auto tile = queue.AllocTensor<float>();
  DataCopy(tile, x, kCount);
  DataCopy(y, pass(queue, tile), kCount);
  queue.FreeTensor(tile);
  tile = queue.AllocTensor<float>();
  DataCopy(tile, x[kCount], kCount);
  queue.FreeTensor(tile);
}

KERNEL(L50) {
  auto queue = queue_of<TQue<TPosition::VECCALC, 1>>(1);
  const auto tile = queue.AllocTensor<float>();
  Duplicate(tile, 1.0F, kCount);  // first
  pass(queue, tile);
  if (fixed()) sync<HardEvent::V_MTE3>();
  DataCopy(y, tile, kCount);  // expect: error pipe-race RAW V_MTE3
  queue.FreeTensor(tile);
}

KERNEL(L51) {
  auto queue = queue_of<InQueue>(1);
  auto in = queue.AllocTensor<float>();
  DataCopy(in, x, kCount);
  pass(queue, in);
  if (!fixed()) queue.FreeTensor(in);
  Abs(b, in, kCount);  // first
  if (fixed()) queue.FreeTensor(in);
  in = queue.AllocTensor<float>();
  DataCopy(in, x[kCount], kCount);  // expect: error pipe-race WAR V_MTE2 "FreeTensor comes before the read"
  queue.FreeTensor(in);
}

KERNEL(L52) {
  auto queue = queue_of<OutQueue>(2);
  for (int32_t tile = 0; tile < 3; ++tile) {
    const auto out = queue.AllocTensor<float>();
    Duplicate(out, static_cast<float>(tile), kCount);
    if (tile < 2) DataCopy(y[tile * kCount], pass(queue, out), kCount);
    queue.FreeTensor(out);
  }
}

// chips: 910b
KERNEL(L53) {
  auto queue = queue_of<InQueue>(1);
  const auto in = queue.AllocTensor<float>();
  DataCopy(in, x, kCount);
  queue.EnQue(in);  // first
  const int32_t id = fixed() ? GetTPipePtr()->AllocEventID<HardEvent::MTE2_V>() : 0;
  SetFlag<HardEvent::MTE2_V>(id);  // expect: error flag-misuse "AllocEventID"
  WaitFlag<HardEvent::MTE2_V>(id);
  queue.FreeTensor(queue.DeQue<float>());
}

// chips: 950
KERNEL(L54) {
  auto queue = queue_of<InQueue>(1);
  const auto in = queue.AllocTensor<float>();
  DataCopy(in, x, kCount);
  queue.EnQue(in);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  queue.FreeTensor(queue.DeQue<float>());
}

// chips: 950
KERNEL(L55) {
  Mutex::Lock<PIPE_MTE2>(0);
  DataCopy(a, x, kCount);
  Mutex::Unlock<PIPE_MTE2>(0);
  Mutex::Lock<PIPE_V>(0);
  Abs(b, a, kCount);
  Mutex::Unlock<PIPE_V>(0);
}

// chips: 950
KERNEL(L56) {
  Mutex::Lock<PIPE_MTE2>(0);
  DataCopy(a, x, kCount);  // first
  Mutex::Unlock<PIPE_MTE2>(0);
  Mutex::Lock<PIPE_MTE2>(0);
  if (fixed()) PipeBarrier<PIPE_MTE2>();
  DataCopy(a, x[kCount], kCount);  // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE2>
  Mutex::Unlock<PIPE_MTE2>(0);
}

KERNEL(L57) {
  ReduceSum(b, a, c, kCount);
  loaded = b.GetValue(0);
}

// chips: 910b
KERNEL(L58) {
  ReduceSum(b, a, c, kCount);
  copy_out(y, b, 1);
}

// chips: 910b
KERNEL(L59) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
  ReduceSum(b, a, c, kCount);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// chips: 950
KERNEL(L60) {
  ReduceMax(b, a, c, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  loaded = b.GetValue(0);  // expect: error pipe-race RAW V_S
}

// chips: 910b
KERNEL(L61) {
  ReduceMax(b, a, c, kCount);
  loaded = b.GetValue(0);
}

KERNEL(L62) {
  Fill(x, kCount, 0.0F);  // first
  if (fixed()) sync<HardEvent::MTE3_V>();
  // expect[910b]: warning same-pipe-race WAW PipeBarrier<PIPE_V>
  Fill(y, kCount, 1.0F);  // expect: error pipe-race WAR MTE3_V
}

KERNEL(L63) {
  Fill(x, kCount, 0.0F);
  sync<HardEvent::MTE3_V>();
  Fill(y, kCount, 1.0F);
}

KERNEL(L90) {
  auto queue = queue_of<InQueue>(1);
  auto in = queue.AllocTensor<float>();
  DataCopy(in, x, kCount);
  queue.FreeTensor(pass(queue, in));
  in = queue.AllocTensor<float>();
  DataCopy(in, x[kCount], kCount);
  queue.FreeTensor(in);
}

KERNEL(L91) {
  auto queue = queue_of<InQueue>(1);
  auto in = queue.AllocTensor<float>();
  DataCopy(in, x, kCount);  // first
  queue.FreeTensor(in);
  in = queue.AllocTensor<float>();
  if (fixed()) PipeBarrier<PIPE_MTE2>();
  DataCopy(in, x[kCount], kCount);  // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE2>
  queue.FreeTensor(in);
}

KERNEL(L102) {
  Fill(x, kCount, 0.0F);  // first
  if (fixed()) sync<HardEvent::MTE3_V>();
  // expect[910b]: note same-pipe-race WAW PipeBarrier<PIPE_V>
  Fill(y, kCount, 0.0F);  // expect: note pipe-race WAR MTE3_V
}

// The faulty revision puts the queue's second buffer over `a`.
KERNEL(queue_at_chosen_addresses) {
  InQueue queue;
  pipe.InitBuffer(queue, Std::make_tuple(8192, 256), Std::make_tuple(fixed() ? 16384 : 0, 256));
  DataCopy(y, a, kCount);  // first
  for (int32_t tile = 0; tile < 2; ++tile) {
    const auto in = queue.AllocTensor<float>();
    DataCopy(in, x, kCount);  // expect: error pipe-race WAR MTE3_MTE2
    queue.FreeTensor(pass(queue, in));
  }
}
