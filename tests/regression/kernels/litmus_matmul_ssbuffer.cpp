// Requests to Matmul in SSBuffer mode (O89 to O91).
// chips: 950
// arguments: z=int32[262144]:fill:0
#define ENABLE_CV_COMM_VIA_SSBUF true
#include "matmul_bench.h"

#define CORES __mix__(1, 2)

template <TPosition source>
__aicore__ inline void write_and_multiply(TPipe& pipe, TCubeTiling& tiling, const LocalTensor<float>& a,
                                          const GlobalTensor<float>& x, const GlobalTensor<float>& y) {
  Matmul<MatmulType<TPosition::GM, CubeFormat::ND, float, false, LayoutMode::NONE, false, source>, Floats, Floats>
      product;
  REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
  if (GetSubBlockIdx() != 0) return;
  DataCopy(x, a, kCount);  // first
  product.SetTensorA(x);
  product.SetTensorB(x);
  product.IterateAll(y);  // expect: error core-race RAW MTE3_S "SRCPOS"
}

KERNEL(L152) {
  fixed() ? write_and_multiply<TPosition::VECOUT>(pipe, tiling, a, x, y)
          : write_and_multiply<TPosition::GM>(pipe, tiling, a, x, y);
}

KERNEL(completion_holds_up_only_mte2) {
  Requested product;
  REGISTER(product);
  if (GetSubBlockIdx() != 0) return;
  choose(product);
  product.IterateAll(y);  // first
  DataCopy(b, y, kCount);
  if (fixed()) sync<HardEvent::MTE2_MTE3>();
  DataCopy(y[512], a, kCount);  // expect: error core-race WAW MTE2_MTE3 "holds up only pipe MTE2"
}

KERNEL(tile_follows_only_vector_work) {
  Matmul<Floats, Floats, MatmulType<TPosition::VECIN, CubeFormat::ND, float>> product;
  REGISTER(product);
  if (GetSubBlockIdx() != 0) return;
  choose(product);
  product.Iterate();
  Abs(b, a, kCount);
  DataCopy(y, a, kCount);  // first
  if (fixed()) sync<HardEvent::MTE3_V>();
  product.GetTensorC(a, 0, true);  // expect: error core-race WAR MTE3_S
  Abs(b[kCount], a, kCount);
}
