// Layout: a shape and its strides, as tuples that may nest.
#pragma once

#include "ascsim/ascendc/type_traits.h"

namespace AscendC {

template <class... Sizes>
using Shape = Std::tuple<Sizes...>;
template <class... Steps>
using Stride = Std::tuple<Steps...>;
template <class... Indices>
using Coord = Std::tuple<Indices...>;

template <class... Sizes>
constexpr Shape<Sizes...> MakeShape(const Sizes&... sizes) {
  return {sizes...};
}
template <class... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
  return {steps...};
}
template <class... Indices>
constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
  return {indices...};
}

}  // namespace AscendC

namespace ascsim::layout {

inline constexpr int kNoTuple = -1;

template <class T>
constexpr int rank_of() {
  if constexpr (AscendC::Std::is_tuple_v<T>) return AscendC::Std::tuple_size_v<T>;
  return kNoTuple;
}

template <class Shape>
constexpr int64_t size_of(const Shape& shape);
template <class Coord, class Shape, class Stride>
constexpr int64_t offset_of(const Coord& coord, const Shape& shape, const Stride& stride);

template <class Shape, size_t... axis>
constexpr int64_t size_of_axes(const Shape& shape, std::index_sequence<axis...> /*axes*/) {
  return (int64_t{1} * ... * size_of(AscendC::Std::get<axis>(shape)));
}

// A single index into several axes runs through the first of them fastest.
template <class Coord, class Shape, class Stride, size_t... axis>
constexpr int64_t offset_in_axes(Coord coord, const Shape& shape, const Stride& stride,
                                 std::index_sequence<axis...> /*axes*/) {
  using AscendC::Std::get;
  if constexpr (AscendC::Std::is_tuple_v<Coord>) {
    return (int64_t{0} + ... + offset_of(get<axis>(coord), get<axis>(shape), get<axis>(stride)));
  } else {
    int64_t rest = coord;
    int64_t offset = 0;
    ((offset += offset_of(axis + 1 == sizeof...(axis) ? rest : rest % size_of(get<axis>(shape)), get<axis>(shape),
                          get<axis>(stride)),
      rest /= size_of(get<axis>(shape))),
     ...);
    return offset;
  }
}

template <class Shape>
constexpr int64_t size_of(const Shape& shape) {
  if constexpr (AscendC::Std::is_tuple_v<Shape>) {
    return size_of_axes(shape, std::make_index_sequence<AscendC::Std::tuple_size_v<Shape>>());
  } else {
    return shape;
  }
}

template <class Coord, class Shape, class Stride>
constexpr int64_t offset_of(const Coord& coord, const Shape& shape, const Stride& stride) {
  static_assert(rank_of<Shape>() == rank_of<Stride>(), "a shape and its stride have the same rank");
  static_assert(rank_of<Coord>() == kNoTuple || rank_of<Coord>() == rank_of<Shape>(),
                "a coordinate is one index, or has the rank of its shape");
  if constexpr (AscendC::Std::is_tuple_v<Shape>) {
    return offset_in_axes(coord, shape, stride, std::make_index_sequence<AscendC::Std::tuple_size_v<Shape>>());
  } else {
    return static_cast<int64_t>(coord) * stride;
  }
}

}  // namespace ascsim::layout

namespace AscendC {

template <class ShapeType, class StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {
    static_assert(Std::is_tuple_v<ShapeType> && Std::is_tuple_v<StrideType>, "the shape and the stride are tuples");
  }

  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr const StrideType& GetStride() const { return stride_; }
  constexpr int64_t GetSize() const { return ascsim::layout::size_of(shape_); }
  template <class CoordType>
  constexpr int64_t operator()(const CoordType& coord) const {
    return ascsim::layout::offset_of(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <class CoordType, class ShapeType, class StrideType>
constexpr int64_t Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return ascsim::layout::offset_of(coord, shape, stride);
}
template <class CoordType, class ShapeType, class StrideType>
constexpr int64_t Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <class T>
struct is_layout : std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : std::true_type {};
template <class T>
inline constexpr bool is_layout_v = is_layout<T>::value;

}  // namespace AscendC
