// Cuts one core's share of a product into base blocks, and decides how many of them L1 holds.
#pragma once

#include <cstdint>

#include "ascsim/matmul_tiling/request.h"

namespace ascsim::cube_plan {

// What L1 holds of A or of B, in base blocks.
struct Panel {
  int64_t across = 1;  // along M or N
  int64_t along_k = 1;
  int64_t buffers = 1;

  int64_t depth() const { return across * along_k * buffers; }
};

struct Blocks {
  Shape base;
  Panel a, b;
  int64_t l0a_buffers = 1;
  int64_t l0b_buffers = 1;
  int64_t l0c_buffers = 1;
  int64_t l1_bytes = 0;
  int64_t l0c_bytes = 0;
};

class BlockPlanner {
 public:
  BlockPlanner(const Request& request, Shape share) : request_(request), share_(share) {}

  // Takes the largest block of C that the memories allow, and of two equal ones the wider.
  bool plan(Blocks& best) const {
    const Range rows = range_of(request_.m.base, share_.m, request_.m_unit(), kLongestSide);
    const Range columns = range_of(request_.n.base, share_.n, request_.n_unit(), kLongestSide);
    bool is_found = false;
    for (int64_t n = columns.most; n >= columns.least; n -= columns.step) {
      for (int64_t m = rows.most; m >= rows.least; m -= rows.step) {
        if (is_found && merit_of(m, n) <= merit_of(best.base.m, best.base.n)) continue;
        Blocks blocks;
        if (!plan_with(m, n, blocks)) continue;
        best = blocks;
        is_found = true;
      }
    }
    return is_found;
  }

 private:
  static constexpr int64_t kLongestSide = 256;
  static constexpr int64_t kLongestMmad = 4095;
  static constexpr int64_t kAccumulatorBytes = 4;
  static constexpr int64_t kColumnScaleBytes = 8;
  static constexpr int64_t kElementsOfMxScale = 32;
  static constexpr int64_t kHeldBlocks = 3;  // along each axis of A, under N_BUFFER_33

  struct Range {
    int64_t least, most, step;
  };

  static Range range_of(const Choice& choice, int64_t share, int64_t unit, int64_t usual_most) {
    if (choice.fixed > 0) return {choice.fixed, choice.fixed, unit};
    const int64_t whole = round_up(share, unit);
    const int64_t least = lesser(whole, round_up(greater(choice.least, 1), unit));
    int64_t most = greater(usual_most, least);
    if (choice.most > 0) most = lesser(most, round_up(choice.most, unit));
    return {least, lesser(whole, lesser(most, kLongestMmad) / unit * unit), unit};
  }

  // A kernel that takes C into UB handles each block itself. It often has no code for tails, and holds two blocks.
  int64_t merit_of(int64_t m, int64_t n) const {
    if (request_.c.position == TPosition::GM) return m * n;
    if (2 * m * n * request_.c.bits() / 8 > request_.allowed.ub) return -m * n;
    return m * n * (share_.m % m == 0 || m > share_.m ? 2 : 1) * (share_.n % n == 0 || n > share_.n ? 2 : 1);
  }

  // The narrower of two input types is widened on its way in.
  int64_t bytes_of(int64_t side, int64_t unit, int64_t k) const {
    return round_up(side, unit) * k * greater(request_.a.bits(), request_.b.bits()) / 8;
  }
  int64_t bytes_of_a(Shape base) const { return bytes_of(base.m, request_.m_unit(), base.k); }
  int64_t bytes_of_b(Shape base) const { return bytes_of(base.n, request_.n_unit(), base.k); }
  static int64_t buffers_for(const Matrix& matrix, int64_t bytes, int64_t room) {
    return lesser(matrix.may_double_buffer ? 2 : 1, room / bytes);
  }

