// Mmad: C = A x B, plus zero, a bias or the old C.
#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "sim/arith/convert.h"
#include "sim/core/core.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/cube/factor.h"
#include "sim/isa/cube/registers.h"
#include "sim/isa/sync/unit_flags.h"

namespace ascsim::cube {
namespace {

using Kind = Product::Kind;

// The sum of this many products of two int8 is exact in a float.
constexpr int64_t kExactDepth = 1024;
// O74.
constexpr int64_t kFractalsOfLargeProduct = 10;

struct ProductScratch {
  std::vector<arith::PanelLine> a;
  std::vector<arith::PanelLine> b;
  std::vector<arith::PanelLine> sums;
  std::vector<arith::PanelLine> whole_sums;
};

arith::PanelLine* with_room(std::vector<arith::PanelLine>& scratch, int64_t lines) {
  if (std::ssize(scratch) < lines) scratch.resize(lines);
  return scratch.data();
}

// The chip computes whole lines of C, so the columns beyond n come from B's padding. Rows beyond m are undefined.
class Multiplication final : public Instruction {
 public:
  struct Operands {
    Place c;
    Factor a;
    Factor b;
    std::optional<Place> bias;
    bool accumulates;
    Factor::Rounding rounding;
  };

  Multiplication(Cost at, const Operands& operands) : Instruction(Pipe::M, at), of_(operands) {
    for (const Factor* factor : {&of_.a, &of_.b}) {
      reads(factor->start, factor->footprint(), cost.element_bytes);
      if (factor->scales) reads(*factor->scales, factor->footprint_of_scales(), 1);
      if (factor->indices) reads(*factor->indices, factor->footprint_of_indices(), 1);
    }
    if (of_.bias) reads(*of_.bias, Footprint(of_.bias->range(of_.b.row_blocks() * kResultLineBytes)), 4);
    const Footprint result(of_.c.range(result_lines() * kResultLineBytes));
    if (of_.accumulates) reads(of_.c, result, 4);
    writes(of_.c, result, 4);
    leaves_undefined_bytes = of_.a.rows % kLines != 0;
  }

  void trace(Dataflow& flow) const override {
    const std::vector<Factor::Flaw> rows = of_.a.flaws(flow);
    const std::vector<Factor::Flaw> columns = of_.b.flaws(flow);
    for (int64_t strip = 0; strip < of_.b.row_blocks(); ++strip) {
      if (of_.accumulates) flow.lanes(line(strip, 0), 32, line(strip, 0), 32, of_.a.rows * kLines);
      const bool has_bad_bias =
          of_.bias && flow.undefined_bytes(*of_.bias + strip * kResultLineBytes, kResultLineBytes) > 0;
      for (int64_t row = 0; row < of_.a.rows; ++row) {
        if (has_bad_bias) flow.lanes(line(strip, row), 32, *of_.bias + strip * kResultLineBytes, 32, kLines);
        if (!rows.empty()) flow.mix(line(strip, row), kResultLineBytes, rows[row].at, rows[row].bytes);
      }
      if (!columns.empty()) trace_columns(flow, strip, &columns[strip * kLines]);
      flow.leave_undefined(line(strip, of_.a.rows), spare_bytes(), Undefined::Filler);
    }
  }

  void execute() const override {
    ProductScratch& scratch = kept_on_device<Multiplication, ProductScratch>();
    const int64_t panel_lines = panel_lines_for(of_.a.depth);
    arith::PanelLine* a = with_room(scratch.a, of_.a.row_blocks() * panel_lines);
    arith::PanelLine* b = with_room(scratch.b, of_.b.row_blocks() * panel_lines);
    of_.a.unpack(a, panel_lines, of_.rounding);
    of_.b.unpack(b, panel_lines, of_.rounding);
    if (!of_.accumulates) start_result();
    const arith::PanelProduct product{of_.c.data<float>(), a,          b,          panel_lines, of_.a.row_blocks(),
                                      of_.b.row_blocks(),  of_.a.rows, of_.a.depth};
    if (cost.of_integers) {
      add_exactly(product, scratch);
    } else {
      arith::multiply_panels(product);
    }
    if (of_.rounding.saturates) {
      arith::lane_function(arith::Op::Saturate, ElementType::Float)(product.c, {{{product.c}}},
                                                                    result_lines() * kLines);
    }
    for (int64_t strip = 0; strip < of_.b.row_blocks(); ++strip)
      std::memset(line(strip, of_.a.rows).data(), 0xFF, spare_bytes());
  }

