// printf and the tensor dumps.
#pragma once

#include <type_traits>

#include "ascsim/abi/debug_print.h"
#include "ascsim/ascendc/tensor.h"

// The device has it without <cstdio>.
extern "C" int printf(const char* format, ...);

namespace ascsim {

template <class T>
ASCSIM_INLINE abi::PrintArgument print_argument(T value) {
  using Kind = abi::PrintArgument::Kind;
  if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {Kind::Pointer, sizeof(uintptr_t), reinterpret_cast<uintptr_t>(value)};
  } else if constexpr (std::is_enum_v<T>) {
    return print_argument(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_integral_v<T>) {
    return {std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned, sizeof(+value), static_cast<uint64_t>(+value)};
  } else {
    return {Kind::Real, sizeof(double), abi::bits_from(static_cast<double>(value))};
  }
}

template <class T>
ASCSIM_INLINE abi::TensorDump dump_of(const AscendC::LocalTensor<T>& tensor, uint32_t label, uint32_t count) {
  return {tensor.ref(), false, abi::kElementType<T>, label, count};
}
template <class T>
ASCSIM_INLINE abi::TensorDump dump_of(const AscendC::GlobalTensor<T>& tensor, uint32_t label, uint32_t count) {
  return {{tensor.address(), 0}, true, abi::kElementType<T>, label, count};
}

}  // namespace ascsim

namespace AscendC {

template <class... Args>
ASCSIM_API void printf(const char* format, Args... args) {
  const ascsim::abi::PrintArgument arguments[] = {ascsim::print_argument(args)..., {}};
  ascsim::abi::print_formatted(format, arguments, sizeof...(args));
}

template <class... Args>
ASCSIM_API void PRINTF(const char* format, Args... args) {
  AscendC::printf(format, args...);
}

template <class T, template <class> class Tensor>
ASCSIM_API void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {}) {
  ascsim::abi::TensorDump dump = ascsim::dump_of(tensor, label, count);
  dump.shape = shape.shape;
  dump.rank = shape.shapeDim;
  ascsim::abi::dump_tensor(dump);
}

template <class T, template <class> class Tensor>
ASCSIM_API void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t first, uint32_t count) {
  ascsim::abi::dump_tensor(ascsim::dump_of(tensor[first], label, count));
}

}  // namespace AscendC

#define ASCSIM_DUMP_POINTED(name)                                                 \
  template <class T>                                                              \
  ASCSIM_API void name(const T* start, uint32_t label, uint32_t count) {          \
    ascsim::abi::dump_pointed(start, ascsim::abi::kElementType<T>, label, count); \
  }
#define ASCSIM_DUMP_REGISTER(name)                                                         \
  template <class T, class Holder, class = std::enable_if_t<Holder::REG_NUM == 1>>         \
  ASCSIM_API void name(Holder& source, uint32_t label, uint32_t count) {                   \
    ascsim::abi::dump_register(source.reg[0], ascsim::abi::kElementType<T>, label, count); \
  }
ASCSIM_DUMP_POINTED(asc_dump)
ASCSIM_DUMP_POINTED(asc_dump_gm)
ASCSIM_DUMP_POINTED(asc_dump_ubuf)
ASCSIM_DUMP_POINTED(asc_dump_l1buf)
ASCSIM_DUMP_POINTED(asc_dump_cbuf)
ASCSIM_DUMP_REGISTER(asc_dump)
ASCSIM_DUMP_REGISTER(asc_dump_reg)
#undef ASCSIM_DUMP_REGISTER
#undef ASCSIM_DUMP_POINTED
