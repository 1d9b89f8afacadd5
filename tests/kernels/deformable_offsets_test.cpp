// DeformableOffsets and DeformableOffsetsGrad.
#include <cmath>

#include "tests/kernels/simt_ports.h"

namespace ascsim::test {
namespace {

struct Axis {
  explicit Axis(PortCase& port)
      : length(port.integer(7, 10)),
        taps(port.integer(2, 3)),
        stride(port.integer(1, 2)),
        dilation(port.integer(1, 2)),
        before(port.integer(0, 2)),
        after(port.integer(0, 2)),
        positions((length + before + after - (taps - 1) * dilation - 1) / stride + 1) {}

  // For a row or column of y.
  double unshifted(int64_t at) const {
    const int64_t pixel = at / taps * stride - before + at % taps * dilation;
    return static_cast<double>(pixel);
  }

  int64_t length, taps, stride, dilation, before, after, positions;
};

// Bilinear weights as a tent over every pixel of the image, which shares nothing with the kernel's four neighbours.
double tent(double distance) { return std::max(0.0, 1 - std::abs(distance)); }
double tent_slope(double distance) { return distance < -1 || distance >= 1 ? 0 : distance < 0 ? 1 : -1; }

class Sampling {
 public:
  Sampling(PortCase& port, const std::string& dtype)
      : rows_(port), columns_(port), groups_(port.integer(1, 3)), channels_(groups_ * port.integer(2, 4)) {
    x_shape = {kBatch, rows_.length, columns_.length, channels_};
    offsets_shape = {kBatch, rows_.positions, columns_.positions, 3 * groups_ * rows_.taps * columns_.taps};
    y_shape = {kBatch, rows_.positions * rows_.taps, columns_.positions * columns_.taps, channels_};
    port["cores"] = 3;
    port["attributes"] = {{"ksize", {rows_.taps, columns_.taps}},
                          {"strides", {1, rows_.stride, columns_.stride, 1}},
                          {"dilations", {1, rows_.dilation, columns_.dilation, 1}},
                          {"pads", {rows_.before, rows_.after, columns_.before, columns_.after}},
                          {"deformable_groups", groups_}};
    Values shifts = port.uniform(elements_of(offsets_shape), -2, 2);
    for (size_t i = 0; i < shifts.size(); i += 5) shifts[i] = std::round(shifts[i]);
    for (size_t i = 1; i < shifts.size(); i += 11) shifts[i] = std::nextafter(-1.0F, 0.0F);
    x_ = port.random_input("x", dtype, x_shape);
    offsets_ = port.input("offsets", dtype, offsets_shape, shifts);
  }

  void solve(const Values& grad) {
    y.assign(grad.size(), 0);
    grad_x.assign(x_.size(), 0);
    grad_offsets.assign(offsets_.size(), 0);
    for (int64_t at = 0; at < std::ssize(grad); ++at) solve_element(at, grad[at]);
  }

  Shape x_shape, offsets_shape, y_shape;
  Values y, grad_x, grad_offsets;

 private:
  static constexpr int64_t kBatch = 3;

  void solve_element(int64_t at, double grad) {
    const int64_t c = at % channels_;
    const int64_t w = at / channels_ % y_shape[2];
    const int64_t h = at / channels_ / y_shape[2] % y_shape[1];
    const int64_t n = at / channels_ / y_shape[2] / y_shape[1];
    const int64_t plane = offsets_shape[3] / 3;
    const int64_t window = (n * rows_.positions + h / rows_.taps) * columns_.positions + w / columns_.taps;
    const int64_t shift = window * 3 * plane +
                          (c / (channels_ / groups_) * rows_.taps + h % rows_.taps) * columns_.taps + w % columns_.taps;
    const double column = columns_.unshifted(w) + offsets_[shift];
    const double row = rows_.unshifted(h) + offsets_[shift + plane];
    const double mask = offsets_[shift + 2 * plane];
    if (row <= -1 || column <= -1) return;
    for (int64_t i = 0; i < rows_.length; ++i) {
      for (int64_t j = 0; j < columns_.length && std::abs(row - i) <= 1; ++j) {
        const int64_t pixel = ((n * rows_.length + i) * columns_.length + j) * channels_ + c;
        const double weight = tent(row - i) * tent(column - j);
        y[at] += mask * weight * x_[pixel];
        grad_x[pixel] += grad * mask * weight;
        grad_offsets[shift] += grad * mask * x_[pixel] * tent(row - i) * tent_slope(column - j);
        grad_offsets[shift + plane] += grad * mask * x_[pixel] * tent_slope(row - i) * tent(column - j);
        grad_offsets[shift + 2 * plane] += grad * weight * x_[pixel];
      }
    }
  }

  Axis rows_, columns_;
  int64_t groups_, channels_;
  Values x_, offsets_;
};

using Deformable = EachDtype;
INSTANTIATE_FOR_EACH_DTYPE(Deformable);

TEST_P(Deformable, Samples) {
  PortCase port("deformable_offsets");
  for (const char* strategy : {"simt", "simt_wide"}) {
    port["strategy"] = strategy;
    Sampling problem(port, GetParam());
    problem.solve(Values(elements_of(problem.y_shape)));
    port.expect("y", GetParam(), problem.y_shape, problem.y, 2e-6);
    EXPECT_TRUE(port.passes());
  }
}

TEST_P(Deformable, Differentiates) {
  // Each of some thirty atomic adds to a pixel rounds a sum of a few units to the dtype.
  const double scatter_error = GetParam() == "float32" ? 1e-5 : GetParam() == "float16" ? 0.01 : 0.08;
  PortCase port("deformable_offsets_grad");
  for (const char* strategy : {"simt", "simt_wide"}) {
    port["strategy"] = strategy;
    Sampling problem(port, GetParam());
    problem.solve(port.random_input("grad", GetParam(), problem.y_shape));
    port.expect("grad_x", GetParam(), problem.x_shape, problem.grad_x, scatter_error);
    port.expect("grad_offsets", GetParam(), problem.offsets_shape, problem.grad_offsets, 1e-5);
    EXPECT_TRUE(port.passes());
  }
}

TEST(DeformableHost, RefusesBadAttributes) {
  const std::tuple<const char*, nlohmann::json, const char*> kFaults[] = {
      {"modulated", false, "`modulated` must be true"},
      {"deformable_groups", 5, "must divide the"},
      {"strides", {2, 1, 1, 1}, "must be [1, H, W, 1]"},
      {"ksize", {40, 1}, "does not fit in the padded image"},
      {"ksize", {1, 1}, "`offsets` must have the shape"}};
  for (const auto& [name, value, cause] : kFaults) {
    PortCase port("deformable_offsets");
    const Sampling problem(port, "float32");
    port["attributes"][name] = value;
    expect_refusal(port, cause);
  }
}

}  // namespace
}  // namespace ascsim::test
