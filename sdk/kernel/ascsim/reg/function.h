// The extent of a vector function, its barriers, and the count that it leaves for the scalar unit.
#pragma once

#include "ascsim/reg/rules.h"

namespace ascsim {

// Scopes may nest; the outermost is the function.
class VectorScope {
 public:
  ASCSIM_API explicit VectorScope(const char* api) { abi::begin_vector_function(api); }
  ASCSIM_API ~VectorScope() noexcept(false) { abi::end_vector_function(); }
  VectorScope(const VectorScope&) = delete;
  VectorScope& operator=(const VectorScope&) = delete;
};

}  // namespace ascsim

#define __VEC_SCOPE__ if (const ::ascsim::VectorScope ascsim_vector_scope{"__VEC_SCOPE__"}; true)

// A call of SIMT threads has one argument more than its function takes.
template <auto function, class... Args>
ASCSIM_INLINE std::enable_if_t<std::is_invocable_v<decltype(function), Args&...>> asc_vf_call(Args... arguments) {
  const ascsim::VectorScope scope("asc_vf_call");
  function(arguments...);
}

namespace AscendC {

template <auto function, class... Args>
ASCSIM_INLINE std::enable_if_t<std::is_invocable_v<decltype(function), Args&...>> VF_CALL(Args&&... arguments) {
  const ascsim::VectorScope scope("VF_CALL");
  function(arguments...);
}

namespace Reg {

template <MemType earlier, MemType later>
ASCSIM_API void LocalMemBar() {
  ASCSIM_RULE(can_order(earlier, later), "LocalMemBar has no barrier between these two kinds of access")
  ascsim::abi::local_memory_barrier(static_cast<uint8_t>(earlier), static_cast<uint8_t>(later));
}

template <SpecialPurposeReg>
ASCSIM_API void ClearSpr() {
  ascsim::abi::clear_squeeze_count();
}
template <SpecialPurposeReg>
ASCSIM_API int64_t GetSpr() {
  return ascsim::abi::get_squeeze_count();
}

}  // namespace Reg

using Reg::ClearSpr;
using Reg::GetSpr;

}  // namespace AscendC
