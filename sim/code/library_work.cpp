// The counts are those of the vendor's SIMT maths header. docs/timing.md says how they were taken.
#include "sim/code/library_work.h"

#include <dlfcn.h>

#include <string>
#include <unordered_map>

#include "ascsim/abi/simt_math.h"

namespace ascsim {
namespace {

struct Routine {
  uint32_t simple = 0;
  uint32_t integer = 0;
  uint32_t special = 0;
  uint32_t divisions = 0;

  WorkCounts counts() const {
    WorkCounts work{};
    work.of(WarpWork::Simple) = simple;
    work.of(WarpWork::Integer) = integer;
    work.of(WarpWork::Special) = special;
    work.of(WarpWork::Divide) = divisions;
    return work;
  }
};

struct NamedRoutine {
  const char* name;
  Routine routine;
};

constexpr Routine kOneInstruction{1};
constexpr Routine kRoundToLong{1, 4};
constexpr Routine kSine{26, 2};
constexpr Routine kInverseErf{18, 1, 2};

constexpr NamedRoutine kLibrary[] = {{"floor", kOneInstruction},
                                     {"ceil", kOneInstruction},
                                     {"trunc", kOneInstruction},
                                     {"round", kOneInstruction},
                                     {"rint", kOneInstruction},
                                     {"fma", kOneInstruction},
                                     {"nearbyint", {5, 1}},
                                     {"lrint", kRoundToLong},
                                     {"llrint", kRoundToLong},
                                     {"lround", kRoundToLong},
                                     {"llround", kRoundToLong},
                                     {"modf", {2}},
                                     {"fmin", {5}},
                                     {"fmax", {5}},
                                     {"fdim", {7}},
                                     {"nextafter", {8, 2}},
                                     {"ldexp", {17, 3}},
                                     {"scalbln", {9, 1}},
                                     {"frexp", {15, 6}},
                                     {"logb", {15, 3}},
                                     {"ilogb", {20, 5}},
                                     {"fmod", {45, 10}},
                                     {"remainder", {59, 8}},
                                     {"remquo", {66, 25}},
                                     {"sqrt", {0, 0, 1}},
                                     {"cbrt", {16, 17, 9, 1}},
                                     {"hypot", {16, 0, 2}},
                                     {"pow", {1, 0, 2}},
                                     {"exp", {0, 0, 1}},
                                     {"exp2", {0, 0, 1}},
                                     {"exp10", {1, 0, 2}},
                                     {"expm1", {1, 0, 1}},
                                     {"log", {3, 1, 1}},
                                     {"log2", {3, 1, 2}},
                                     {"log10", {3, 1, 2}},
                                     {"log1p", {4, 1, 1}},
                                     {"sin", kSine},
                                     {"cos", kSine},
                                     {"sincos", {28, 2}},
                                     {"tan", {25, 1, 1}},
                                     {"asin", {43, 0, 1}},
                                     {"acos", {44, 0, 1}},
                                     {"atan", {83, 0, 4}},
                                     {"atan2", {102, 1, 5}},
                                     {"sinh", {18, 0, 2}},
                                     {"cosh", {3, 0, 2}},
                                     {"tanh", {3, 0, 2}},
                                     {"asinh", {31, 2, 3}},
                                     {"acosh", {7, 1, 2}},
                                     {"atanh", {6, 1, 2}},
                                     {"erf", {20, 2, 1}},
                                     {"erfc", {48, 4, 3}},
                                     {"lgamma", {112, 10, 2}},
                                     {"tgamma", {96, 7, 6}},
                                     {"j0", {28, 1}},
                                     {"j1", {30, 1}},
                                     {"jn", {122, 63, 20}},
                                     {"y0", {77, 2, 1}},
                                     {"y1", {76, 2, 2}},
                                     {"yn", {175, 17, 5}}};

std::unordered_map<uintptr_t, WorkCounts> known_functions() {
  std::unordered_map<uintptr_t, WorkCounts> known;
  const auto add = [&](auto* function, Routine routine) {
    if (function != nullptr) known[reinterpret_cast<uintptr_t>(function)] = routine.counts();
  };
  for (const NamedRoutine& entry : kLibrary) {
    const std::string name = entry.name;
    for (const std::string& symbol : {name, name + "f", "__wrap_" + name + "f"}) {
      add(dlsym(RTLD_DEFAULT, symbol.c_str()), entry.routine);
    }
  }
  add(abi::sin_pi, {27, 2});
  add(abi::cos_pi, {27, 2});
  add(abi::inverse_erf, kInverseErf);
  add(abi::inverse_erfc, kInverseErf);
  add(abi::scaled_erfc, {50, 1, 3});
  add(abi::modified_bessel, {16});
  add(abi::fused_multiply_add, kOneInstruction);
  add(abi::convert_in_thread, kOneInstruction);
  return known;
}

}  // namespace

WorkCounts work_of_call(uintptr_t function) {
  static const std::unordered_map<uintptr_t, WorkCounts> known = known_functions();
  const auto found = known.find(function);
  return found == known.end() ? WorkCounts{} : found->second;
}

WorkCounts work_of_large_angle() { return Routine{6, 61}.counts(); }

}  // namespace ascsim
