// The shapes of the 910b's vector built-ins, each reduced to the call of the simulator that it stands for. All of them
// take their lanes from the mask register.
#pragma once

#include <type_traits>

#include "ascsim/abi/copies.h"
#include "ascsim/abi/dequantise.h"
#include "ascsim/abi/elementwise.h"
#include "ascsim/abi/fused.h"
#include "ascsim/abi/gather.h"
#include "ascsim/abi/rearrange.h"
#include "ascsim/abi/reduce.h"
#include "ascsim/abi/select.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/built_ins/forms.h"

// What follows the operands, as parameters and as arguments.
#define ASCSIM_ONE_SOURCE \
  uint8_t repeats, uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat
#define ASCSIM_OF_ONE repeats, dst_block, src_block, dst_repeat, src_repeat
#define ASCSIM_TWO_SOURCES                                                                                           \
  uint8_t repeats, uint8_t dst_block, uint8_t src_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src_repeat, \
      uint8_t src1_repeat
#define ASCSIM_OF_TWO repeats, dst_block, src_block, src1_block, dst_repeat, src_repeat, src1_repeat
#define ASCSIM_REDUCED uint8_t repeats, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat
#define ASCSIM_OF_REDUCED repeats, dst_repeat, src_block, src_repeat

#define ASCSIM_VECTOR_FORM(name, parameters, ...) \
  ASCSIM_FORM(name, parameters, using namespace ascsim::vector_forms; __VA_ARGS__)

enum Order_t : uint8_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

ASCSIM_ON_DEMAND(vector_forms)
namespace ascsim::vector_forms {
using abi::Elementwise, abi::Fold, abi::Fused, abi::Relation;
using forms::in_ub;
using Group = abi::GroupReduction::Group;

// Lanes of 4 bits come behind a `void*`.
template <class T>
using Lane = std::conditional_t<std::is_void_v<T>, int4b_t, std::remove_cv_t<T>>;

struct Strides {
  uint32_t block;
  uint32_t repeat;
};

struct Walk {
  ASCSIM_INLINE Walk(ASCSIM_ONE_SOURCE)
      : lanes(abi::LaneSpec::masked(false, uint64_t{0}, repeats)),
        dst{dst_block, dst_repeat},
        src{src_block, src_repeat},
        src1{} {}
  ASCSIM_INLINE Walk(ASCSIM_TWO_SOURCES) : Walk(ASCSIM_OF_ONE) { src1 = {src1_block, src1_repeat}; }

  abi::LaneSpec lanes;
  Strides dst;
  Strides src;
  Strides src1;
};

template <class T>
ASCSIM_INLINE abi::VectorOperand vector(T* start, Strides strides) {
  return {in_ub(start), abi::kElementType<Lane<T>>, strides.block, strides.repeat};
}
template <class T>
ASCSIM_INLINE abi::LaneSource source(T* start, Strides strides) {
  return {abi::LaneSource::Kind::Tensor, vector(start, strides), 0};
}
template <class T>
ASCSIM_INLINE abi::LaneSource scalar(T value) {
  return {abi::LaneSource::Kind::Scalar, {{}, abi::kElementType<T>}, abi::bits_from(value)};
}

template <class T, class U>
ASCSIM_INLINE void each_lane(Elementwise api, T* dst, U* src, const abi::LaneSource& second, const Walk& walk,
                             bool rounds = false) {
  abi::elementwise(api, walk.lanes, vector(dst, walk.dst), source(src, walk.src), second, {false, rounds, {}, 0});
}

template <class T, class U>
ASCSIM_INLINE void fuse(Fused api, T* dst, U* src, U* src1, const Walk& walk) {
  abi::fused(api, walk.lanes, vector(dst, walk.dst), source(src, walk.src), source(src1, walk.src1));
}

template <class T, class U>
ASCSIM_INLINE void convert(AscendC::RoundMode mode, T* dst, U* src, const Walk& walk) {
  abi::cast(walk.lanes, vector(dst, walk.dst), vector(src, walk.src), static_cast<uint8_t>(mode));
}

// One register holds the factors or, divided by 32, the address of a table of them. The instruction decides which.
template <class T>
ASCSIM_INLINE void dequantise(T* dst, int16_t* src, const Walk& walk, bool from_table, bool to_second_half) {
  abi::SetupRegisters& setup = abi::setup_registers();
  if (setup.has_dequantisation && from_table) {
    abi::set_dequantisation_table(abi::locate_in_ub(setup.dequantisation * 32));
    setup.has_dequantisation = false;
  }
  abi::cast_dequant(walk.lanes, vector(dst, walk.dst), vector(src, walk.src), from_table, to_second_half);
}

template <class T>
ASCSIM_INLINE abi::VectorOrScalar compared(T* start, Strides strides) {
  return {abi::VectorOrScalar::Kind::Vector, vector(start, strides)};
}

template <class T>
ASCSIM_INLINE void compare(Relation relation, const abi::LocalRef* dst, T* src, const abi::VectorOrScalar& other,
                           const Walk& walk) {
  abi::compare("", {relation, dst, compared(src, walk.src), other, walk.lanes});
}

// Mode 1 chooses between `src` and the scalar in the compare mask register, by the bits at `src1`.
template <class T, class U>
ASCSIM_INLINE void choose(T* dst, T* src, U* src1, const Walk& walk, uint8_t mode) {
  const abi::VectorOperand to = vector(dst, walk.dst);
  const abi::LocalRef second = in_ub(src1);
  const bool by_bits = mode == 1;
  abi::select({static_cast<abi::SelectMode>(mode),
               to,
               by_bits ? &second : nullptr,
               compared(src, walk.src),
               {by_bits ? abi::VectorOrScalar::Kind::MaskRegister : abi::VectorOrScalar::Kind::Vector,
                {second, to.type, walk.src1.block, walk.src1.repeat}},
               walk.lanes});
}

template <class T>
ASCSIM_INLINE void reduce(Group group, Fold fold, T* dst, T* src, ASCSIM_REDUCED, Order_t order = ONLY_VALUE) {
  abi::reduce_groups("",
                     {group, fold, in_ub(dst), abi::kElementType<T>, dst_repeat, vector(src, {src_block, src_repeat}),
                      abi::LaneSpec::masked(false, uint64_t{0}, repeats), static_cast<abi::ExtremeOutput>(order)});
}

// Some calls of the API reset the mask, which the bare instruction leaves as it is.
class KeptMask {
 public:
  ASCSIM_INLINE KeptMask() : mask(abi::read_mask_register()) {}
  ASCSIM_INLINE void restore() const {
    abi::set_mask_mode(mask.counts);
    abi::set_vector_mask(mask.high, mask.low);
  }

  abi::MaskRegister mask;
};

// The instruction takes the 32 bits of a UB address, which here may be the low half of a host address.
ASCSIM_INLINE abi::LocalRef at_short_address(uint32_t address) {
  const uint32_t offset = address - static_cast<uint32_t>(abi::running_core.ub);
  return abi::locate_in_ub(offset < abi::running_core.ub_bytes ? offset : address);
}

}  // namespace ascsim::vector_forms
