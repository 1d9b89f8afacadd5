// Matmul, on the cube core and by request (O88 to O91), and what it asks of its caller.
// arguments: z=int32[262144]:fill:0
#include "matmul_bench.h"

#define CORES __cube__

KERNEL(L150) {
  OnCube product;
  product.Init(&tiling, &pipe);
  choose(product);
  product.IterateAll(y);  // first
  product.End();
  if (fixed()) sync<HardEvent::FIX_MTE2>();
  DataCopy(spare_l1, y, kCount);  // expect: error pipe-race RAW FIX_MTE2
}

KERNEL(kernel_writes_l1_of_matmul) {
  OnCube product;
  product.Init(&tiling, &pipe);
  choose(product);
  product.Iterate();  // first
  product.GetTensorC(y);
  if (fixed()) product.End();
  // expect: error pipe-race WAR MTE1_MTE2
  DataCopy(LocalTensor<float>(TPosition::A1, 0, 4 * kTile), x, 4 * kTile);
}

KERNEL(input_is_too_short) {
  OnCube product;
  product.Init(&tiling, &pipe);
  product.SetOrgShape(kSide, kSide, fixed() ? kSide : 128, kSide);
  choose(product);
  product.IterateAll(y);  // expect: error out-of-bounds "IterateAll"
}

KERNEL(base_block_is_not_aligned) {
  OnCube product;
  if (!fixed()) tiling.baseM = 24;
  product.Init(&tiling, &pipe);  // expect: error bad-argument "baseM is 24"
}

KERNEL(base_block_is_too_large) {
  OnCube product;
  tiling.baseM = 256;
  tiling.baseK = 64;
  tiling.dbL0A = fixed() ? 1 : 2;
  product.Init(&tiling, &pipe);  // expect: error bad-argument "baseM x baseK x dbL0A takes 131072 bytes"
}

KERNEL(mdl_steps_over_rows_without_all_of_k) {
  MatmulImpl<Floats, Floats, Floats, Floats, CFG_MDL> product;
  tiling.stepM = 2;
  tiling.stepKa = tiling.stepKb = fixed() ? 2 : 1;
  tiling.depthA1 = 4;
  product.Init(&tiling, &pipe);  // expect: error bad-argument "stepM is 2"
}

constexpr MatmulConfig kPreloadsRows = GetMDLConfig(false, false, 1);

KERNEL(preloads_without_all_of_k) {
  MatmulImpl<Floats, Floats, Floats, Floats, kPreloadsRows> product;
  tiling.stepKa = fixed() ? 2 : 1;
  tiling.depthA1 = 2 * tiling.stepKa;
  product.Init(&tiling, &pipe);  // expect: warning bad-argument "doMTE2Preload along M"
}

constexpr MatmulConfig kForOlderChips = GetNormalConfig(false, false, true);

KERNEL(setting_is_for_older_chips) {
  MatmulImpl<Floats, Floats, Floats, Floats, kForOlderChips> product;
  if (!fixed()) product.Init(&tiling, &pipe);  // expect: warning bad-argument "enVecND2NZ has no effect"
}

constexpr MatmulConfig sharing_l0c() {
  MatmulConfig config = CFG_NORM;
  config.isCO1Shared = true;
  config.sharedCO1BufferSize = 128 << 10;
  return config;
}
constexpr MatmulConfig kSharingL0c = sharing_l0c();

// chips: 950
KERNEL(shared_l0c_is_full) {
  MatmulImpl<Floats, Floats, Floats, Floats, kSharingL0c> product;
  product.Init(&tiling, &pipe);
  choose(product);
  product.Iterate();
  product.Iterate();
  if (fixed()) product.GetTensorC(y, 0, true);
  product.Iterate();  // expect: error bad-argument "L0C has room for 2"
}

KERNEL(transposed_without_istrans) {
  OnCube product;
  product.Init(&tiling, &pipe);
  product.SetTensorA(x, !fixed());  // expect: error bad-argument "ISTRANS"
}

KERNEL(bias_without_isbias) {
  OnCube product;
  tiling.isBias = fixed();
  product.Init(&tiling, &pipe);
  product.SetBias(x);  // expect: warning bad-argument "isBias is 0"
}

KERNEL(no_vector_cores_to_serve) {
  Requested product;
  REGISTER(product);  // expect: error deadlock "ASCENDC_CUBE_ONLY"
}

