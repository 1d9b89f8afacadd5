// Reduces the arguments of element-wise calls to the plain values that the simulator takes.
#pragma once

#include "ascsim/abi/elementwise.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/repeat_params.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/type_sets.h"

namespace ascsim::operands {

// A mask length or an array of mask bits, so that one signature serves both forms.
class Mask {
 public:
  ASCSIM_INLINE Mask(uint64_t length) : length_(length) {}
  template <class Word, std::enable_if_t<sizeof(Word) == sizeof(uint64_t), int> = 0>
  ASCSIM_INLINE Mask(const Word* bits) : bits_(reinterpret_cast<const uint64_t*>(bits)) {}

  template <bool sets_mask, class T, class U = T>
  ASCSIM_INLINE abi::LaneSpec lanes(uint8_t repeats) const {
    if (bits_ == nullptr) return abi::LaneSpec::masked(sets_mask, length_, repeats);
    return abi::LaneSpec::masked(
        sets_mask, bits_, repeats,
        sizeof(AscendC::PrimT<T>) > sizeof(AscendC::PrimT<U>) ? sizeof(AscendC::PrimT<T>) : sizeof(AscendC::PrimT<U>));
  }

 private:
  uint64_t length_ = 0;
  const uint64_t* bits_ = nullptr;
};

template <class T>
ASCSIM_INLINE abi::VectorOperand vector(const AscendC::LocalTensor<T>& tensor, uint32_t block_stride = 1,
                                        uint32_t repeat_stride = 8) {
  require_real<T>();
  return {tensor.ref(), abi::kElementType<T>, block_stride, repeat_stride};
}

template <class T>
ASCSIM_INLINE abi::LaneSource source(const AscendC::LocalTensor<T>& tensor, uint32_t block_stride = 1,
                                     uint32_t repeat_stride = 8) {
  return {abi::LaneSource::Kind::Tensor, vector(tensor, block_stride, repeat_stride), 0};
}

template <class T>
inline constexpr bool kIsTensor = false;
template <class T>
inline constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;

// The vendor's signatures deduce one type from the tensor and from the scalar, unless the call names it.
template <class Named, class T, class Scalar>
inline constexpr bool kScalarFits = kIsTensor<Scalar> || std::is_same_v<Scalar, AscendC::PrimT<T>> ||
                                    !std::is_same_v<Named, AscendC::BinaryDefaultType>;

// A source that may be a tensor or a scalar. With `one_element`, a tensor stands for its first element.
template <class T, class Value>
ASCSIM_INLINE abi::LaneSource either(const Value& value, bool one_element, uint32_t block_stride = 1,
                                     uint32_t repeat_stride = 8) {
  if constexpr (kIsTensor<Value>) {
    abi::LaneSource tensor = source(value, block_stride, repeat_stride);
    if (one_element) tensor.kind = abi::LaneSource::Kind::FirstElement;
    return tensor;
  } else {
    return {abi::LaneSource::Kind::Scalar,
            {{}, abi::kElementType<T>},
            abi::bits_from(static_cast<AscendC::PrimT<T>>(value))};
  }
}

// The calls with one vector source and one scalar. Where both are tensors, `scalar_index` says which is the scalar.
template <class S, class T, class A, class B>
ASCSIM_INLINE void with_scalar(abi::Elementwise api, const abi::LaneSpec& lanes, const AscendC::LocalTensor<T>& dst,
                               const A& src0, const B& src1, int scalar_index,
                               const AscendC::UnaryRepeatParams& strides = {}, bool rounds = false) {
  static_assert(kIsTensor<A> || kIsTensor<B>, "one source must be a LocalTensor");
  constexpr bool kBoth = kIsTensor<A> && kIsTensor<B>;
  abi::elementwise(api, lanes, vector(dst, strides.dstBlkStride, strides.dstRepStride),
                   either<S>(src0, kBoth && scalar_index == 0, strides.srcBlkStride, strides.srcRepStride),
                   either<S>(src1, kBoth && scalar_index == 1, strides.srcBlkStride, strides.srcRepStride),
                   {false, rounds, {}, 0});
}

template <class T, class U, class V>
ASCSIM_INLINE void binary(abi::Elementwise api, const abi::LaneSpec& lanes, const AscendC::LocalTensor<T>& dst,
                          const AscendC::LocalTensor<U>& src0, const AscendC::LocalTensor<V>& src1,
                          const AscendC::BinaryRepeatParams& strides = {}, bool keeps_subnormals = false) {
  abi::elementwise(api, lanes, vector(dst, strides.dstBlkStride, strides.dstRepStride),
                   source(src0, strides.src0BlkStride, strides.src0RepStride),
                   source(src1, strides.src1BlkStride, strides.src1RepStride), {keeps_subnormals, false, {}, 0});
}

template <class T>
ASCSIM_INLINE void unary(abi::Elementwise api, const abi::LaneSpec& lanes, const AscendC::LocalTensor<T>& dst,
                         const AscendC::LocalTensor<T>& src, const AscendC::UnaryRepeatParams& strides,
                         bool keeps_subnormals) {
  abi::elementwise(api, lanes, vector(dst, strides.dstBlkStride, strides.dstRepStride),
                   source(src, strides.srcBlkStride, strides.srcRepStride), {}, {keeps_subnormals, false, {}, 0});
}

}  // namespace ascsim::operands

// `converts` holds where the chip's headers have a further form, which takes any scalar.
#define ASCSIM_SCALAR_RULE(name, converts, ...)                             \
  ASCSIM_RULE((converts) || (::ascsim::operands::kScalarFits<__VA_ARGS__>), \
              "the scalar of " name " must have the tensor's element type: cast it, or name the type in <>")
