// Which calls reset a core's modes, and what a kernel may not take for granted (O20).
#include "bench.h"

KERNEL(atomic_mode_left_on) {
  DataCopy(y, a, kCount);
  PipeBarrier<PIPE_MTE3>();
  SetAtomicAdd<float>();
  DataCopy(y, a, kCount);  // expect: warning bad-argument "ends in atomic mode"
  if (fixed()) SetAtomicNone();
}

KERNEL(only_a_reset_of_the_pipe_ends_atomic_mode) {
  SetAtomicAdd<float>();  // expect: warning bad-argument "ends in atomic mode"
  if (fixed()) {
    pipe.Reset();
  } else {
    pipe.Destroy();
    pipe.Init();
  }
}

// chips: 910b
KERNEL(cast_without_a_scale) {
  if (fixed()) SetDeqScale(static_cast<half>(1.0F));
  // expect: error uninitialised "SetDeqScale"
  Cast(b.ReinterpretCast<half>(), a.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, kCount);
}

// chips: 950
KERNEL(the_pipe_sets_the_scale) {
  Cast(b.ReinterpretCast<half>(), a.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, kCount);
}

// chips: 910b
KERNEL(brcb_turns_all_lanes_on) {
  const auto fresh = buffer(kCount);
  SetVectorMask<float>(8);
  Brcb(b, a, 1, {1, 8});
  Adds<float, false>(fresh, a, 1.0F, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
  sync<HardEvent::V_MTE3>();
  DataCopy(y, fresh, kCount);
}

// chips: 910b
KERNEL(gather_leaves_the_mask_of_its_tail) {
  const auto fresh = buffer(kCount);
  const auto offsets = c.ReinterpretCast<uint32_t>();
  Duplicate(offsets, 0U, kCount);
  PipeBarrier<PIPE_V>();
  Gather(b, a, offsets, 0, 8);
  if (fixed()) ResetMask();
  Adds<float, false>(fresh, a, 1.0F, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
  sync<HardEvent::V_MTE3>();
  DataCopy(y, fresh, kCount);  // expect: error uninitialised
}
