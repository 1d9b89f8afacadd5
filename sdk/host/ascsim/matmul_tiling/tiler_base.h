// What the three Matmul tilers share. A setter returns 0, or -1 if it refuses its arguments and changes nothing.
#pragma once

#include <cstdint>
#include <cstdio>

#include "ascsim/matmul/cube_tiling.h"
#include "ascsim/matmul_tiling/cores.h"
#include "ascsim/matmul_tiling/request.h"
#include "ascsim/matmul_tiling/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase() : MatmulApiTilingBase(platform_ascendc::PlatformAscendC()) {}
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
    using platform_ascendc::CoreMemType;
    const auto size_of = [&](CoreMemType memory) {
      uint64_t size = 0;
      platform.GetCoreMemSize(memory, size);
      return static_cast<int64_t>(size);
    };
    request_.whole = {size_of(CoreMemType::L1),   size_of(CoreMemType::L0_A), size_of(CoreMemType::L0_B),
                      size_of(CoreMemType::L0_C), size_of(CoreMemType::UB),   size_of(CoreMemType::BT)};
    request_.allowed = request_.whole;
  }
  // A size of 0 stands for the chip's.
  explicit MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase() {
    const auto limit = [](int64_t& size, uint64_t given) {
      if (given > 0 && given < static_cast<uint64_t>(size)) size = static_cast<int64_t>(given);
    };
    limit(request_.whole.l1, platform.l1Size);
    limit(request_.whole.l0a, platform.l0ASize);
    limit(request_.whole.l0b, platform.l0BSize);
    limit(request_.whole.l0c, platform.l0CSize);
    limit(request_.whole.ub, platform.ubSize);
    request_.allowed = request_.whole;
  }
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool is_transposed = false) {
    return describe(request_.a, position, format, type, is_transposed);
  }
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool is_transposed = false) {
    return describe(request_.b, position, format, type, is_transposed);
  }
  int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
    return describe(request_.c, position, format, type, false);
  }
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
    return describe(request_.bias, position, format, type, false);
  }
  // Scales take the same room in every layout.
  int32_t SetScaleAType(TPosition position, CubeFormat /*format*/, bool /*is_transposed*/ = false) {
    request_.a.has_scales_in_l1 = position == TPosition::TSCM;
    return 0;
  }
  int32_t SetScaleBType(TPosition position, CubeFormat /*format*/, bool /*is_transposed*/ = true) {
    request_.b.has_scales_in_l1 = position == TPosition::TSCM;
    return 0;
  }
  int32_t SetDequantType(DequantType type) {
    request_.has_column_scales = type == DequantType::TENSOR;
    return 0;
  }
  int32_t EnableBias(bool has_bias = false) {
    request_.has_bias = has_bias;
    return 0;
  }
  int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }
  int32_t SetSparse(bool is_sparse = false) {
    request_.is_sparse = is_sparse;
    return 0;
  }
  // HF32 takes the blocks of float.
  int32_t SetMadType(MatrixMadType type) {
    request_.is_mx = type == MatrixMadType::MXMODE;
    return 0;
  }

  // -1 stands for the original extent.
  virtual int32_t SetShape(int32_t m, int32_t n, int32_t k) {
    shape_ = {m, n, k};
    return 0;
  }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    stated_.M = m;
    stated_.N = n;
    stated_.Ka = ka;
    stated_.Kb = kb;
    return 0;
  }

#define ASCSIM_SET_LAYOUT(X, S, D)                                                \
  int32_t Set##X##Layout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { \
    stated_.X##LayoutInfoB = b;                                                   \
    stated_.X##LayoutInfo##S = s;                                                 \
    stated_.X##LayoutInfoN = n;                                                   \
    stated_.X##LayoutInfoG = g;                                                   \
    stated_.X##LayoutInfo##D = d;                                                 \
    return 0;                                                                     \
  }
  ASCSIM_SET_LAYOUT(A, S, D)
  ASCSIM_SET_LAYOUT(B, S, D)
  ASCSIM_SET_LAYOUT(C, S1, S2)