 private:
  int64_t strip_lines() const { return of_.a.row_blocks() * kLines; }
  int64_t result_lines() const { return strip_lines() * of_.b.row_blocks(); }
  int64_t spare_bytes() const { return (strip_lines() - of_.a.rows) * kResultLineBytes; }
  Place line(int64_t strip, int64_t row) const { return of_.c + (strip * strip_lines() + row) * kResultLineBytes; }

  void trace_columns(Dataflow& flow, int64_t strip, const Factor::Flaw* flaws) const {
    for (int64_t column = 0, end = 0; column < kLines; column = end) {
      const Factor::Flaw& flaw = flaws[column];
      while (end < kLines && (flaws[end].bytes > 0) == (flaw.bytes > 0)) ++end;
      for (int64_t row = 0; flaw.bytes > 0 && row < of_.a.rows; ++row) {
        flow.mix(line(strip, row) + column * 4, (end - column) * 4, flaw.at, flaw.bytes);
      }
    }
  }

  void start_result() const {
    if (!of_.bias) {
      std::memset(of_.c.data(), 0, result_lines() * kResultLineBytes);
      return;
    }
    for (int64_t strip = 0; strip < of_.b.row_blocks(); ++strip) {
      for (int64_t row = 0; row < of_.a.rows; ++row) {
        std::memcpy(line(strip, row).data(), (*of_.bias + strip * kResultLineBytes).data(), kResultLineBytes);
      }
    }
  }

  void add_exactly(const arith::PanelProduct& whole, ProductScratch& scratch) const {
    arith::PanelLine* sums = with_room(scratch.sums, result_lines());
    arith::PanelLine* whole_sums = with_room(scratch.whole_sums, result_lines());
    const arith::Converter to_integers({.from = ElementType::Float, .to = ElementType::Int32, .saturates = true});
    const arith::LaneFunction add = arith::lane_function(arith::Op::SaturatingAdd, ElementType::Int32);
    for (int64_t done = 0; done < whole.depth; done += kExactDepth) {
      arith::PanelProduct part = whole;
      part.c = reinterpret_cast<float*>(sums);
      part.a += done;
      part.b += done;
      part.depth = std::min(kExactDepth, whole.depth - done);
      std::fill_n(sums, result_lines(), arith::PanelLine{});
      arith::multiply_panels(part);
      to_integers(whole_sums, sums, result_lines() * kLines);
      add(whole.c, {{{whole.c}, {whole_sums}}}, result_lines() * kLines);
    }
  }

