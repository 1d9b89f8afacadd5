// Shares a product out among cores. Programs rely on more than a legal plan: many have no code for tails, or split
// only along M, or halve the count of cores. The costs here favour the splits that such programs can run.
#pragma once

#include <cstdint>

#include "ascsim/matmul_tiling/blocks.h"
#include "ascsim/matmul_tiling/request.h"

namespace ascsim::cube_plan {

struct Plan {
  Shape share;
  Shape count;  // of shares
  int64_t cores = 0;
  Blocks blocks;
};

// The ways to cut one axis.
class AxisSplit {
 public:
  AxisSplit(const Axis& axis, int64_t unit, bool may_split)
      : axis_(axis),
        unit_(common_multiple(axis.base.fixed > 0 ? axis.base.fixed : unit, greater(axis.share_alignment, 1))),
        may_split_(may_split) {}

  // The share that about `count` cores get, or 0 if the caller's bounds allow none.
  int64_t share_among(int64_t count) const {
    if (axis_.share.fixed > 0) return lesser(axis_.share.fixed, axis_.extent);
    int64_t share = may_split_ ? round_up(pieces(axis_.extent, count), unit_) : axis_.extent;
    share = lesser(greater(share, round_up(greater(axis_.share.least, 1), unit_)), axis_.extent);
    if (axis_.share.most <= 0 || share <= axis_.share.most) return share;
    share = axis_.share.most / unit_ * unit_;
    return may_split_ && share >= axis_.share.least ? share : 0;
  }

  // Whether it leaves a tail where the program has no reason to expect one.
  bool is_ragged(int64_t share) const { return axis_.extent % unit_ == 0 && axis_.extent % share != 0; }

 private:
  const Axis& axis_;
  int64_t unit_;
  bool may_split_;
};

class CorePlanner {
 public:
  // A kernel puts a whole input into L1, so its axes stay whole.
  explicit CorePlanner(const Request& request)
      : request_(request),
        m_(request.m, request.m_unit(), !request.a.is_in_l1() && !request.a.has_scales_in_l1),
        n_(request.n, request.n_unit(), !request.b.is_in_l1() && !request.b.has_scales_in_l1),
        k_(request.k, request.k_unit(), request.may_split_k) {}

  // Takes the cheapest split whose blocks fit. Of equal ones it takes that with fewer cores, then that along M.
  bool plan(Plan& best) const {
    // Shares that the caller has fixed or bounded may outnumber the cores. The kernel must then loop over them.
    const Shape largest{m_.share_among(1), n_.share_among(1), k_.share_among(1)};
    if (largest.m == 0 || largest.n == 0 || largest.k == 0) return false;
    const int64_t cores = request_.cores;
    const int64_t most_shares = greater(cores, total_of(count_of(largest)));
    double least_cost = 0;
    for (int64_t k = 1; k <= (request_.may_split_k ? cores : 1); ++k) {
      for (int64_t n = 1; n * k <= cores; ++n) {
        for (int64_t m = 1; m * n * k <= cores; ++m) {
          const Shape share{m_.share_among(m), n_.share_among(n), k_.share_among(k)};
          Plan plan{share, count_of(share), lesser(cores, total_of(count_of(share))), {}};
          if (total_of(plan.count) > most_shares) continue;
          const double cost = cost_of(plan);
          const bool is_better =
              best.cores == 0 || cost < least_cost || (cost == least_cost && plan.cores < best.cores);
          if (!is_better || !BlockPlanner(request_, share).plan(plan.blocks)) continue;
          best = plan;
          least_cost = cost;
        }
      }
    }
    return best.cores > 0;
  }

 private:
  static constexpr int64_t kProductsPerLoadedElement = 128;
  static constexpr int64_t kBurstBits = 4096;      // a shorter row of B loads no faster
  static constexpr int64_t kNarrowestShare = 128;  // fewer columns are not worth a core
  static constexpr double kAwkward = 1.5;

  static int64_t total_of(Shape count) { return count.m * count.n * count.k; }
  Shape count_of(Shape share) const {
    return {pieces(request_.m.extent, share.m), pieces(request_.n.extent, share.n), pieces(request_.k.extent, share.k)};
  }

  // Of the busiest core: its products, and its loads. Each column of fixed base blocks loads A again.
  double cost_of(const Plan& plan) const {
    const int64_t fixed_width = request_.n.base.fixed;
    const int64_t width = fixed_width > 0 ? fixed_width : greater(plan.share.n, kNarrowestShare);
    const int64_t row_of_b = request_.b.is_by_columns() ? width : greater(width, kBurstBits / request_.b.bits());
    const auto column =
        static_cast<double>(plan.share.m * width + kProductsPerLoadedElement * (plan.share.m + row_of_b));
    const double cost = column * static_cast<double>(pieces(plan.share.n, width) * plan.share.k);
    const bool is_awkward = m_.is_ragged(plan.share.m) || n_.is_ragged(plan.share.n) || k_.is_ragged(plan.share.k) ||
                            (request_.cores_come_in_pairs && plan.cores % 2 != 0);
    return is_awkward ? cost * kAwkward : cost;
  }

  const Request& request_;
  AxisSplit m_, n_, k_;
};

}  // namespace ascsim::cube_plan
