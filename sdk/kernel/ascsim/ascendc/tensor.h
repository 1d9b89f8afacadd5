// LocalTensor and GlobalTensor, and scalar access through them.
#pragma once

#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/abi/user_tags.h"
#include "ascsim/abi/views.h"
#include "ascsim/ascendc/qualifiers.h"
#include "ascsim/ascendc/shape_info.h"
#include "ascsim/type_sets.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

ASCSIM_INLINE constexpr Hardware GetPhyType(TPosition position) {
  switch (position) {
    case TPosition::GM:
    case TPosition::CO2: return Hardware::GM;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::SHM:
    case TPosition::TSCM: return Hardware::L1;
    case TPosition::A2: return Hardware::L0A;
    case TPosition::B2: return Hardware::L0B;
    case TPosition::CO1: return Hardware::L0C;
    case TPosition::C2: return Hardware::BIAS;
    case TPosition::C2PIPE2GM: return Hardware::FIXBUF;
    default: return Hardware::UB;
  }
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

}  // namespace AscendC

namespace ascsim {

// What a tensor's type argument says, and what a tensor keeps of it. tensor_trait.h has the other case of each.
template <class T>
struct Primitive {
  using type = T;
};
template <class T>
class TraitHolder {};

}  // namespace ascsim

namespace AscendC {

template <class T>
using PrimT = typename ascsim::Primitive<T>::type;
using TTagType = int32_t;

}  // namespace AscendC

namespace ascsim {

template <class T, class = void>
inline constexpr int64_t kElementBits = sizeof(AscendC::PrimT<T>) * 8;
// Tensors of 4-bit types count in elements of half a byte.
template <class T>
inline constexpr int64_t kElementBits<T, std::void_t<decltype(abi::ElementTypeOf<T>::value)>> =
    abi::bits_of(abi::kElementType<T>);

template <class T>
ASCSIM_INLINE constexpr int64_t bytes_in(int64_t elements) {
  return kElementBits<T> < 8 ? elements / 2 : elements * static_cast<int64_t>(sizeof(AscendC::PrimT<T>));
}

constexpr bool is_in_ub(AscendC::TPosition position) {
  using AscendC::TPosition;
  return position == TPosition::VECIN || position == TPosition::VECOUT || position == TPosition::VECCALC;
}

// Memory lists the same memories as Hardware, without GM.
ASCSIM_INLINE constexpr abi::Memory memory_of(AscendC::Hardware hardware) {
  return hardware <= AscendC::Hardware::UB ? abi::Memory::UB : static_cast<abi::Memory>(static_cast<int>(hardware) - 1);
}
ASCSIM_INLINE constexpr abi::Memory memory_of(AscendC::TPosition position) {
  return memory_of(AscendC::GetPhyType(position));
}

ASCSIM_INLINE constexpr bool is_in_cube_unit(AscendC::TPosition position) {
  return memory_of(position) != abi::Memory::UB;
}

ASCSIM_INLINE uintptr_t address_in(abi::Memory memory, uint64_t offset) {
  return (memory == abi::Memory::UB ? abi::running_core.ub : abi::start_of(memory)) + offset;
}

ASCSIM_INLINE abi::Memory memory_holding(uintptr_t address) { return abi::memory_at(abi::without_view(address)); }

// To a kernel, a number: the offset in a memory. It also keeps the buffer that the tensor came from.
struct UbOffset {
  // GetPhyAddr() gives a whole address here, which is taken too.
  ASCSIM_API UbOffset& operator=(uint64_t offset) {
    const bool is_whole = offset >= abi::running_core.ub || memory_holding(offset) != abi::Memory::UB;
    start = {is_whole ? offset : address_in(memory_holding(start.address), offset), 0};
    return *this;
  }
  ASCSIM_API UbOffset& operator+=(int64_t bytes) {
    start.address += bytes;
    return *this;
  }
  ASCSIM_API operator uint32_t() const {
    return start.address == 0 ? 0 : start.address - address_in(memory_holding(start.address), 0);
  }

