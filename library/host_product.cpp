// A matrix product on the host that rounds as the simulated cube unit does.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "library/c_calls.h"
#include "sim/arith/panels.h"

namespace ascsim::tool {
namespace {

constexpr size_t kLinesInPanel = arith::kPanelWidth;

size_t panels_for(size_t lines) { return (lines + kLinesInPanel - 1) / kLinesInPanel; }

// A line is a row of the left matrix, or a column of the right one.
std::vector<arith::PanelLine> pack_panels(const float* values, size_t lines, size_t line_stride, size_t depth,
                                          size_t depth_stride) {
  std::vector<arith::PanelLine> panels(panels_for(lines) * depth);
  for (size_t line = 0; line < lines; ++line) {
    arith::PanelLine* panel = &panels[line / kLinesInPanel * depth];
    for (size_t k = 0; k < depth; ++k)
      panel[k].values[line % kLinesInPanel] = values[line * line_stride + k * depth_stride];
  }
  return panels;
}

void multiply_rows(float* c, const float* a, const float* b, size_t m, size_t k, size_t n) {
  const std::vector<arith::PanelLine> left = pack_panels(a, m, k, k, 1);
  const std::vector<arith::PanelLine> right = pack_panels(b, n, 1, k, n);
  const size_t padded_rows = panels_for(m) * kLinesInPanel;
  std::vector<arith::PanelLine> sums(panels_for(n) * padded_rows);
  const auto depth = static_cast<int64_t>(k);
  arith::multiply_panels({reinterpret_cast<float*>(sums.data()), left.data(), right.data(), depth,
                          static_cast<int64_t>(panels_for(m)), static_cast<int64_t>(panels_for(n)),
                          static_cast<int64_t>(m), depth});
  for (size_t row = 0; row < m; ++row) {
    for (size_t column = 0; column < n; column += kLinesInPanel) {
      std::copy_n(sums[column / kLinesInPanel * padded_rows + row].values.begin(), std::min(kLinesInPanel, n - column),
                  c + row * n + column);
    }
  }
}

}  // namespace

extern "C" ascsim_status ascsim_multiply(float* c, const float* a, const float* b, size_t m, size_t k, size_t n) {
  return guarded_call([&] {
    if (m == 0 || n == 0) return;
    std::fill_n(required(c, "c"), m * n, 0.0F);
    if (k != 0) multiply_rows(c, required(a, "a"), required(b, "b"), m, k, n);
  });
}

}  // namespace ascsim::tool
