// The device's own small standard library, `Std`, and the older traits beside it.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "ascsim/abi/types.h"

namespace AscendC::Std {

// NOLINTBEGIN(misc-unused-using-decls): kernels use them.
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t, std::conditional, std::conditional_t,
    std::decay, std::decay_t, std::enable_if, std::enable_if_t, std::remove_const, std::remove_const_t, std::remove_cv,
    std::remove_cv_t, std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t,
    std::remove_volatile, std::remove_volatile_t;
using std::bool_constant, std::true_type, std::false_type, std::integer_sequence, std::index_sequence,
    std::make_integer_sequence, std::make_index_sequence, std::forward, std::move, std::declval;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v,
    std::is_convertible, std::is_convertible_v, std::is_pointer, std::is_pointer_v, std::is_reference,
    std::is_reference_v, std::is_same, std::is_same_v, std::is_void, std::is_void_v;
using std::is_class, std::is_class_v, std::is_function, std::is_function_v, std::is_union, std::is_union_v,
    std::remove_extent, std::remove_extent_t;
// NOLINTEND(misc-unused-using-decls)

template <class T, T... values>
using IntegerSequence = integer_sequence<T, values...>;
template <class T, T count>
using MakeIntegerSequence = make_integer_sequence<T, count>;

// A type of this namespace, so that the operators below are found for it.
template <class T, T held>
struct integral_constant : std::integral_constant<T, held> {
  using type = integral_constant;
};
template <size_t value>
using Int = integral_constant<size_t, value>;

#define ASCSIM_INT_OPERATOR(op)                         \
  template <size_t a, size_t b>                         \
  constexpr Int<(a op b)> operator op(Int<a>, Int<b>) { \
    return {};                                          \
  }
ASCSIM_INT_OPERATOR(+)
ASCSIM_INT_OPERATOR(-)
ASCSIM_INT_OPERATOR(*)
ASCSIM_INT_OPERATOR(/)
ASCSIM_INT_OPERATOR(%)
#undef ASCSIM_INT_OPERATOR

template <class T>
struct is_integral : std::is_integral<T> {};
template <class T, T held>
struct is_integral<integral_constant<T, held>> : true_type {};
template <class T>
inline constexpr bool is_integral_v = is_integral<T>::value;

template <class T, class U>
using IsSame = bool_constant<is_same_v<T, U>>;

template <class T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <class T>
struct remove_cvref {
  using type = remove_cvref_t<T>;
};

template <class T, class... Others>
struct is_one_of : bool_constant<(is_same_v<T, Others> || ...)> {};
template <class T, class... Others>
inline constexpr bool is_one_of_v = is_one_of<T, Others...>::value;

template <class T, T wanted, T... others>
struct is_one_of_value : bool_constant<((wanted == others) || ...)> {};
template <class T, T wanted, T... others>
inline constexpr bool is_one_of_value_v = is_one_of_value<T, wanted, others...>::value;

// The 16-bit floats are classes on the host and built in on the device.
template <class T, class = void>
struct is_floating_point : std::is_floating_point<T> {};
template <class T>
struct is_floating_point<T, std::void_t<decltype(ascsim::abi::ElementTypeOf<remove_cv_t<T>>::value)>>
    : bool_constant<std::is_floating_point_v<T> || (std::is_class_v<T> && sizeof(T) == 2)> {};
template <class T>
inline constexpr bool is_floating_point_v = is_floating_point<T>::value;

template <auto wanted, class T>
struct is_constant : false_type {};
template <auto wanted, class T, T held>
struct is_constant<wanted, integral_constant<T, held>> : bool_constant<held == wanted> {};
template <auto wanted, class T>
struct is_constant<wanted, const T> : is_constant<wanted, T> {};
template <auto wanted, class T>
struct is_constant<wanted, T&> : is_constant<wanted, T> {};
template <auto wanted, class T>
struct is_constant<wanted, T&&> : is_constant<wanted, T> {};

template <class T, class U>
constexpr auto min(const T a, const U b) {
  return a < b ? a : b;
}
template <class T, class U>
constexpr auto max(const T a, const U b) {
  return a > b ? a : b;
}

template <class T, class U>
constexpr auto divide(const T& value, const U& divisor) {
  return value / divisor;
}
template <class T, class U>
constexpr auto ceil_division(const T& value, const U& divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T, class U>
constexpr auto ceil_align(const T& value, const U& unit) {
  return ceil_division(value, unit) * unit;
}

}  // namespace AscendC::Std

namespace ascsim {

template <size_t index, class T>
struct TupleCell {
  T value{};
};

template <class Indices, class... Ts>
struct TupleCells;
template <size_t... indices, class... Ts>
struct TupleCells<std::index_sequence<indices...>, Ts...> : TupleCell<indices, Ts>... {
  constexpr TupleCells() = default;
  template <bool has_cells = (sizeof...(Ts) > 0), class = std::enable_if_t<has_cells>>
  constexpr TupleCells(const Ts&... values) : TupleCell<indices, Ts>{values}... {}
};

}  // namespace ascsim

namespace AscendC::Std {

// Takes any value, and keeps none.
struct ignore_t {
  template <class... Ts>
  constexpr ignore_t(const Ts&... /*values*/) {}
};
inline constexpr ignore_t ignore;

template <class... Ts>
struct tuple : ascsim::TupleCells<std::index_sequence_for<Ts...>, Ts...> {
  using ascsim::TupleCells<std::index_sequence_for<Ts...>, Ts...>::TupleCells;
};

template <class T>
struct is_tuple : false_type {};
template <class... Ts>
struct is_tuple<tuple<Ts...>> : true_type {};
template <class T>
inline constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <class Tuple>
struct tuple_size;
template <class Tuple>
struct tuple_size<const Tuple> : tuple_size<Tuple> {};
template <class... Ts>
struct tuple_size<tuple<Ts...>> : integral_constant<size_t, sizeof...(Ts)> {};
template <class Tuple>
inline constexpr size_t tuple_size_v = tuple_size<Tuple>::value;

// A tuple that only lists types, such as void, is never instantiated.
template <size_t index, class Tuple>
struct tuple_element;
template <size_t index, class Tuple>
struct tuple_element<index, const Tuple> : tuple_element<index, Tuple> {};
template <size_t index, class First, class... Rest>
struct tuple_element<index, tuple<First, Rest...>> : tuple_element<index - 1, tuple<Rest...>> {};
template <class First, class... Rest>
struct tuple_element<0, tuple<First, Rest...>> {
  using type = First;
};
template <size_t index, class Tuple>
using tuple_element_t = typename tuple_element<index, Tuple>::type;

template <size_t index, class... Ts>
constexpr auto& get(tuple<Ts...>& values) {
  return static_cast<ascsim::TupleCell<index, tuple_element_t<index, tuple<Ts...>>>&>(values).value;
}
template <size_t index, class... Ts>
constexpr auto& get(const tuple<Ts...>& values) {
  return static_cast<const ascsim::TupleCell<index, tuple_element_t<index, tuple<Ts...>>>&>(values).value;
}

template <class... Ts>
constexpr tuple<Ts&...> tie(Ts&... values) {
  return {values...};
}

template <class... Ts>
constexpr tuple<decay_t<Ts>...> make_tuple(Ts&&... values) {
  return {values...};
}

}  // namespace AscendC::Std

namespace AscendC {

using TrueType = std::true_type;
using FalseType = std::false_type;

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};

template <bool condition, class IfTrue, class IfFalse>
struct Conditional : std::conditional<condition, IfTrue, IfFalse> {};

// Groups types, for SupportType to match several at once.
template <class...>
struct Tuple {};

template <class T, class... Allowed>
constexpr bool SupportType() {
  return (std::is_same_v<T, Allowed> || ...);
}

template <class T, int... allowed>
constexpr bool SupportBytes() {
  return ((sizeof(T) == allowed) || ...);
}

}  // namespace AscendC