  // Kernels may name the memory after they have given the offset.
  ASCSIM_INLINE abi::LocalRef at_position(AscendC::TPosition position) const {
    if (!is_in_cube_unit(position) || start.buffer != 0 || memory_holding(start.address) != abi::Memory::UB)
      return start;
    return {address_in(memory_of(position), abi::without_view(start.address) - abi::running_core.ub), 0};
  }

  abi::LocalRef start{0, abi::kUndeclaredBuffer};
};

// Both take the byte that holds the element.
template <class T>
ASCSIM_API T nibble_of(uint8_t byte, uint64_t index) {
  byte = (index % 2 == 0 ? byte : byte >> 4) & 0xF;
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &byte, 1);
  return value;
}

ASCSIM_API uint8_t with_nibble(uint8_t byte, uint64_t index, uint64_t bits) {
  return index % 2 == 0 ? (byte & 0xF0) | (bits & 0xF) : (byte & 0x0F) | (bits & 0xF) << 4;
}

}  // namespace ascsim

namespace AscendC {

// Kernels only pass it on. Here the address tells the buffer.
struct TBufHandle {};

// All that a LocalTensor holds. Kernels set the first three to wrap a raw address.
struct TBuffAddr {
  ascsim::UbOffset bufferAddr;
  uint32_t dataLen = 0;
  uint8_t logicPos = static_cast<uint8_t>(TPosition::VECCALC);
  ascsim::abi::ShapeId shape = 0;
  TBufHandle bufferHandle{};
};

template <class T>
class LocalTensor : public ascsim::TraitHolder<T> {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() = default;
  ASCSIM_INLINE LocalTensor(ascsim::abi::LocalRef start, uint32_t bytes, TPosition position,
                            ascsim::abi::ShapeId shape = 0)
      : address_{{start}, bytes, static_cast<uint8_t>(position), shape} {}
  ASCSIM_API LocalTensor(TPosition position, uint32_t address, uint32_t count)
      : LocalTensor({ascsim::address_in(ascsim::memory_of(position), address), 0},
                    static_cast<uint32_t>(ascsim::bytes_in<T>(count)), position) {
    state_length("LocalTensor");
  }

  // Only for a TensorTrait, which has the position.
  template <class Layout, class Trait = T, class = decltype(Trait::tPos)>
  ASCSIM_API LocalTensor(uint32_t address, const Layout& layout) : LocalTensor(Trait::tPos, address, layout.GetSize()) {
    if constexpr (std::is_constructible_v<Trait, Layout>) this->SetTensorTrait(layout);
  }
  template <class Trait = T, class = decltype(Trait::tPos)>
  ASCSIM_API LocalTensor(uint32_t address) : LocalTensor(address, Trait().GetLayout()) {
    ASCSIM_RULE(Trait::tPos != TPosition::GM && Trait::tPos != TPosition::MAX,
                "a LocalTensor lies in a memory of the core");
    ASCSIM_RULE(Trait().GetLayout().GetSize() * sizeof(PrimType) % 32 == 0,
                "a tensor of a static layout fills whole blocks of 32 bytes");
  }

  // Computes a formula of tensor_operators.h.
  template <class Formula, class = typename Formula::IsFormula>
  ASCSIM_API void operator=(
      const Formula& formula) const {  // NOLINT(misc-unconventional-assign-operator): the vendor's
    formula.compute(*this);
  }

