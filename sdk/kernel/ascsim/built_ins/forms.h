// How a built-in or a call of the C API is declared: as a thin form of a call that the simulator has.
#pragma once

#include "ascsim/abi/built_ins.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/lanes.h"

// The source rewrite drops the declaration that follows unless later code has the word `name`. The long tables thus
// cost a kernel no time to compile, and leave their names free.
#if defined(ASCSIM_REWRITE)
#define ASCSIM_ON_DEMAND(name) __ascsim_on_demand__ name
#else
#define ASCSIM_ON_DEMAND(name)
#endif

// `parameters` may use the types T, U and V. Whatever the body calls is reported as `name`.
#define ASCSIM_FORM(name, parameters, ...)                  \
  ASCSIM_ON_DEMAND(name)                                    \
  template <class T = void, class U = void, class V = void> \
  ASCSIM_API auto name parameters {                         \
    const ::ascsim::forms::NamedCall named(#name);          \
    __VA_ARGS__;                                            \
  }

// It compiles with any arguments, and stops a run that reaches it.
#define ASCSIM_REFUSED_AS(Result, name)    \
  ASCSIM_ON_DEMAND(name)                   \
  template <class... Arguments>            \
  ASCSIM_API Result name(Arguments&&...) { \
    ascsim::abi::unsupported(#name);       \
  }
#define ASCSIM_REFUSED(name) ASCSIM_REFUSED_AS(int64_t, name)

#define ASCSIM_UNPARENTHESISED(...) __VA_ARGS__

// A call of the C API, and its twin that waits for all pipes afterwards.
#define ASCSIM_FORM_WITH_SYNC(name, parameters, ...) \
  ASCSIM_FORM(name, parameters, __VA_ARGS__)         \
  ASCSIM_FORM(name##_sync, parameters, { __VA_ARGS__; } ::ascsim::abi::pipe_barrier(::ascsim::abi::PipeName::All))

ASCSIM_ON_DEMAND(forms)
namespace ascsim::forms {
class NamedCall {
 public:
  ASCSIM_INLINE explicit NamedCall(const char* name) : is_outermost_(abi::begin_named_call(name)) {}
  ASCSIM_INLINE ~NamedCall() {
    if (is_outermost_) abi::end_named_call();
  }
  NamedCall(const NamedCall&) = delete;
  NamedCall& operator=(const NamedCall&) = delete;

 private:
  bool is_outermost_;
};

// A parameter that takes no part in deducing T.
template <class T>
struct Identity {
  using type = T;
};
template <class T>
using Same = typename Identity<T>::type;

ASCSIM_INLINE uintptr_t address_of(const volatile void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
ASCSIM_INLINE abi::LocalRef in_ub(const volatile void* pointer) { return abi::locate_in_ub(address_of(pointer)); }

ASCSIM_INLINE constexpr uint64_t bit_field(uint64_t word, int first, int width) {
  return word >> first & ((uint64_t{1} << width) - 1);
}

}  // namespace ascsim::forms
