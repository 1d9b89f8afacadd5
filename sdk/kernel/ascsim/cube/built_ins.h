// The device compiler's own names for the cube instructions that libraries call directly.
#pragma once

#include "ascsim/built_ins/forms.h"
#include "ascsim/cube/operands.h"

ASCSIM_ON_DEMAND(cube_helpers)
namespace ascsim::cube_helpers {

using namespace cube;
using cube::Operand;

template <class T, class U>
ASCSIM_INLINE Ends path(Location to, const T* dst, Location from, const U* src) {
  return {"", operand(to, dst), operand(from, src)};
}

// The pointers of 4-bit elements may have any type.
ASCSIM_INLINE Ends of_nibbles(Ends ends) {
  ends.dst.type = ends.src.type = abi::ElementType::Int4;
  return ends;
}

// `address` is that of the matrix, divided by 16.
template <class T>
ASCSIM_INLINE void load_scales_at(Location to, uint64_t address, const T* src, const Window& window) {
  load_scales(path(to, reinterpret_cast<const T*>(address * 16), Location::L1, src), window);
}

}  // namespace ascsim::cube_helpers

// Its body lies in our namespace, where no name of the kernel's can get in its way.
#define ASCSIM_CUBE_FORM(name, parameters, ...)                            \
  namespace ascsim::cube_forms {                                           \
  ASCSIM_FORM(name, parameters, using namespace cube_helpers; __VA_ARGS__) \
  }                                                                        \
  ASCSIM_ON_DEMAND(name)                                                   \
  using ascsim::cube_forms::name;

#define ASCSIM_WINDOW_PARAMETERS \
  uint16_t m_first, uint16_t k_first, uint8_t m_count, uint8_t k_count, int16_t src_stride, uint16_t dst_stride
#define ASCSIM_WINDOW(transposes) \
  { m_first, k_first, m_count, k_count, src_stride, dst_stride, transposes }

#define ASCSIM_LOAD_BUILT_INS(name, to)                                                                  \
  ASCSIM_CUBE_FORM(name, (T * dst, const T* src, ASCSIM_WINDOW_PARAMETERS, bool transposes),             \
                   load_window(path(to, dst, Location::L1, src), ASCSIM_WINDOW(transposes)))             \
  ASCSIM_CUBE_FORM(name##_s4, (T * dst, const T* src, ASCSIM_WINDOW_PARAMETERS, bool transposes),        \
                   load_window(of_nibbles(path(to, dst, Location::L1, src)), ASCSIM_WINDOW(transposes))) \
  ASCSIM_CUBE_FORM(name##_mx, (uint64_t dst, const T* src, ASCSIM_WINDOW_PARAMETERS),                    \
                   load_scales_at(to, dst, src, ASCSIM_WINDOW(false)))                                   \
  ASCSIM_TAKES_TYPED_POINTERS(name)                                                                      \
  ASCSIM_TAKES_TYPED_POINTERS(name##_s4)
ASCSIM_LOAD_BUILT_INS(load_cbuf_to_ca, Location::L0A)
ASCSIM_LOAD_BUILT_INS(load_cbuf_to_cb, Location::L0B)
#undef ASCSIM_LOAD_BUILT_INS
