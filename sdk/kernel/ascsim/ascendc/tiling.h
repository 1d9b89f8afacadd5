// How a kernel reads its tiling data and key. Each macro yields to a definition that the user made first.
#pragma once

#include <type_traits>

#include "ascsim/abi/core.h"

// The type that GET_TILING_DATA declares. The source rewrite puts a registered struct in its place, and a case's tiling
// fields define it. The name is what the compiler shows when there is neither.
struct tiling_struct_from_REGISTER_TILING_DEFAULT_or_case;

namespace ascsim::tiling {

// std::is_pointer does not hold for a pointer that is `__restrict`.
template <class Source>
ASCSIM_INLINE const void* start_of(const Source& source) {
  if constexpr (std::is_convertible_v<Source, const void*>) {
    return source;
  } else {
    return &source;
  }
}

ASCSIM_API void load(void* to, const void* from, size_t offset, uint32_t bytes) {
  abi::load_global("GET_TILING_DATA", reinterpret_cast<uintptr_t>(from) + offset, to, bytes, false);
}

}  // namespace ascsim::tiling

#if defined(ASCSIM_REWRITE)
#ifndef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(...) __ascsim_tiling_default__(__VA_ARGS__)
#endif
#ifndef REGISTER_TILING_FOR_TILINGKEY
#define REGISTER_TILING_FOR_TILINGKEY(...) __ascsim_tiling_for_key__(__VA_ARGS__)
#endif
#endif
// Tells the vendor's build that the kernel has a deterministic mode.
#define ENABLE_DETERMINISTIC()

#ifndef REGISTER_NONE_TILING
#define REGISTER_NONE_TILING static_assert(true)
#endif

#define ASCSIM_TILING_COPY(Data, name, argument, offset) \
  Data name;                                             \
  ::ascsim::tiling::load((void*)&name, (const void*)(argument), offset, sizeof(name))

#ifndef GET_TILING_DATA
#define GET_TILING_DATA(name, argument) \
  ASCSIM_TILING_COPY(decltype(tiling_struct_from_REGISTER_TILING_DEFAULT_or_case()), name, argument, 0)
#endif
#ifndef GET_TILING_DATA_WITH_STRUCT
#define GET_TILING_DATA_WITH_STRUCT(Data, name, argument) ASCSIM_TILING_COPY(Data, name, argument, 0)
#endif
#ifndef GET_TILING_DATA_MEMBER
#define GET_TILING_DATA_MEMBER(Data, member, name, argument) \
  ASCSIM_TILING_COPY(decltype(Data::member), name, argument, __builtin_offsetof(Data, member))
#endif
#ifndef GET_TILING_DATA_PTR_WITH_STRUCT
#define GET_TILING_DATA_PTR_WITH_STRUCT(Data, name, argument) Data* name = (Data*)(uintptr_t)(argument)
#endif
// The source is a member of the tiling data or a pointer to one.
#ifndef COPY_TILING_WITH_STRUCT
#define COPY_TILING_WITH_STRUCT(Data, source, name)                              \
  ASCSIM_TILING_COPY(Data, name##_copy_, ::ascsim::tiling::start_of(source), 0); \
  Data* name = &name##_copy_
#endif
#ifndef COPY_TILING_WITH_ARRAY
#define COPY_TILING_WITH_ARRAY(Element, count, source, name) \
  using name##_array_ = Element[count];                      \
  COPY_TILING_WITH_STRUCT(name##_array_, source, name)
#endif

// `ascsim cc` makes this a constant for a source that needs one.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::ascsim::abi::running_core.tiling_key + 0)
#endif
#if !defined(TILING_KEY_IS) && defined(ASCSIM_REWRITE)
// The marker is for the source rewrite, and counts as 0 in `#if`.
#define TILING_KEY_IS(key) (__ascsim_key_test__ + TILING_KEY_VAR == (key))
#elif !defined(TILING_KEY_IS)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#ifndef TILING_KEY_LIST
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#endif
