// The registers of a vector function, and the words that configure their instructions.
#pragma once

#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/abi/reg.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/precision.h"
#include "ascsim/ascendc/reduce.h"
#include "ascsim/ascendc/select.h"

namespace AscendC {

enum class LogAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log2Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log10Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class SpecialPurposeReg { AR };

namespace Reg {

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };
using ReduceType = AscendC::ReduceType;

enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_DINTLV_B8,
  DIST_DINTLV_B16,
  DIST_DINTLV_B32,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_UNPACK_B32,
  DIST_UNPACK4_B8,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
};

enum class StoreDist {
  DIST_NORM,
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_PACK_B64,
  DIST_PACK4_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_INTLV_B32,
};

struct DefaultType {};

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait;

template <class Algo>
struct ModeWithAlgorithm {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Algo algo = Algo::INTRINSIC;
};
template <class Algo>
struct ModeWithPrecision {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  Algo algo = Algo::INTRINSIC;
};
using ExpSpecificMode = ModeWithAlgorithm<ExpAlgo>;
using LnSpecificMode = ModeWithAlgorithm<LnAlgo>;
using LogSpecificMode = ModeWithAlgorithm<LogAlgo>;
using Log2SpecificMode = ModeWithAlgorithm<Log2Algo>;
using Log10SpecificMode = ModeWithAlgorithm<Log10Algo>;
using DivSpecificMode = ModeWithPrecision<DivAlgo>;
using SqrtSpecificMode = ModeWithPrecision<SqrtAlgo>;

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1};
inline constexpr RegTrait RegTraitNumTwo{2};

// Instructions split 64-bit lanes over a pair. A pair of narrower lanes is only storage, which kernels reach by `reg`.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = ascsim::abi::Register;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  // Two variables may share a stack slot, but never the place where they are declared.
  ASCSIM_API RegTensor() {
    for (RegType& part : reg) {
      part.declared = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(__builtin_return_address(0)));
    }
  }

  RegType reg[REG_NUM];
};

// One bit for each byte of a register. A lane obeys the bit of its lowest byte.
struct MaskReg {
  using ActualT = bool;
  static constexpr int REG_NUM = 1;

  ASCSIM_INLINE MaskReg() {}  // NOLINT(modernize-use-equals-default): a defaulted one would be instrumented

  ascsim::abi::Register reg[1];
};

struct UnalignReg {
  ascsim::abi::Register carry;
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
  uint32_t bytes = 0;
};

}  // namespace Reg

namespace MicroAPI = Reg;

// The vendor's library keeps these for itself, and kernels borrow them.
inline constexpr Reg::CastTrait layoutZMrgZ{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING,
                                            RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                                     Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

}  // namespace AscendC

namespace ascsim::registers {

// Named in place of an element type by the compiler's built-ins, which take more types and modes than `Reg` does.
struct BuiltIn {};

// A kernel may name an element type, but only the register's own.
template <class Named, class Holder>
inline constexpr bool kAgrees = std::is_same_v<Named, AscendC::Reg::DefaultType> || std::is_same_v<Named, BuiltIn> ||
                                std::is_same_v<Named, typename Holder::ActualT>;

template <class Named = AscendC::Reg::DefaultType, class Holder>
ASCSIM_INLINE abi::RegOperand of(const Holder& holder) {
  static_assert(kAgrees<Named, Holder>, "the template argument is not the element type of the register");
  require_real<typename Holder::ActualT>();
  if constexpr (Holder::REG_NUM == 2 && sizeof(typename Holder::ActualT) != 8) {
    abi::unsupported("an instruction on a whole RegTraitNumTwo of lanes narrower than 64 bits");
  }
  return {const_cast<abi::Register*>(holder.reg), abi::kElementType<typename Holder::ActualT>, Holder::REG_NUM};
}

// The same register, with lanes of another type.
template <class T, class Holder>
ASCSIM_INLINE abi::RegOperand as(const Holder& holder) {
  return {const_cast<abi::Register*>(holder.reg), abi::kElementType<T>, Holder::REG_NUM};
}

// One register of a pair.
template <class T, class Holder>
ASCSIM_INLINE abi::RegOperand part_of(const Holder& holder, int index) {
  return {const_cast<abi::Register*>(holder.reg + index), abi::kElementType<T>, 1};
}

// For loads and stores, which move complex numbers as whole numbers.
template <class Holder, class T = typename Holder::ActualT>
ASCSIM_INLINE abi::RegOperand moved(const Holder& holder) {
  if constexpr (kIsComplex<T> && (Holder::REG_NUM == 1 || sizeof(T) == 8)) {
    return as<T>(holder);
  } else {
    return of(holder);
  }
}

template <class Holder, class Value>
ASCSIM_INLINE abi::RegOperand scalar_for(Value value) {
  using T = typename Holder::ActualT;
  const auto converted = static_cast<T>(value);
  abi::RegOperand operand{nullptr, abi::kElementType<T>, 0, true};
  __builtin_memcpy(&operand.bits, &converted, sizeof converted);
  return operand;
}

}  // namespace ascsim::registers