  bool plan_with(int64_t m, int64_t n, Blocks& blocks) const {
    const Memories& room = request_.allowed;
    const bool is_outer = request_.schedule == ScheduleType::OUTER_PRODUCT;
    if (request_.has_bias && n * kAccumulatorBytes > room.bias_table) return false;
    blocks.l0c_buffers = buffers_for(request_.c, m * n * kAccumulatorBytes, room.l0c);
    if (blocks.l0c_buffers < (is_outer ? 2 : 1)) return false;
    if (!is_outer && share_.m <= m && share_.n <= n) blocks.l0c_buffers = 1;
    blocks.l0c_bytes = m * n * kAccumulatorBytes * blocks.l0c_buffers;

    // The deepest block that can be double-buffered, or else the deepest at all.
    const Range depths = range_of(request_.k.base, share_.k, request_.k_unit(), kLongestMmad);
    for (int64_t buffers = 2; buffers >= 1; --buffers) {
      const int64_t most_by_a = room.l0a / buffers / bytes_of(m, request_.m_unit(), 8) * 8;
      const int64_t most_by_b = room.l0b / buffers / bytes_of(n, request_.n_unit(), 8) * 8;
      for (int64_t k = depths.most; k >= depths.least; k -= depths.step) {
        if (k > most_by_a || k > most_by_b) continue;
        blocks.base = {m, n, k};
        blocks.l0a_buffers = buffers_for(request_.a, bytes_of_a(blocks.base), room.l0a);
        blocks.l0b_buffers = buffers_for(request_.b, bytes_of_b(blocks.base), room.l0b);
        if (fill_l1(blocks)) return true;
      }
    }
    return false;
  }

  bool fill_l1(Blocks& blocks) const {
    const Shape count{pieces(share_.m, blocks.base.m), pieces(share_.n, blocks.base.n),
                      pieces(share_.k, blocks.base.k)};
    const int64_t room = request_.allowed.l1;
    if (request_.schedule == ScheduleType::N_BUFFER_33) {
      return count.m <= kHeldBlocks && count.k <= kHeldBlocks &&
             hold(blocks, {count.m, count.k, 1}, {1, count.k, 2}, room);
    }
    int64_t across_a = 1;
    int64_t across_b = 1;
    if (request_.schedule == ScheduleType::OUTER_PRODUCT) {
      if (request_.is_mdl && count.k > 1) return false;
      (request_.walks_n_first ? across_a : across_b) = 2;
    }

    // All of K comes first. A short K makes do with half of L1, which leaves room for a second Matmul object.
    const int64_t for_a = count.m > across_a ? 2 : 1;
    const int64_t for_b = count.n > across_b ? 2 : 1;
    const int64_t half = lesser(room, request_.whole.l1 / 2);
    const bool streams_b = request_.walks_n_first || for_a == 1;
    if (hold(blocks, {across_a, count.k, for_a}, {across_b, count.k, for_b}, half) ||
        hold(blocks, {across_a, count.k, streams_b ? 1 : for_a}, {across_b, count.k, streams_b ? for_b : 1}, half) ||
        hold(blocks, {across_a, count.k, 1}, {across_b, count.k, 1}, half)) {
      return true;
    }
    // One step for both, so that MDL loads them equally often.
    const bool is_short = hold(blocks, {across_a, count.k, 1}, {across_b, count.k, 1}, room);
    int64_t step = 1;
    while (2 * step < count.k) step *= 2;
    for (; step >= 1; step /= 2) {
      if (hold(blocks, {across_a, step, 2}, {across_b, step, 2}, is_short && step > 1 ? half : room)) return true;
    }
    return hold(blocks, {across_a, 1, 1}, {across_b, 1, 1}, room);
  }

  // An input that the kernel has put into L1 is there whole, and outside the room that Matmul is given.
  bool hold(Blocks& blocks, Panel a, Panel b, int64_t room) const {
    const Shape& base = blocks.base;
    const int64_t count_k = pieces(share_.k, base.k);
    if (!request_.a.may_double_buffer) a.buffers = 1;
    if (!request_.b.may_double_buffer) b.buffers = 1;
    blocks.a = request_.a.is_in_l1() ? Panel{pieces(share_.m, base.m), count_k, 1} : a;
    blocks.b = request_.b.is_in_l1() ? Panel{pieces(share_.n, base.n), count_k, 1} : b;
    const int64_t scales = request_.is_mx ? base.k / kElementsOfMxScale : 0;
    const int64_t of_a = blocks.a.depth() * (bytes_of_a(base) + base.m * scales);
    const int64_t of_b = blocks.b.depth() * (bytes_of_b(base) + base.n * scales);
    const int64_t of_columns = base.n * ((request_.has_bias ? request_.bias.bits() / 8 : 0) +
                                         (request_.has_column_scales ? kColumnScaleBytes : 0));
    blocks.l1_bytes = (request_.a.is_in_l1() ? 0 : of_a) + (request_.b.is_in_l1() ? 0 : of_b) + of_columns;
    return blocks.l1_bytes <= room && of_a + of_b + of_columns <= request_.whole.l1;
  }

  const Request& request_;
  Shape share_;
};

}  // namespace ascsim::cube_plan
