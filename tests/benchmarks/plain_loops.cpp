#include "tests/benchmarks/plain_loops.h"

#include <hwy/highway.h>

#include <cmath>
#include <vector>

namespace ascsim::plain {
namespace {

// g++ 12 converts halves one at a time, which would make this loop several times slower than it need be.
namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kFloats;
constexpr hn::Rebind<hwy::float16_t, hn::ScalableTag<float>> kHalves;

}  // namespace

void widen(const uint16_t* from, std::vector<float>& to) {
  const auto* halves = reinterpret_cast<const hwy::float16_t*>(from);
  for (size_t i = 0; i < to.size(); i += hn::Lanes(kFloats)) {
    hn::StoreU(hn::PromoteTo(kFloats, hn::LoadU(kHalves, halves + i)), kFloats, &to[i]);
  }
}

void narrow(const std::vector<float>& from, uint16_t* to) {
  auto* halves = reinterpret_cast<hwy::float16_t*>(to);
  for (size_t i = 0; i < from.size(); i += hn::Lanes(kFloats)) {
    hn::StoreU(hn::DemoteTo(kHalves, hn::LoadU(kFloats, &from[i])), kHalves, halves + i);
  }
}

void add(const float* x, const float* y, float* z, size_t length) {
  for (size_t i = 0; i < length; ++i) z[i] = x[i] + y[i];
}

void deep_norm(const DeepNorm& call) {
  const size_t columns = call.columns;
  std::vector<float> beta(columns), gamma(columns), x(columns), gx(columns);
  widen(call.beta, beta);
  widen(call.gamma, gamma);
  for (size_t row = 0; row < call.rows; ++row) {
    widen(call.x + row * columns, x);
    widen(call.gx + row * columns, gx);
    float sum = 0;
    for (size_t i = 0; i < columns; ++i) sum += x[i] = call.alpha * x[i] + gx[i];
    const float mean = sum / static_cast<float>(columns);
    float squares = 0;
    for (size_t i = 0; i < columns; ++i) squares += (x[i] - mean) * (x[i] - mean);
    const float rstd = 1 / std::sqrt(squares / static_cast<float>(columns) + call.epsilon);
    for (size_t i = 0; i < columns; ++i) x[i] = (x[i] - mean) * rstd * gamma[i] + beta[i];
    narrow(x, call.y + row * columns);
    call.mean[row] = mean;
    call.rstd[row] = rstd;
  }
}

void softmax(const float* x, float* y, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; ++row, x += columns, y += columns) {
    float top = x[0];
    for (size_t i = 0; i < columns; ++i) top = std::fmax(top, x[i]);
    float sum = 0;
    for (size_t i = 0; i < columns; ++i) sum += y[i] = std::exp(x[i] - top);
    for (size_t i = 0; i < columns; ++i) y[i] /= sum;
  }
}

void gather(const float* x, const int32_t* indices, float* y, size_t length) {
  for (size_t i = 0; i < length; ++i) y[i] = x[indices[i]];
}

}  // namespace ascsim::plain
