// The register functions: softmax along the rows of a tile, whose rows start `pitch` elements apart.
#pragma once

#include "../common/registers.h"

namespace port {

struct TileShape {
  uint16_t rows;
  uint32_t columns;
  uint32_t pitch;
};

template <class T>
__simd_callee__ inline void find_maxima(__ubuf__ float* maxima, __ubuf__ T* x, TileShape tile, bool continues) {
  MaskReg all = Reg::CreateMask<float>();
  for (uint16_t row = 0; row < tile.rows; ++row) {
    FloatReg top;
    if (continues) {
      load_one(top, maxima + row);
    } else {
      Reg::Duplicate(top, kMinusInfinity);
    }
    uint32_t left = tile.columns;
    for (uint16_t i = 0; i < registers_for(tile.columns); ++i) {
      MaskReg active = Reg::UpdateMask<float>(left);
      FloatReg value;
      load_floats(value, x + row * tile.pitch + i * kLanes, active);
      Reg::Max<float, Reg::MaskMergeMode::MERGING>(top, top, value, active);
    }
    Reg::Reduce<Reg::ReduceType::MAX>(top, top, all);
    store_one(maxima + row, top);
  }
}

// powers = exp(x - maximum), and their sum for each row.
template <class T>
__simd_callee__ inline void exponentiate(__ubuf__ float* powers, __ubuf__ float* sums, __ubuf__ T* x,
                                         __ubuf__ float* maxima, TileShape tile) {
  MaskReg all = Reg::CreateMask<float>();
  for (uint16_t row = 0; row < tile.rows; ++row) {
    FloatReg top;
    FloatReg sum;
    load_one(top, maxima + row);
    Reg::Duplicate(sum, 0.0F);
    uint32_t left = tile.columns;
    for (uint16_t i = 0; i < registers_for(tile.columns); ++i) {
      const uint32_t at = row * tile.pitch + i * kLanes;
      MaskReg active = Reg::UpdateMask<float>(left);
      FloatReg value;
      load_floats(value, x + at, active);
      Reg::Sub(value, value, top, active);
      Reg::Exp(value, value, active);  // the other lanes become 0
      Reg::StoreAlign(powers + at, value, active);
      Reg::Add(sum, sum, value, all);
    }
    Reg::Reduce<Reg::ReduceType::SUM>(sum, sum, all);
    store_one(sums + row, sum);
  }
}

__simd_callee__ inline void normalise(__ubuf__ float* powers, __ubuf__ float* sums, TileShape tile) {
  for (uint16_t row = 0; row < tile.rows; ++row) {
    FloatReg sum;
    load_one(sum, sums + row);
    uint32_t left = tile.columns;
    for (uint16_t i = 0; i < registers_for(tile.columns); ++i) {
      __ubuf__ float* at = powers + row * tile.pitch + i * kLanes;
      MaskReg active = Reg::UpdateMask<float>(left);
      FloatReg value;
      Reg::LoadAlign(value, at);
      Reg::Div(value, value, sum, active);
      Reg::StoreAlign(at, value, active);
    }
  }
}

// Inside a vector function, a load waits for an earlier store only at a barrier.
template <class T>
__simd_vf__ inline void softmax_of_rows(__ubuf__ float* probabilities, __ubuf__ float* sums, __ubuf__ float* maxima,
                                        __ubuf__ T* x, uint16_t rows, uint32_t columns, uint32_t pitch) {
  const TileShape tile{rows, columns, pitch};
  find_maxima(maxima, x, tile, false);
  Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
  exponentiate(probabilities, sums, x, maxima, tile);
  Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
  normalise(probabilities, sums, tile);
}

// The same steps for rows that come in pieces. Vector functions run one after another, so these need no barrier.
template <class T>
__simd_vf__ inline void maxima_of_piece(__ubuf__ float* maxima, __ubuf__ T* x, bool continues, uint16_t rows,
                                        uint32_t columns, uint32_t pitch) {
  find_maxima(maxima, x, {rows, columns, pitch}, continues);
}

template <class T>
__simd_vf__ inline void powers_of_piece(__ubuf__ float* powers, __ubuf__ float* sums, __ubuf__ float* maxima,
                                        __ubuf__ T* x, uint16_t rows, uint32_t columns, uint32_t pitch) {
  exponentiate(powers, sums, x, maxima, {rows, columns, pitch});
}

__simd_vf__ inline void normalise_piece(__ubuf__ float* powers, __ubuf__ float* sums, uint16_t rows, uint32_t columns,
                                        uint32_t pitch) {
  normalise(powers, sums, {rows, columns, pitch});
}

}  // namespace port
