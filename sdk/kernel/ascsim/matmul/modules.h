// Enough of the vendor's modules for a source to declare modules of its own. An operator often does so for a few of its
// keys, and the others can then run. An object that has such a module stops the run, and a use of one does not compile.
#pragma once

#include "ascsim/matmul/types.h"

#define MATMUL_USE_MODULE(...)
#define MATMUL_USE_MODULE_ON(...)
#define MATMUL_MODULE(name) static_cast<typename IMPL::name*>(nullptr)
#define MATMUL_CONST_MODULE(name) static_cast<const typename IMPL::name*>(nullptr)

namespace AscendC {

enum class InputTypeTag : uint8_t { A, B, C, scaleA, scaleB };

#define ASCSIM_TAGGED_INPUT(Name, tag)                     \
  template <class Type, class Loaded = typename Type::T>   \
  struct Name : Type {                                     \
    using TRANS_T = Loaded;                                \
    static constexpr InputTypeTag TAG = InputTypeTag::tag; \
  };
ASCSIM_TAGGED_INPUT(MatmulInputAType, A)
ASCSIM_TAGGED_INPUT(MatmulInputBType, B)
ASCSIM_TAGGED_INPUT(MatmulInputCType, C)
#undef ASCSIM_TAGGED_INPUT

namespace Impl::Detail {

template <const auto&>
class MatmulFeatureTrait;
template <class, class, const auto&, auto, class = void>
class FixpipeParamsUtil;
template <class, class, const auto&, class = void, template <class, const auto&> class...>
class CopyCubeIn;
template <class, class, const auto&, class...>
class CubeInBuffer;
template <class, class, class, class, const auto&, McgShfMode = McgShfMode::SINGLE_DST_MODE, class = void,
          template <class, class, class = void> class...>
class CopyCubeOut;

}  // namespace Impl::Detail
}  // namespace AscendC
