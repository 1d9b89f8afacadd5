// A source may tell the cube unit's memories apart by the types of its pointers. `ascsim cc` then makes `__cbuf__` and
// its kin address spaces, which the built-ins and the C API take off again.
#pragma once

#include <type_traits>

namespace ascsim::cube {

template <class T>
struct WithoutMemory {
  using type = T;
};
#if defined(__clang__)
#define ASCSIM_WITHOUT_MEMORY(space)                               \
  template <class T>                                               \
  struct WithoutMemory<__attribute__((address_space(space))) T*> { \
    using type = T*;                                               \
  };
ASCSIM_WITHOUT_MEMORY(11)
ASCSIM_WITHOUT_MEMORY(12)
ASCSIM_WITHOUT_MEMORY(13)
ASCSIM_WITHOUT_MEMORY(14)
ASCSIM_WITHOUT_MEMORY(15)
ASCSIM_WITHOUT_MEMORY(16)
#undef ASCSIM_WITHOUT_MEMORY
#endif

template <class T>
using Untyped = typename WithoutMemory<T>::type;
template <class T>
using UntypedElement = std::remove_pointer_t<Untyped<T*>>;

}  // namespace ascsim::cube

// For a form whose pointers must have one type, or are void.
#define ASCSIM_TAKES_TYPED_POINTERS(name)                                                                     \
  ASCSIM_ON_DEMAND(name)                                                                                      \
  template <class... Arguments,                                                                               \
            std::enable_if_t<(!std::is_same_v<Arguments, ascsim::cube::Untyped<Arguments>> || ...), int> = 0> \
  ASCSIM_API void name(Arguments... arguments) {                                                              \
    ascsim::cube_forms::name((ascsim::cube::Untyped<Arguments>)arguments...);                                 \
  }