KERNEL(no_vector_cores_to_set_the_flag) {
  CrossCoreWaitFlag(3);  // expect: error deadlock "the launch has no vector cores"
}

#undef CORES
#define CORES __mix__(1, 1)

KERNEL(L151) {
  if ASCEND_IS_AIC {
    OnCube product;
    product.Init(&tiling, &pipe);
    choose(product);
    product.IterateAll(y);
    product.End();
    CrossCoreSetFlag<2, PIPE_FIX>(8);
  } else {
    CrossCoreWaitFlag(8);
    DataCopy(a, y, kCount);
  }
}

KERNEL(request_publishes_scalar_stores) {
  Requested product;
  REGISTER(product);
  b.SetValue(0, 1.0F);  // first
  choose(product);
  if (fixed()) product.IterateAll(y);
  Adds(b, b, 1.0F, 1);  // expect: error pipe-race RAW S_V
}

constexpr MatmulConfig without_tails() {
  MatmulConfig config = CFG_NORM;
  config.enableSetTail = false;
  return config;
}
constexpr MatmulConfig kWithoutTails = without_tails();

KERNEL(tail_is_switched_off) {
  Matmul<Floats, Floats, Floats, Floats, kWithoutTails> product;
  REGISTER(product);
  if (!fixed()) product.SetTail(16);  // expect: warning bad-argument "enableSetTail is false"
}

KERNEL(L153) {
  Requested product;
  REGISTER(product);
  DataCopy(x, a, kCount);
  choose(product);
  product.IterateAll(y);
}

// The fixed revision is L155.
KERNEL(L154) {
  Requested product;
  REGISTER(product);
  choose(product);
  product.IterateAll<false>(y, 0, false, true);  // first
  if (fixed()) product.WaitIterateAll();
  DataCopy(a, y, kCount);  // expect: error core-race RAW WaitIterateAll
  if (!fixed()) product.WaitIterateAll();
}

KERNEL(input_is_overwritten_before_the_wait) {
  Requested product;
  REGISTER(product);
  choose(product);
  product.IterateAll<false>(y, 0, false, true);  // first
  if (fixed()) product.WaitIterateAll();
  DataCopy(x, a, kCount);  // expect: error core-race WAR WaitIterateAll
}

KERNEL(wait_was_not_announced) {
  Requested product;
  REGISTER(product);
  choose(product);
  product.IterateAll<false>(y, 0, false, fixed());
  product.WaitIterateAll();  // expect: error deadlock "waitIterateAll"
}

KERNEL(tile_overwrites_a_buffer_in_use) {
  Matmul<Floats, Floats, MatmulType<TPosition::VECIN, CubeFormat::ND, float>> product;
  REGISTER(product);
  choose(product);
  product.Iterate();
  Abs(b, a, kCount);  // first
  if (fixed()) sync<HardEvent::V_MTE2>();
  product.GetTensorC(a, 0, true);  // expect: error pipe-race WAR V_MTE2
}

KERNEL(flag_is_matmuls) {
  Requested product;
  REGISTER(product);
  const uint16_t id = fixed() ? 2 : 1;
  CrossCoreSetFlag<0, PIPE_MTE3>(id);  // expect: warning flag-misuse "Matmul uses cross-core flag 1"
  CrossCoreWaitFlag(id);
}

// Both inputs are refilled for each product: one in UB, and one in TSCM from UB.
KERNEL(inputs_on_chip_are_refilled) {
  Matmul<MatmulType<TPosition::VECOUT, CubeFormat::ND, float>, MatmulType<TPosition::TSCM, CubeFormat::NZ, float>,
         Floats>
      product;
  tiling.Ka = tiling.Kb = tiling.singleCoreM = tiling.singleCoreN = tiling.singleCoreK = 16;
  REGISTER(product);
  TSCM<TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, kTile * sizeof(float));
  for (float value = 1; value < 4; ++value) {
    Duplicate(a, value, kTile);
    const LocalTensor<float> right = queue.AllocTensor<float>();
    sync<HardEvent::V_MTE3>();
    DataCopy(right, a, kTile);
    product.SetTensorA(a);
    product.SetTensorB(pass(queue, right));
    product.IterateAll(y);
    queue.FreeTensor(right);
    DataCopy(b, y, kCount);
    sync<HardEvent::MTE2_S>();
    ascendc_assert(b.GetValue(5) == 16 * value * value);
  }
}