  TBufHandle GetBufferHandle() const { return {}; }
  ASCSIM_INLINE ascsim::abi::LocalRef ref() const { return address_.bufferAddr.at_position(position()); }

#if defined(ASCENDC_CPU_DEBUG)
  PrimType* GetPhyAddr(uint32_t offset = 0) const { return reinterpret_cast<PrimType*>(pointer_to(offset)); }
  // `ascsim cc` puts this in its place in code that only the device's build would compile.
  uint64_t ascsim_numeric_address(uint32_t offset = 0) const { return at(offset).address; }
#else
  // `ascsim cc` sets `becomes_pointer` where nothing else is done with the result.
  uint64_t GetPhyAddr(uint32_t offset = 0, bool becomes_pointer = false) const {
    return becomes_pointer ? pointer_to(offset) : ascsim_plain_address(at(offset).address);
  }
#endif

  ASCSIM_API PrimType GetValue(uint32_t index) const {
    PrimType value;
    ascsim::abi::load_local("GetValue", at(index), &value, sizeof value);
    if constexpr (ascsim::kElementBits<T> < 8) return ascsim::nibble_of<PrimType>(ascsim::abi::bits_from(value), index);
    return value;
  }

  template <class S>
  ASCSIM_API void SetValue(uint32_t index, S value) const {
    const PrimType element = static_cast<PrimType>(value);
    if constexpr (ascsim::kElementBits<T> < 8) {
      // The other half of the byte is kept, not used, so it is read unseen.
      const uint8_t byte = ascsim::with_nibble(*reinterpret_cast<const uint8_t*>(pointer_to(index)), index,
                                               ascsim::abi::bits_from(element));
      ascsim::abi::store_local("SetValue", at(index), &byte, 1);
    } else {
      ascsim::abi::store_local("SetValue", at(index), &element, sizeof element);
    }
  }

  ASCSIM_API PrimType& operator()(uint32_t index) const {
    ascsim::abi::lend_reference(at(index));
    return *reinterpret_cast<PrimType*>(pointer_to(index));
  }

  ASCSIM_API LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    rest.address_.bufferAddr.start = at(offset);
    rest.address_.dataLen -= static_cast<uint32_t>(ascsim::bytes_in<T>(offset));
    return rest;
  }

  template <class U>
  ASCSIM_API LocalTensor<U> ReinterpretCast() const {
    return {address_.bufferAddr.start, address_.dataLen, position(), address_.shape};
  }

  int32_t GetPosition() const { return static_cast<int32_t>(position()); }
  uint32_t GetSize() const { return static_cast<uint32_t>(int64_t{address_.dataLen} * 8 / ascsim::kElementBits<T>); }
  uint32_t GetLength() const { return address_.dataLen; }
  ASCSIM_API void SetSize(uint32_t count) {
    address_.dataLen = ascsim::bytes_in<T>(count);
    state_length("SetSize");
  }
  template <class U>
  ASCSIM_API void SetAddrWithOffset(const LocalTensor<U>& base, uint32_t offset) {
    *this = base.template ReinterpretCast<T>();
    address_.bufferAddr.start = base[offset].ref();
  }
  ASCSIM_API void SetUserTag(TTagType tag) const { ascsim::abi::set_user_tag(address_.bufferAddr.start, tag); }
  ASCSIM_API TTagType GetUserTag() const { return ascsim::abi::get_user_tag(address_.bufferAddr.start); }
  // No bound: it is a hint to the device's compiler, and the vendor's own templates give it a count of elements.
  void SetBufferLen(uint32_t bytes) { address_.dataLen = bytes; }
  ASCSIM_API void SetShapeInfo(const ShapeInfo& info) {
    ASCSIM_RULE((std::is_same_v<T, PrimType>), "a tensor of a TensorTrait has no ShapeInfo");
    address_.shape = ascsim::abi::remember_shape(&info, sizeof info);
  }
  ShapeInfo GetShapeInfo() const { return ascsim::shape_with_id(address_.shape); }
  ASCSIM_API void SetAddr(const TBuffAddr& address) {
    address_ = address;
    if (address_.dataLen != 0) state_length("SetAddr");
  }
  void InitBuffer(uint32_t offset, uint32_t count) {
    address_.bufferAddr = offset;
    SetSize(count);
  }

