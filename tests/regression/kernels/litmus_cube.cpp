// The pipes of one cube core (O72 to O79).
#include "cube_bench.h"

#define CORES __cube__

KERNEL(L116) {
  fetch(x);
  sync<HardEvent::MTE2_MTE1>();
  load(la);  // first
  fixed() ? sync<HardEvent::MTE1_M>() : sync<HardEvent::MTE2_M>();
  multiply();  // expect: error pipe-race RAW MTE1_M
}

KERNEL(L117) {
  fetch(x);
  sync<HardEvent::MTE2_MTE1>();
  load(la);
  sync<HardEvent::MTE1_M>();
  multiply();
  sync<HardEvent::M_MTE2>();
  fetch(y);
}

// The fixed revision is L119.
KERNEL(L118) {
  compute();
  store(y);  // first
  fixed() ? sync<HardEvent::FIX_M>() : PipeBarrier<PIPE_M>();
  if (!fixed()) PipeBarrier<PIPE_M>();
  compute(8);  // expect: error pipe-race WAR FIX_M
}

// The fixed revision is L121.
KERNEL(L120) {
  TQue<TPosition::A1, 1> queue;
  pipe.InitBuffer(queue, 1, 128);
  GlobalTensor<uint64_t> words;
  words.SetGlobalBuffer(reinterpret_cast<__gm__ uint64_t*>(pointer(x)));
  const LocalTensor<uint64_t> scales = queue.AllocTensor<uint64_t>();
  DataCopy(scales, words, 16);  // first
  pass(queue, scales);
  if (fixed()) sync<HardEvent::MTE1_FIX>();
  // expect: error pipe-race RAW MTE2_FIX
  DataCopy(LocalTensor<uint64_t>(TPosition::C2PIPE2GM, 0, 16), scales, DataCopyParams(1, 1, 0, 0));
  queue.FreeTensor(scales);
}

KERNEL(L122) {
  multiply(kFromZero, 0, 48, 48);  // first
  if (fixed()) PipeBarrier<PIPE_M>();
  multiply(kFromOld, 0, 48, 48);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_M>
}

KERNEL(L123) {
  multiply(kFromZero, 0, 32, 80);
  multiply(kFromOld, 0, 32, 80);
}

KERNEL(large_only_when_rounded_up) {
  multiply(kFromZero, 0, 20, 80);  // first
  if (fixed()) PipeBarrier<PIPE_M>();
  multiply(kFromOld, 0, 20, 80);  // expect: warning same-pipe-race RAW PipeBarrier<PIPE_M> "rounded up"
}

KERNEL(L124) {
  // first
  multiply(kFromZero, 3);     // expect[faulty]: warning flag-misuse "unit flag"
  store(y, fixed() ? 3 : 0);  // expect: error pipe-race RAW M_FIX
}

KERNEL(L125) {
  multiply(kFromZero, 3);
  store(y, 3);
  multiply(kFromZero, 3);
  store(x, 3);
}

KERNEL(L126) {
  multiply(kFromZero, 3);
  store(y, 3);  // first
  multiply(kFromZero, 3);
  sync<HardEvent::M_MTE2>();
  if (fixed()) sync<HardEvent::FIX_MTE2>();
  fetch(y);  // expect: error pipe-race RAW FIX_MTE2
  store(x, 3);
}

KERNEL(L127) {
  fetch(y);
  sync<HardEvent::MTE2_MTE1>();
  load(la);
  sync<HardEvent::MTE1_M>();
  multiply(kFromZero, 3);
  store(y, 3);
}

// The fixed revision is L129.
KERNEL(L128) {
  multiply(kFromZero, 2);
  PipeBarrier<PIPE_M>();
  multiply(kFromOld, fixed() ? 3 : 2);
  store(y, 3);  // expect: error deadlock "give the last Mmad"
}

