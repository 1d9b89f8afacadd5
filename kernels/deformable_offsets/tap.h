// Where one tap of one window samples the image. DeformableOffsetsGrad uses it too.
#pragma once

#include "../common/threads.h"
#include "tiling.h"

namespace port {

// A sample's place along one axis: between the pixels `low` and `low + 1`.
template <class Index>
struct Between {
  __simt_callee__ Between(const DeformableAxis& axis, Index position, Index tap, float shift) : length(axis.length) {
    const Index unshifted = position * Index(axis.stride) - Index(axis.pad) + tap * Index(axis.dilation);
    if (!(shift > -1 - unshifted && shift < length - unshifted)) return;
    low = unshifted + Index(floorf(shift));
    fraction = shift - floorf(shift);
  }

  // `side` is 0 for the lower pixel and 1 for the higher.
  __simt_callee__ bool has(int side) const { return low + side >= 0 && low + side < length; }
  __simt_callee__ float weight(int side) const { return side == 0 ? 1 - fraction : fraction; }
  __simt_callee__ static float slope(int side) { return side == 0 ? -1 : 1; }

  Index length;
  Index low = -2;  // a sample beyond the image has neither pixel
  float fraction = 0;
};

template <class Index>
struct Tap {
  // `window` counts (n, ho, wo), and `tap` counts (i, j).
  template <class T>
  __simt_callee__ Tap(const DeformableTiling& t, __gm__ const T* offsets, Index window, Index group, Index tap)
      : Tap(t, offsets, window / Index(t.columns.positions), window % Index(t.columns.positions), group,
            tap / Index(t.columns.taps), tap % Index(t.columns.taps)) {}

  // Calls visit(dy, dx, at) for those of the four neighbours that lie in the image; `at` is channel 0 in x.
  template <class Visit>
  __simt_callee__ void for_neighbours(Visit visit) const {
    for (int dy = 0; dy < 2; ++dy) {
      for (int dx = 0; dx < 2; ++dx) {
        if (!row.has(dy) || !column.has(dx)) continue;
        visit(dy, dx, ((image * row.length + row.low + dy) * column.length + column.low + dx) * channels);
      }
    }
  }

  Index channels;
  Index image;
  Index plane;       // offsets holds the column shift, the row shift and the mask this far apart,
  Index in_offsets;  // starting here
  Index in_y;        // channel 0
  Between<Index> column;
  Between<Index> row;
  float mask;

 private:
  // `line` counts (n, ho).
  template <class T>
  __simt_callee__ Tap(const DeformableTiling& t, __gm__ const T* offsets, Index line, Index wo, Index group, Index i,
                      Index j)
      : channels(t.channels),
        image(line / Index(t.rows.positions)),
        plane(t.groups * t.rows.taps * t.columns.taps),
        in_offsets((line * Index(t.columns.positions) + wo) * 3 * plane +
                   (group * Index(t.rows.taps) + i) * Index(t.columns.taps) + j),
        in_y((((line * Index(t.rows.taps) + i) * Index(t.columns.positions) + wo) * Index(t.columns.taps) + j) *
             channels),
        column(t.columns, wo, j, offsets[in_offsets]),
        row(t.rows, line % Index(t.rows.positions), i, offsets[in_offsets + plane]),
        mask(offsets[in_offsets + 2 * plane]) {}
};

}  // namespace port