  TBuffAddr address_;

 private:
  ASCSIM_INLINE void state_length(const char* api) {
    address_.bufferAddr.start = ascsim::abi::with_length(api, ref(), address_.dataLen);
  }

  ASCSIM_INLINE uintptr_t pointer_to(uint32_t index) const { return ascsim::abi::as_pointer(at(index).address); }

  // The device's UB addresses have 32 bits, so an index that wrapped below zero steps back.
  ASCSIM_INLINE ascsim::abi::LocalRef at(uint32_t index) const {
    const ascsim::abi::LocalRef start = ref();
    return {start.address + static_cast<int32_t>(ascsim::bytes_in<T>(index)), start.buffer};
  }

  ASCSIM_INLINE TPosition position() const { return static_cast<TPosition>(address_.logicPos); }
};

template <class T>
class GlobalTensor : public ascsim::TraitHolder<T> {
 public:
  using PrimType = PrimT<T>;

  ASCSIM_INLINE uintptr_t address() const { return reinterpret_cast<uintptr_t>(address_); }
  ASCSIM_INLINE ascsim::abi::LocalRef copy_end() const {
    return {address(), bypasses_l2_ ? ascsim::abi::kBypassesL2 : 0};
  }

  // Changes only the time of copies. The vendor has not implemented the persistent mode, which acts as the normal one.
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    bypasses_l2_ = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  // The size is only kept for GetSize: bounds are those of the allocation.
  void SetGlobalBuffer(PrimType* buffer, uint64_t count = kNoSize) {
    address_ = buffer;
    count_ = count;
  }

  const PrimType* GetPhyAddr() const { return address_; }
  PrimType* GetPhyAddr(uint64_t offset) const { return reinterpret_cast<PrimType*>(at(offset)); }

  ASCSIM_API PrimType GetValue(uint64_t index) const {
    std::remove_cv_t<PrimType> value;
    ascsim::abi::load_global("GetValue", at(index), &value, sizeof value, false);
    if constexpr (ascsim::kElementBits<T> < 8) return ascsim::nibble_of<PrimType>(ascsim::abi::bits_from(value), index);
    return value;
  }

  ASCSIM_API void SetValue(uint64_t index, PrimType value) const {
    if constexpr (ascsim::kElementBits<T> < 8) ascsim::abi::unsupported("GlobalTensor::SetValue of a 4-bit type");
    ascsim::abi::store_global("SetValue", at(index), &value, sizeof value, false);
  }

  ASCSIM_API PrimType& operator()(uint64_t index) const {
    ascsim::abi::lend_reference({at(index), 0});
    return *reinterpret_cast<PrimType*>(at(index));
  }

  ASCSIM_API GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor view = *this;
    view.address_ = reinterpret_cast<PrimType*>(at(offset));
    return view;
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> view;
    view.SetGlobalBuffer(reinterpret_cast<U*>(address()),
                         count_ == kNoSize ? kNoSize : count_ * ascsim::kElementBits<T> / ascsim::kElementBits<U>);
    if (bypasses_l2_) view.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    return view;
  }

  // As on the device, a view from `[]` has the size of the whole.
  uint64_t GetSize() const { return count_ != kNoSize ? count_ : missing_size(); }
  ASCSIM_API void SetShapeInfo(const ShapeInfo& info) { shape_ = ascsim::abi::remember_shape(&info, sizeof info); }
  ShapeInfo GetShapeInfo() const { return ascsim::shape_with_id(shape_); }

  // Public in the vendor's class too, and libraries use it.
  PrimType* address_ = nullptr;

 private:
  static constexpr uint64_t kNoSize = uint64_t{1} << 63;

  static ASCSIM_API uint64_t missing_size() {
    ascsim::abi::use_missing_size();
    return 0;
  }

  ASCSIM_INLINE uintptr_t at(uint64_t index) const {
    return address() + (ascsim::kElementBits<T> < 8 ? index / 2 : index * sizeof(PrimType));
  }

  uint64_t count_ = kNoSize;
  ascsim::abi::ShapeId shape_ = 0;
  bool bypasses_l2_ = false;
};