// The second Mmad waits for a copy that is issued after it.
KERNEL(unit_flag_against_program_order) {
  multiply(kFromZero, 3);
  multiply(kFromZero, 3);
  store(y, 3);
  store(x, 3);
}

KERNEL(L130) {
  compute();
  store(y);  // first
  if (fixed()) PipeBarrier<PIPE_FIX>();
  SetAtomicAdd<float>();
  store(y);  // expect: error same-pipe-race WAW PipeBarrier<PIPE_FIX>
  SetAtomicNone();
}

KERNEL(L131) {
  compute();
  Fixpipe(y, lc, FixpipeParamsV220(16, 16, 16, 16, false));
  SetAtomicAdd<float>();
  Fixpipe(y, lc, FixpipeParamsV220(16, 16, 16, 16, false));
  SetAtomicNone();
}

// The fixed revision is L133.
KERNEL(L132) {
  if (fixed()) multiply();
  PipeBarrier<PIPE_M>();
  multiply(kFromOld);
  sync<HardEvent::M_FIX>();
  store(y);  // expect: error uninitialised
}

KERNEL(standing_flag_is_set_again) {
  // expect: error flag-misuse "set again"
  SetFlag<HardEvent::M_MTE1>(fixed() ? 3 : 0);
  WaitFlag<HardEvent::M_MTE1>(fixed() ? 3 : 0);
}

constexpr TQueConfig kHalvesOfL0{false, false, false, 32 << 10, 2};

// chips: 950
KERNEL(queue_that_fills_its_memory_needs_no_init) {
  TQue<TPosition::A2, 1, &kHalvesOfL0> queue;
  const auto left = queue.AllocTensor<half>();
  load(left);
  Mmad(lc, pass(queue, left), lb, MmadParams(16, 16, 16, 0, false, true));
  queue.FreeTensor(left);
}

KERNEL(load_overwrites_tail_of_load) {
  load(lb, 2);  // first
  if (fixed()) PipeBarrier<PIPE_MTE1>();
  InitConstValue(l1[4 * kTile], InitConstValueParams<half>(1, 32, 0, half(2.0F)));
  sync<HardEvent::MTE2_MTE1>();
  // expect: warning same-pipe-race WAW PipeBarrier<PIPE_MTE1> "only the end"
  LoadData(lb[kTile], l1[4 * kTile], LoadData2DParams(0, 2, 1, 0, 0, false, 0));
}

// The conversions that older chips make on the way to UB compile, and have no path here.
KERNEL(older_copy_out_of_l0c) {
  const DataCopyEnhancedParams params(BlockMode::BLOCK_MODE_MATRIX, DeqScale::DEQ16, 0, 0, false, PAD_NONE, 0);
  compute();
  // expect: error bad-argument "no path"
  if (!fixed()) DataCopy(a.ReinterpretCast<half>(), lc, DataCopyParams(1, 1, 0, 0), params);
}

// The second copy reads defined data only if the product went to the start of L0C.
KERNEL(result_with_no_buffer) {
  LocalTensor<float> result;
  if (fixed()) result = lc;
  Mmad(result, la, lb, MmadParams(16, 16, 16, 0, false, true));  // expect: warning uninitialised "L0C address 0"
  sync<HardEvent::M_FIX>();
  store(y);
  // expect: warning uninitialised "L0C address 0"
  Fixpipe(y, result, FixpipeParamsV220(16, 16, 16, 16, false));
}

#undef CORES
#define CORES __aicore__

KERNEL(cube_cores_meet_without_the_hardware) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
  if (fixed()) return;
  CrossCoreSetFlag<0, PIPE_FIX>(1);  // expect: warning flag-misuse "KERNEL_TYPE_MIX_AIC_1_0"
  CrossCoreWaitFlag(1);
}

KERNEL(cube_cores_meet) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_0);
  CrossCoreSetFlag<0, PIPE_FIX>(1);
  CrossCoreWaitFlag(1);
}