#undef ASCSIM_SET_LAYOUT
  int32_t SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k) {
    if (batch_a <= 0 || batch_b <= 0) return refuse("SetBatchInfoForNormal needs at least one batch");
    const int32_t batch = batch_a > batch_b ? batch_a : batch_b;
    SetALayout(batch_a, m, 1, 1, k);
    SetBLayout(batch_b, n, 1, 1, k);
    SetCLayout(batch, m, 1, 1, n);
    normal_batch_ = batch;
    return 0;
  }
  int32_t SetBatchNum(int32_t batch) {
    if (batch < 0) return refuse("SetBatchNum is given a negative count");
    stated_.BatchNum = batch;
    return 0;
  }

  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    if ((m > 0 && m % C0_SIZE != 0) || (n > 0 && n % C0_SIZE != 0))
      return refuse("SetFixSplit needs a baseM and a baseN that are multiples of 16");
    request_.m.base.fixed = m;
    request_.n.base.fixed = n;
    request_.k.base.fixed = k;
    return 0;
  }
  int32_t SetSplitRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                        int32_t least_n = -1, int32_t least_k = -1) {
    request_.m.base = {request_.m.base.fixed, least_m, most_m};
    request_.n.base = {request_.n.base.fixed, least_n, most_n};
    request_.k.base = {request_.k.base.fixed, least_k, most_k};
    return 0;
  }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bias_table = -1) {
    if (l1 < -1 || l0c < -1 || ub < -1 || bias_table < -1) return refuse("SetBufferSpace is given a negative size");
    const auto part = [](int64_t given, int64_t whole) { return given == -1 || given > whole ? whole : given; };
    request_.allowed.l1 = part(l1, request_.whole.l1);
    request_.allowed.l0c = part(l0c, request_.whole.l0c);
    request_.allowed.ub = part(ub, request_.whole.ub);
    request_.allowed.bias_table = part(bias_table, request_.whole.bias_table);
    return 0;
  }
  int32_t SetTraverse(MatrixTraverse traverse) {
    request_.walks_n_first = traverse == MatrixTraverse::FIRSTN;
    return 0;
  }
  // A bias has one buffer, and both chips convert between ND and NZ as they copy.
  int32_t SetDoubleBuffer(bool a, bool b, bool c, bool /*bias*/, bool /*to_nz*/ = true, bool /*to_nd*/ = true) {
    request_.a.may_double_buffer = a;
    request_.b.may_double_buffer = b;
    request_.c.may_double_buffer = c;
    return 0;
  }
  void SetMatmulConfigParams(int32_t type = 1, bool caches_ub = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse traverse = MatrixTraverse::NOSET, bool converts_in_ub = false) {
    SetMatmulConfigParams(MatmulConfigParams(type, caches_ub, schedule, traverse, converts_in_ub));
  }
  void SetMatmulConfigParams(const MatmulConfigParams& config) {
    config_ = config;
    request_.is_mdl = config.mmConfigType == 1;
    request_.schedule = config.scheduleType;
    if (config.traverse != MatrixTraverse::NOSET) SetTraverse(config.traverse);
  }

  // Each returns -1 if there is no plan, and says why on standard error.
  virtual int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    plan_ = {};
    AscendC::tiling::TCubeTiling made = stated_;
    settle_shapes(made);
    if (const char* reason = objection()) return refuse(reason);
    if (!ascsim::cube_plan::CorePlanner(request_).plan(plan_))
      return refuse("no blocks fit the buffers under the given schedule, shares and base block");
    write_plan(made);
    tiling = made;
    return 0;
  }
  virtual int64_t GetTiling(optiling::TCubeTiling& tiling) {
    AscendC::tiling::TCubeTiling plain;
    if (MatmulApiTilingBase::GetTiling(plain) != 0) return -1;
    tiling.fill_from(plain);
    return 0;
  }

  int32_t GetBaseM() const { return static_cast<int32_t>(plan_.blocks.base.m); }
  int32_t GetBaseN() const { return static_cast<int32_t>(plan_.blocks.base.n); }
  int32_t GetBaseK() const { return static_cast<int32_t>(plan_.blocks.base.k); }

 protected:
  static int32_t refuse(const char* reason) {
    std::fprintf(stderr, "MatmulApi Tiling: %s\n", reason);
    return -1;
  }

  // Each half of L1 then holds one buffer of A and one of B.
  bool can_use_both_banks() const {
    const ascsim::cube_plan::Blocks& blocks = plan_.blocks;
    return plan_.cores > 0 && is_950() && request_.is_mdl && request_.a.position == TPosition::GM &&
           request_.b.position == TPosition::GM && blocks.a.buffers == 2 && blocks.b.buffers == 2 &&
           !request_.has_bias && !request_.has_column_scales;
  }

  ascsim::cube_plan::Request request_;
  ascsim::cube_plan::Plan plan_;

 private:
  static bool is_950() { return ascsim::host_chip().arch == NpuArch::DAV_3510; }

  static int32_t describe(ascsim::cube_plan::Matrix& matrix, TPosition position, CubeFormat format, DataType type,
                          bool is_transposed) {
    matrix.position = position;
    matrix.format = format;
    matrix.type = type;
    matrix.is_transposed = is_transposed;
    return 0;
  }

  // Either of the two shapes stands in for the other, and a core's share for both.
  void settle_shapes(AscendC::tiling::TCubeTiling& tiling) {
    const auto settle = [](ascsim::cube_plan::Axis& axis, int64_t given, int32_t& original) {
      axis.extent = given;
      if (given == -1) axis.extent = original > 0 ? original : axis.share.fixed;
      if (original <= 0) original = static_cast<int32_t>(axis.extent);
    };
    settle(request_.m, shape_.m, tiling.M);
    settle(request_.n, shape_.n, tiling.N);
    settle(request_.k, shape_.k, tiling.Ka);
    if (tiling.Kb <= 0) tiling.Kb = tiling.Ka;
    if (shape_.k == -1 && tiling.Kb < tiling.Ka) request_.k.extent = tiling.Kb;
  }

  const char* objection() const {
    using namespace ascsim::cube_plan;
    const Request& asked = request_;
    if (asked.m.extent <= 0 || asked.n.extent <= 0 || asked.k.extent <= 0) return "M, N and K must be positive";
    if (asked.a.bits() == 0 || asked.b.bits() == 0 || asked.c.bits() == 0 || (asked.has_bias && asked.bias.bits() == 0))
      return "a matrix has a type that Matmul does not take";
    if (config_.mmConfigType != 0 && config_.mmConfigType != 1) return "mmConfigType must be 0 or 1";
    if (config_.enableL1CacheUB) return "this chip has no enableL1CacheUB";
    if (asked.is_mx && !is_950()) return "this chip has no MXMODE";
    if (asked.may_split_k && asked.c.position != TPosition::GM) return "a split along K needs C in GM";

    const auto exceeds_share = [](const Axis& axis, int64_t unit) {
      return axis.base.fixed > round_up(axis.share.fixed > 0 ? axis.share.fixed : axis.extent, unit);
    };
    if (exceeds_share(asked.m, asked.m_unit())) return "the fixed baseM exceeds a core's share of M";
    if (exceeds_share(asked.n, greater(asked.n_unit(), asked.b.c0())))
      return "the fixed baseN exceeds a core's share of N";
    const bool is_k_innermost = !asked.a.is_by_columns() && asked.b.is_by_columns() && !asked.is_mx && !asked.is_sparse;
    const int64_t k_unit = is_k_innermost ? greater(asked.a.c0(), asked.b.c0()) : asked.k_unit();
    if (asked.k.base.fixed > 0 && asked.k.base.fixed % k_unit != 0)
      return "the fixed baseK does not fill whole fractals";
    return nullptr;
  }

  void write_plan(AscendC::tiling::TCubeTiling& tiling) const {
    const auto set = [](int32_t& field, int64_t value) { field = static_cast<int32_t>(value); };
    const ascsim::cube_plan::Blocks& blocks = plan_.blocks;
    set(tiling.usedCoreNum, plan_.cores);
    set(tiling.singleCoreM, plan_.share.m);
    set(tiling.singleCoreN, plan_.share.n);
    set(tiling.singleCoreK, plan_.share.k);
    set(tiling.baseM, blocks.base.m);
    set(tiling.baseN, blocks.base.n);
    set(tiling.baseK, blocks.base.k);
    set(tiling.depthA1, blocks.a.depth());
    set(tiling.depthB1, blocks.b.depth());
    set(tiling.stepM, blocks.a.across);
    set(tiling.stepN, blocks.b.across);
    set(tiling.stepKa, blocks.a.along_k);
    set(tiling.stepKb, blocks.b.along_k);
    set(tiling.dbL0A, blocks.l0a_buffers);
    set(tiling.dbL0B, blocks.l0b_buffers);
    set(tiling.dbL0C, blocks.l0c_buffers);
    set(tiling.shareL1Size, blocks.l1_bytes);
    set(tiling.shareL0CSize, blocks.l0c_bytes);
    if (config_.enVecND2NZ) {
      const int64_t bits =
          ascsim::cube_plan::greater(blocks.base.m * request_.a.bits(), blocks.base.n * request_.b.bits());
      set(tiling.transLength, bits * blocks.base.k / BITS_PER_BYTE);
      tiling.shareUbSize = tiling.transLength;
    }
    tiling.isBias = request_.has_bias ? 1 : 0;
    tiling.iterateOrder = request_.walks_n_first ? 1 : 0;
    tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
    if (tiling.BatchNum == 0) tiling.BatchNum = normal_batch_;
    if (request_.is_mx) tiling.mxTypePara = 0x01010101;  // a factor of 1 for each load of scales
  }

  ascsim::cube_plan::Shape shape_{-1, -1, -1};
  AscendC::tiling::TCubeTiling stated_;  // the fields that pass straight through
  MatmulConfigParams config_;
  int32_t normal_batch_ = 0;
};

}  // namespace matmul_tiling