  Operands of_;
};

bool multiplies(const ApiCall& call, const Product& product) {
  using enum ElementType;
  const auto both = [&](ElementType one, ElementType other) {
    return (product.a.type == one || product.a.type == other) && (product.b.type == one || product.b.type == other);
  };
  const auto are = [&](ElementType type) { return both(type, type); };
  const bool is_extended = has_extended_api(call);
  if (product.c.type == Int32) {
    return product.kind == Kind::Sparse ? are(Int8)
                                        : product.kind == Kind::Dense && (are(Int8) || (are(Int4) && !is_extended));
  }
  if (product.c.type != Float || product.kind == Kind::Sparse) return false;
  if (product.kind == Kind::Scaled) return both(Fp8E4m3, Fp8E5m2) || both(Fp4E2m1, Fp4E1m2);
  return are(Half) || are(Bfloat16) || are(Float) || (is_extended && (both(Fp8E4m3, Fp8E5m2) || are(Hifloat8)));
}

bool check_product(const ApiCall& call, const Product& product) {
  constexpr int64_t kMostSide = 4095;
  return has_form(call, product.kind != Kind::Scaled || has_extended_api(call), "MX products") &&
         has_form(call, product.kind != Kind::Sparse || !has_extended_api(call), "sparse products") &&
         lies_in(call, product.c, "dst", {Space::L0C}) && lies_in(call, product.a, "fm", {Space::L0A}) &&
         lies_in(call, product.b, "filter", {Space::L0B}) &&
         lies_in(call, product.bias, "bias", {Space::BT, Space::L0C}) &&
         call.require(multiplies(call, product), "{} cannot multiply {} by {} into {}", call.chip().name,
                      abi::name_of(product.a.type), abi::name_of(product.b.type), abi::name_of(product.c.type)) &&
         in_range(call, "m", product.m, 0, kMostSide) && in_range(call, "n", product.n, 0, kMostSide) &&
         in_range(call, "k", product.k, 0, kMostSide) && is_unit_flag(call, product.unit_flag) &&
         call.require(product.kind != Kind::Scaled || product.k % 64 == 0,
                      "k is {}, but with MX scales it must be a multiple of 64", product.k) &&
         call.require(product.a.type != ElementType::Int4 || product.k % 2 == 0,
                      "k is {}, but for int4b_t it must be even", product.k);
}

// Both start as Nz, which is also how the columns of a Zn matrix lie.
Factor factor_of(const ApiCall& call, const Product& product, bool is_left) {
  const Operand& operand = is_left ? product.a : product.b;
  const bool is_fp8 = operand.type == ElementType::Fp8E4m3 || operand.type == ElementType::Fp8E5m2;
  const bool is_scaled = product.kind == Kind::Scaled;
  const int64_t rows = is_left ? product.m : product.n;
  Factor factor{
      place_of(call, operand, is_left ? "fm" : "filter", is_scaled && is_fp8 ? 2 * kFractalBytes : kFractalBytes),
      is_fp8 && !is_scaled && is_on(call, ControlBit::Hifloat8) ? ElementType::Hifloat8 : operand.type,
      rows,
      product.k,
      kFractalBytes,
      parts_of(rows, kLines) * kFractalBytes};
  CoreMemory& memory = call.core().memory();
  if (is_scaled)
    factor.scales = memory.start_of(is_left ? Space::ScaleA : Space::ScaleB) + factor.start.offset / kBytesPerScaleByte;
  if (!is_left) {
    if (product.kind != Kind::Sparse) return factor;
    factor.depth = 2 * parts_of(product.k, 4);
    factor.indices = memory.start_of(Space::SparseIndex) + factor.start.offset / kBytesPerIndexByte;
  } else if (rows == 1 && product.kind != Kind::Sparse && !(product.never_a_vector && has_extended_api(call))) {
    factor.depth_stride = kBlockBytes;
  } else if (!call.chip().features.left_matrix_is_nz) {
    const bool is_padded = product.pads_k_to_16 && operand.type == ElementType::Float;
    factor.row_block_stride = rounded_up(factor.lines_in_row(), is_padded ? 2 : 1) * kFractalBytes;
    factor.depth_stride = kFractalBytes;
  }
  return factor;
}

PipeOverlap overlap_after(const Product& product) {
  if (product.m / kLines * (product.n / kLines) >= kFractalsOfLargeProduct) return PipeOverlap::None;
  return parts_of(product.m, kLines) * parts_of(product.n, kLines) >= kFractalsOfLargeProduct ? PipeOverlap::Unlikely
                                                                                              : PipeOverlap::Possible;
}

}  // namespace
}  // namespace ascsim::cube

namespace ascsim::abi::cube {

using namespace ascsim::cube;

void multiply(const Product& given) {
  using Form = CubeWork::Form;
  const ApiCall call(given.api);
  if (!on_cube_core(call)) return;
  Product product = given;
  product.c = placed_in(call, Location::L0C, given.c, "dst");
  product.a = placed_in(call, Location::L0A, given.a, "fm");
  product.b = placed_in(call, Location::L0B, given.b, "filter");
  will_write(call, product.c);
  if (!check_product(call, product) || product.m == 0 || product.n == 0 || product.k == 0) return;

  const bool is_whole = product.c.type == ElementType::Int32;
  const bool is_hf32 = product.a.type == ElementType::Float && is_on(call, ControlBit::Hf32);
  const bool has_bias = !product.starts_from_zero && product.bias.location == Location::BT;
  const Multiplication::Operands operands{
      place_of(call, product.c, "dst", kResultFractalBytes),
      factor_of(call, product, /*is_left=*/true),
      factor_of(call, product, /*is_left=*/false),
      has_bias ? std::optional(place_of(call, product.bias, "bias")) : std::nullopt,
      !product.starts_from_zero && !has_bias,
      {is_hf32 ? int{call.chip().features.hf32_fraction_bits} : 23, is_on(call, ControlBit::Hf32TiesToZero),
       !is_whole && saturates_floats(call)}};
  const Form form = product.kind == Kind::Scaled   ? Form::Scaled
                    : product.kind == Kind::Sparse ? Form::Sparse
                    : is_hf32                      ? Form::Hf32
                                                   : Form::Plain;
  Multiplication multiplication({.kind = CostClass::Product,
                                 .element_bytes = static_cast<uint8_t>(bytes_of(product.a.type)),
                                 .of_integers = is_whole,
                                 .cube = {.form = form,
                                          .element_bits = static_cast<uint8_t>(bits_of(product.a.type)),
                                          .m = product.m,
                                          .n = product.n,
                                          .k = product.k}},
                                operands);
  multiplication.overlap = overlap_after(product);
  issue_with_unit_flag(call, std::move(multiplication), product.unit_flag);
}

}  // namespace ascsim::abi::cube