template <Hardware hardware = Hardware::UB>
class LocalMemAllocator {
 public:
  ASCSIM_API LocalMemAllocator() : next_(ascsim::abi::static_end(kMemory)) {
    ASCSIM_RULE(hardware != Hardware::GM && hardware != Hardware::MAX,
                "a LocalMemAllocator is for a memory of the core")
  }

  uint32_t GetCurAddr() const { return next_; }

  template <TPosition position, class T>
  ASCSIM_API LocalTensor<T> Alloc(uint32_t count) {
    ASCSIM_RULE((hardware == Hardware::UB) == ascsim::is_in_ub(position),
                "the position must lie in the memory of the allocator")
    const uint32_t bytes = ascsim::bytes_in<T>(count);
    const LocalTensor<T> tensor(ascsim::abi::declare_local("Alloc", kMemory, next_, bytes), bytes, position);
    next_ += bytes;
    return tensor;
  }
  template <TPosition position, class T, uint32_t count>
  LocalTensor<T> Alloc() {
    return Alloc<position, T>(count);
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t count) {
    return Alloc<kPosition, T>(count);
  }
  template <class T, uint32_t count>
  LocalTensor<T> Alloc() {
    return Alloc<kPosition, T>(count);
  }
  template <class Trait, class Layout = typename Trait::LiteLayoutType, class = decltype(Layout().GetSize())>
  LocalTensor<Trait> Alloc(const Layout& layout = {}) {
    LocalTensor<Trait> tensor = Alloc<Trait::tPos, Trait>(layout.GetSize());
    if constexpr (std::is_constructible_v<Trait, Layout>) tensor.SetTensorTrait(layout);
    return tensor;
  }

 private:
  static constexpr ascsim::abi::Memory kMemory = ascsim::memory_of(hardware);
  static constexpr TPosition kPositions[7] = {TPosition::VECCALC, TPosition::A1, TPosition::A2,       TPosition::B2,
                                              TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
  static constexpr TPosition kPosition = kPositions[static_cast<int>(kMemory)];

  uint32_t next_;
};

template <class T, CacheLine extent, DcciDst target = DcciDst::CACHELINE_OUT>
ASCSIM_API void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
  if (target == DcciDst::CACHELINE_UB) return;  // names lines that cache UB, so no line of GM
  ascsim::abi::clean_and_invalidate_cache(tensor.address(), extent == CacheLine::ENTIRE_DATA_CACHE);
}

template <class T, CacheLine extent, DcciDst target>
ASCSIM_API void DataCacheCleanAndInvalid(const LocalTensor<T>& /*tensor*/) {
  ascsim::abi::unsupported("DataCacheCleanAndInvalid of a LocalTensor");
}

// A hint, which the chip too may drop. It changes no value.
template <class Offset>
ASCSIM_API void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, Offset /*bytes*/) {
  static_assert(std::is_integral_v<Offset>, "the offset is a number of bytes");
}

template <class T>
ASCSIM_API T ReadGmByPassDCache(T* address) {
  ASCSIM_RULE(is_in<std::remove_cv_t<T>>(kInts), "only integers can bypass the cache")
  std::remove_cv_t<T> value;
  ascsim::abi::load_global("ReadGmByPassDCache", reinterpret_cast<uintptr_t>(address), &value, sizeof value, true);
  return value;
}

template <class T>
ASCSIM_API void WriteGmByPassDCache(T* address, T value) {
  ASCSIM_RULE(is_in<std::remove_cv_t<T>>(kInts), "only integers can bypass the cache")
  ascsim::abi::store_global("WriteGmByPassDCache", reinterpret_cast<uintptr_t>(address), &value, sizeof value, true);
}

}  // namespace AscendC
