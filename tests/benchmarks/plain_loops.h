// The arithmetic of each workload as a user would write it for the host, with nothing simulated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ascsim::plain {

// The uint16_t are the bits of halves, and lengths are multiples of the host's vector length.
void widen(const uint16_t* from, std::vector<float>& to);
void narrow(const std::vector<float>& from, uint16_t* to);

void add(const float* x, const float* y, float* z, size_t length);

struct DeepNorm {
  const uint16_t* x;
  const uint16_t* gx;
  const uint16_t* beta;
  const uint16_t* gamma;
  float* mean;
  float* rstd;
  uint16_t* y;
  size_t rows;
  size_t columns;
  float alpha;
  float epsilon;
};
void deep_norm(const DeepNorm& call);

void softmax(const float* x, float* y, size_t rows, size_t columns);
void gather(const float* x, const int32_t* indices, float* y, size_t length);

}  // namespace ascsim::plain
