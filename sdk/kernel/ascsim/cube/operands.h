// Tensors and pointers as the operands of cube instructions.
#pragma once

#include "ascsim/abi/cube.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/cube/typed_pointers.h"

namespace ascsim::cube {

using namespace abi::cube;
using abi::cube::Operand;  // over the SIMT headers' own

// A type that is no number is known by its size alone.
template <class T, class = void>
inline constexpr abi::ElementType kTypeOf = sizeof(T) == 8   ? abi::ElementType::Uint64
                                            : sizeof(T) == 4 ? abi::ElementType::Uint32
                                            : sizeof(T) == 2 ? abi::ElementType::Uint16
                                                             : abi::ElementType::Uint8;
template <class T>
inline constexpr abi::ElementType kTypeOf<T, std::void_t<decltype(abi::ElementTypeOf<T>::value)>> =
    abi::kElementType<T>;
template <>
inline constexpr abi::ElementType kTypeOf<void> = abi::ElementType::Uint8;

// Location lists the same memories as abi::Memory, after GM.
ASCSIM_INLINE constexpr Location location_of(AscendC::TPosition position) {
  return position == AscendC::TPosition::TSCM ? Location::SharedL1
                                              : static_cast<Location>(static_cast<int>(memory_of(position)) + 1);
}

template <class T>
ASCSIM_INLINE Operand operand(const AscendC::LocalTensor<T>& tensor) {
  return {location_of(static_cast<AscendC::TPosition>(tensor.address_.logicPos)), kTypeOf<AscendC::PrimT<T>>,
          tensor.ref()};
}
template <class T>
ASCSIM_INLINE Operand operand(const AscendC::GlobalTensor<T>& tensor) {
  return {Location::GM, kTypeOf<std::remove_cv_t<AscendC::PrimT<T>>>, tensor.copy_end()};
}
template <class T>
ASCSIM_INLINE Operand operand(Location location, const T* pointer) {
  return {location,
          kTypeOf<UntypedElement<T>>,
          {reinterpret_cast<uintptr_t>(pointer), location == Location::GM ? 0 : kThroughPointer}};
}

template <class Dst, class Src>
ASCSIM_INLINE Ends ends(const char* api, const Dst& dst, const Src& src) {
  return {api, operand(dst), operand(src)};
}

template <class T>
ASCSIM_INLINE bool holds(const AscendC::LocalTensor<T>& tensor) {
  return is_in_cube_unit(static_cast<AscendC::TPosition>(tensor.address_.logicPos));
}
template <class T>
ASCSIM_INLINE bool holds(const AscendC::GlobalTensor<T>& /*tensor*/) {
  return false;
}

}  // namespace ascsim::cube
