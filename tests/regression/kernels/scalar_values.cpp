// Scalars that are undefined, or that a narrowing has changed. They count only once the kernel acts on them.
#include "bench.h"

#pragma clang diagnostic ignored "-Wsometimes-uninitialized"  // that is the fault under test

// A value that the compiler cannot know.
__aicore__ inline int64_t at_run_time(int64_t value) { return value * GetBlockNum(); }

struct Plan {
  __aicore__ Plan() {}
  __aicore__ void init() {
    length = kCount;
    if (!fixed()) return;
    tiles = 2;
    start = 0;
    scale = 2;
    has_tail = false;
  }

  int32_t length;
  int32_t tiles;
  int64_t start;
  float scale;
  bool has_tail;
};

KERNEL(undefined_member_in_an_offset) {
  Plan plan;
  plan.init();
  const int64_t offset = plan.start * 8 + kCount;
  Abs(b[offset], a, plan.length);  // expect: error uninitialised "it is read here"
}

KERNEL(undefined_member_as_a_scalar) {
  Plan plan;
  plan.init();
  Muls(b, a, plan.scale, plan.length);  // expect: error uninitialised "Muls is given"
}

KERNEL(undefined_member_bounds_a_loop) {
  Plan plan;
  plan.init();
  for (int32_t i = 0; i < plan.tiles; ++i) Abs(b[i * kCount], a, kCount);  // expect: error uninitialised "condition"
}

KERNEL(undefined_flag) {
  Plan plan;
  plan.init();
  if (plan.has_tail) Abs(b, a, kCount);  // expect: error uninitialised "condition"
}

KERNEL(undefined_local_on_one_path) {
  uint32_t length;
  if (fixed()) length = kCount;
  DataCopyPad(y, a, DataCopyExtParams(1, length, 0, 0, 0));  // expect: error uninitialised "DataCopyPad is given"
}

KERNEL(undefined_member_that_is_only_copied_and_multiplied) {
  Plan plan;
  plan.length = kCount;
  const Plan copy = plan;
  const int64_t offset = copy.start * 8;
  Abs(b[at_run_time(1) == 1 ? 0 : offset], a, copy.length);
}

KERNEL(repeat_count_wraps) {
  const int64_t repeats = at_run_time(fixed() ? 2 : 258);
  Abs(b, a, kCount, repeats,
      {1, 1, 8, 8});  // expect: error bad-argument "258, which does not fit in 8 bits and became 2"
}

KERNEL(stride_wraps_in_its_struct) {
  const auto gap = static_cast<uint16_t>(at_run_time(fixed() ? 1 : 65537));
  const DataCopyParams rows(2, 1, gap, 0);
  DataCopy(a, x, rows);  // expect: error bad-argument "it is narrowed here"
}

KERNEL(offset_wraps_through_a_member) {
  Plan plan;
  plan.length = at_run_time(fixed() ? 16 : (int64_t{1} << 32) + 16);
  const int64_t half_way = plan.length / 2;
  DataCopy(a, x[half_way], 8);  // expect: error bad-argument "32 bits"
}

KERNEL(narrowings_that_do_no_harm) {
  const int64_t wide = at_run_time(258);
  uint8_t repeats = wide;
  if (wide > 255) repeats = 1;
  const uint8_t stride = wide;
  Abs(b, a, kCount, repeats, {1, 1, stride, stride});  // one repeat has no stride
  DataCopy(c, x, DataCopyParams(1, 1, at_run_time(65537), 0));
  z.SetValue(0, static_cast<int32_t>(at_run_time(int64_t{1} << 33)));  // a value
  loaded = a.GetValue(static_cast<uint8_t>(wide));                     // a table of 256
}

// The block goes on, and so its race is found too.
KERNEL(undefined_event_id) {
  int32_t id;
  if (fixed()) id = 2;
  DataCopy(a, x, kCount);
  SetFlag<HardEvent::MTE3_S>(id);   // expect: error uninitialised "event id"
  WaitFlag<HardEvent::MTE3_S>(id);  // expect: error uninitialised "event id"
  if (fixed()) sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);  // expect: error pipe-race RAW MTE2_V
}

KERNEL(undefined_offset_of_a_view_that_is_not_used) {
  Plan plan;
  plan.init();
  const GlobalTensor<float> next = x[plan.start];  // expect: warning uninitialised "GlobalTensor::operator[]"
  DataCopy(a, fixed() ? next : x, kCount);
  if (fixed()) sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);  // expect: error pipe-race RAW MTE2_V
}

KERNEL(division_by_zero_counts_once_it_is_read) {
  const int64_t next_tiles = at_run_time(0);
  const int64_t first = 7 % next_tiles;  // expect: error crash "division by zero"
  if (next_tiles > 0 || !fixed()) z.SetValue(0, static_cast<int32_t>(first));
}

struct Tiling {
  __aicore__ Tiling(uint32_t length = 0, uint32_t tile = 0) : tiles(tiles_of(length, tile)) {}
  static __aicore__ uint32_t tiles_of(uint32_t length, uint32_t tile) {
    return (length + tile - 1) / tile;  // expect: warning uninitialised "constant 0"
  }
  uint32_t tiles;
};

KERNEL(default_object_divides_by_zero) {
  if (fixed()) {
    Tiling tiling;
    tiling = Tiling(kCount, 8);
    Duplicate(a, 1.0F, tiling.tiles);
  } else {
    Duplicate(a, 1.0F, Tiling().tiles);  // expect: error uninitialised
  }
}
