// TensorTrait: a tensor's element type together with its position and layout.
#pragma once

#include "ascsim/ascendc/layout.h"
#include "ascsim/ascendc/tensor.h"

namespace AscendC {

template <class T, TPosition position = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = position;

  constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {
    static_assert(is_layout_v<LayoutType>, "the last argument of a TensorTrait is a Layout");
  }

  constexpr LayoutType& GetLayout() { return layout_; }
  constexpr const LayoutType& GetLayout() const { return layout_; }
  constexpr void SetLayout(const LayoutType& layout) { layout_ = layout; }
  constexpr const auto& GetShape() const { return layout_.GetShape(); }
  constexpr const auto& GetStride() const { return layout_.GetStride(); }

 private:
  LayoutType layout_;
};

template <class T, TPosition position, class LayoutType>
constexpr TensorTrait<T, position, LayoutType> MakeTensorTrait(const LayoutType& layout) {
  return layout;
}

template <class T>
struct is_tensorTrait : std::false_type {};
template <class T, TPosition position, class LayoutType>
struct is_tensorTrait<TensorTrait<T, position, LayoutType>> : std::true_type {};
template <class T>
inline constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

}  // namespace AscendC

namespace ascsim {

template <class T, AscendC::TPosition position, class Layout>
struct Primitive<AscendC::TensorTrait<T, position, Layout>> : Primitive<T> {};

template <class T, AscendC::TPosition position, class Layout>
struct abi::ElementTypeOf<AscendC::TensorTrait<T, position, Layout>> : ElementTypeOf<T> {};

template <class T, AscendC::TPosition position, class Layout>
class TraitHolder<AscendC::TensorTrait<T, position, Layout>> {
  using Trait = AscendC::TensorTrait<T, position, Layout>;

 public:
  Trait& GetTensorTrait() { return trait_; }
  const Trait& GetTensorTrait() const { return trait_; }
  void SetTensorTrait(const Trait& trait) { trait_ = trait; }
  const Layout& GetLayout() const { return trait_.GetLayout(); }
  const auto& GetShape() const { return trait_.GetShape(); }
  const auto& GetStride() const { return trait_.GetStride(); }

 private:
  Trait trait_;
};

}  // namespace ascsim
