// The documented constraints on a TCubeTiling.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

#include "ascsim/abi/matmul.h"
#include "ascsim/matmul/cube_tiling.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"

namespace ascsim {
namespace {

struct TilingField {
  std::string_view name;
  int64_t value;
};

// The fields that concern A, or B.
struct FactorTiling {
  TilingField base, depth, step, step_k, buffers;
  int64_t bits;
  Space l0;
  bool is_in_l1;
};

class TilingCheck {
 public:
  TilingCheck(const ApiCall& call, const abi::matmul::TilingUse& use) : call_(call), use_(use) {
    std::memcpy(static_cast<void*>(&tiling_), use.fields, sizeof tiling_);
  }

  // False if the library cannot go on.
  bool run() {
    const TCubeTiling& t = tiling_;
    const FactorTiling a{{"baseM", t.baseM}, {"depthA1", t.depthA1}, {"stepM", t.stepM}, {"stepKa", t.stepKa},
                         {"dbL0A", t.dbL0A}, abi::bits_of(use_.a),   Space::L0A,         use_.a_is_in_l1};
    const FactorTiling b{{"baseN", t.baseN},   {"depthB1", t.depthB1}, {"stepN", t.stepN},
                         {"stepKb", t.stepKb}, {"dbL0B", t.dbL0B},     abi::bits_of(use_.b) / (use_.is_sparse ? 2 : 1),
                         Space::L0B,           use_.b_is_in_l1};
    const int64_t line = 256 / a.bits;
    check_multiple({"baseK", t.baseK}, use_.is_scaled || use_.is_sparse ? 64
                                       : use_.may_turn                  ? std::max<int64_t>(line, 16)
                                                                        : line);
    for (const FactorTiling& factor : {a, b}) {
      check_multiple(factor.base, 16);
      for (const TilingField& field : {factor.step, factor.step_k})
        require(field.value > 0, field, "it must be above 0");
      if (!factor.is_in_l1) require(factor.depth.value > 0, factor.depth, "it must be above 0");
      check_choice(factor.buffers, 1);
    }
    check_choice({"dbL0C", t.dbL0C}, 1);
    check_choice({"isBias", t.isBias}, 0);
    check_choice({"iterateOrder", t.iterateOrder}, 0);
    if (!is_usable_) return false;

    const int64_t bias_bytes = t.isBias != 0 ? int64_t{t.baseN} * abi::bytes_of(use_.bias) : 0;
    for (const FactorTiling& factor : {a, b}) {
      check_fit(fmt::format("{} x baseK x {}", factor.base.name, factor.buffers.name),
                block_bytes(factor) * (factor.buffers.value == 2 ? 2 : 1), factor.l0);
    }
    check_fit("baseM x baseN x dbL0C", int64_t{t.baseM} * t.baseN * 4 * (t.dbL0C == 2 ? 2 : 1), Space::L0C);
    check_fit("depthA1 blocks of A with depthB1 of B", l1_bytes(a) + l1_bytes(b) + bias_bytes, Space::L1);
    if (use_.loads_many) check_many(a, b);
    return is_usable_;
  }

 private:
  int64_t block_bytes(const FactorTiling& factor) const { return factor.base.value * tiling_.baseK * factor.bits / 8; }
  int64_t l1_bytes(const FactorTiling& factor) const {
    return factor.is_in_l1 ? 0 : block_bytes(factor) * factor.depth.value;
  }
  int64_t loads_along_k(const FactorTiling& factor) const {
    const int64_t depth = tiling_.baseK * factor.step_k.value;
    return std::max<int64_t>((tiling_.singleCoreK + depth - 1) / depth, 1);
  }

  void report(Severity severity, const std::string& message) const {
    call_.fault(Code::BadArgument, severity, "in the tiling, " + message, {},
                {fmt::format("a Matmul tiling is illegal: {}", message)});
  }
  void advise(bool holds, const TilingField& field, std::string_view rule,
              Severity severity = Severity::Warning) const {
    if (!holds) report(severity, fmt::format("{} is {}, but {}", field.name, field.value, rule));
  }
  void require(bool holds, const TilingField& field, std::string_view rule) {
    advise(holds, field, rule, Severity::Error);
    is_usable_ = is_usable_ && holds;
  }

  void check_multiple(const TilingField& field, int64_t unit) {
    require(field.value > 0 && field.value % unit == 0, field,
            fmt::format("it must be a multiple of {} above 0", unit));
  }
  void check_choice(const TilingField& field, int64_t first) const {
    advise(field.value == first || field.value == first + 1, field,
           fmt::format("only {} and {} are defined", first, first + 1));
  }
  void check_fit(std::string_view what, int64_t bytes, Space space) {
    const int64_t size = call_.chip().memory_bytes(space);
    if (bytes <= size) return;
    report(Severity::Error, fmt::format("{} takes {} bytes of {}, which holds {}", what, bytes, name_of(space), size));
    is_usable_ = false;
  }

  // Our library computes the right product in spite of these, and the vendor's need not.
  void check_many(const FactorTiling& a, const FactorTiling& b) const {
    for (const FactorTiling& factor : {a, b}) {
      if (factor.is_in_l1) continue;
      const int64_t piece = factor.step.value * factor.step_k.value;
      advise(factor.depth.value == piece || factor.depth.value == 2 * piece, factor.depth,
             fmt::format("it must be {} x {} = {}, or twice that", factor.step.name, factor.step_k.name, piece),
             factor.depth.value < piece ? Severity::Error : Severity::Warning);
      advise(!use_.limits_steps || factor.step.value == 1 || loads_along_k(factor) == 1, factor.step,
             fmt::format("with MDL it must be 1 unless {} x baseK covers singleCoreK", factor.step_k.name),
             Severity::Error);
    }
    const auto [fewer, more] = std::minmax({loads_along_k(a), loads_along_k(b)});
    const auto [shorter, longer] = std::minmax({a.step_k.value, b.step_k.value});
    advise(more % fewer == 0 || longer % shorter == 0, a.step_k,
           fmt::format("with a stepKb of {}, neither of A's {} loads along k and B's {} is a multiple of the other",
                       b.step_k.value, loads_along_k(a), loads_along_k(b)),
           Severity::Error);
  }

  const ApiCall& call_;
  const abi::matmul::TilingUse& use_;
  TCubeTiling tiling_;
  bool is_usable_ = true;
};

}  // namespace

void abi::matmul::check_tiling(const TilingUse& use) {
  const ApiCall call("Matmul");
  if (!TilingCheck(call, use).run()) call.core().end_block(false);
}

}  // namespace ascsim
