// TPipe, TBufPool, TQue, TQueBind and TBuf.
#pragma once

#include "ascsim/abi/queues.h"
#include "ascsim/ascendc/queue_config.h"
#include "ascsim/ascendc/sync.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/ascendc/type_traits.h"
#include "ascsim/type_sets.h"

namespace ascsim {

ASCSIM_INLINE constexpr abi::Position position_name(AscendC::TPosition position) {
  switch (position) {
    case AscendC::TPosition::GM: return abi::Position::GM;
    case AscendC::TPosition::VECIN: return abi::Position::VecIn;
    case AscendC::TPosition::VECOUT: return abi::Position::VecOut;
    case AscendC::TPosition::VECCALC: return abi::Position::VecCalc;
    default: break;
  }
  constexpr abi::Position kOfMemory[] = {abi::Position::Cube, abi::Position::L1, abi::Position::L0A, abi::Position::L0B,
                                         abi::Position::L0C,  abi::Position::BT, abi::Position::FB};
  return position == AscendC::TPosition::CO2 ? abi::Position::GM : kOfMemory[static_cast<int>(memory_of(position))];
}

// The two ends of a TQue at this position.
constexpr AscendC::TPosition source_of(AscendC::TPosition position) {
  using AscendC::TPosition;
  switch (position) {
    case TPosition::VECIN:
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::TSCM: return TPosition::GM;
    case TPosition::A2: return TPosition::A1;
    case TPosition::B2:
    case TPosition::C2PIPE2GM: return TPosition::B1;
    case TPosition::C2: return TPosition::C1;
    default: return position;
  }
}
constexpr AscendC::TPosition destination_of(AscendC::TPosition position) {
  using AscendC::TPosition;
  return position == TPosition::VECOUT ? TPosition::GM : position == TPosition::CO1 ? TPosition::CO2 : position;
}

template <AscendC::TPosition from, AscendC::TPosition to>
inline constexpr abi::Route kRoute{position_name(from), position_name(to)};

constexpr bool is_user_route(AscendC::TPosition from, AscendC::TPosition to) {
  using Position = AscendC::TPosition;
  const auto is_taken = [](Position at) {
    return at == Position::GM || at == Position::VECIN || at == Position::VECOUT || at == Position::VECCALC;
  };
  return is_taken(from) && is_taken(to) && (from != Position::GM || to != Position::GM);
}

class BufferSource;

// What a kernel's own kind of pool calls on a queue or a buffer.
struct CustomPoolHooks {
  ASCSIM_API static void InitStartBufHandle(uint8_t* /*handle*/, uint8_t /*buffers*/, uint32_t /*bytes*/) {
    abi::unsupported("InitStartBufHandle");
  }
  ASCSIM_API static void InitBufHandle(void* /*pool*/, uint32_t /*index*/, uint8_t* /*handle*/, uint32_t /*address*/,
                                       uint32_t /*bytes*/) {
    abi::unsupported("InitBufHandle");
  }
};

}  // namespace ascsim

namespace AscendC {

template <TPosition from, TPosition to, int32_t depth, auto config = 0>
class TQueBind : public ascsim::CustomPoolHooks {
 public:
  template <class T>
  ASCSIM_API LocalTensor<T> AllocTensor() {
    ASCSIM_RULE(depth != 0, "a queue of depth 0 has only the forms that take the tensor as an argument")
    return typed<T>(allocate());
  }
  template <class T>
  ASCSIM_API void AllocTensor(LocalTensor<T>& tensor) {
    ASCSIM_RULE(depth == 0, "the form that takes the tensor as an argument needs a queue of depth 0")
    tensor = typed<T>(allocate());
  }

  template <class T>
  ASCSIM_API bool EnQue(const LocalTensor<T>& tensor) {
    return ascsim::abi::enqueue(handle_, tensor.ref(), nullptr);
  }
  template <TPosition user_from, TPosition user_to, class T>
  ASCSIM_API bool EnQue(const LocalTensor<T>& tensor) {
    ASCSIM_RULE(depth != 0, "a queue of depth 0 has only the forms that take the tensor as an argument")
    ASCSIM_RULE((ascsim::is_user_route(user_from, user_to)),
                "the positions are GM, VECIN, VECOUT or VECCALC, and not both GM")
    return ascsim::abi::enqueue(handle_, tensor.ref(), &ascsim::kRoute<user_from, user_to>);
  }

  template <class T>
  ASCSIM_API LocalTensor<T> DeQue() {
    ASCSIM_RULE(depth != 0, "a queue of depth 0 has only the forms that take the tensor as an argument")
    return typed<T>(ascsim::abi::dequeue(handle_, nullptr));
  }
  template <TPosition user_from, TPosition user_to, class T>
  ASCSIM_API LocalTensor<T> DeQue() {
    ASCSIM_RULE(depth != 0, "a queue of depth 0 has only the forms that take the tensor as an argument")
    ASCSIM_RULE((ascsim::is_user_route(user_from, user_to)),
                "the positions are GM, VECIN, VECOUT or VECCALC, and not both GM")
    return typed<T>(ascsim::abi::dequeue(handle_, &ascsim::kRoute<user_from, user_to>));
  }
  // Kernels that keep their own view of the buffer call this for its wait alone.
  ASCSIM_API void DeQue() { ascsim::abi::dequeue(handle_, nullptr); }
  template <class T>
  ASCSIM_API void DeQue(LocalTensor<T>& tensor) {
    ASCSIM_RULE(depth == 0, "the form that takes the tensor as an argument needs a queue of depth 0")
    ascsim::abi::dequeue_in_place(handle_, tensor.ref());
  }

  template <class T>
  ASCSIM_API void FreeTensor(const LocalTensor<T>& tensor) {
    ascsim::abi::free_tensor(handle_, tensor.ref());
  }
  ASCSIM_API void FreeAllEvent() {
    ASCSIM_RULE(depth != 0, "a queue of depth 0 lacks this call")
    ascsim::abi::free_all_events(handle_);
  }

  ASCSIM_API int32_t GetTensorCountInQue() {
    ASCSIM_RULE(depth != 0, "a queue of depth 0 lacks this call")
    return ascsim::abi::queue_state(handle_).enqueued;
  }
  ASCSIM_API bool HasIdleBuffer() {
    ASCSIM_RULE(depth != 0, "a queue of depth 0 lacks this call")
    return ascsim::abi::queue_state(handle_).idle > 0;
  }
  bool HasTensorInQue() { return GetTensorCountInQue() > 0; }
  bool VacantInQue() { return GetTensorCountInQue() < depth; }

 private:
  friend class ascsim::BufferSource;

  ASCSIM_INLINE ascsim::abi::QueueTensor allocate() {
    constexpr ascsim::abi::Memory kMemory = ascsim::memory_of(to == TPosition::GM || to == TPosition::CO2 ? from : to);
    constexpr TQueConfig kConfig = ascsim::queue_config(config);
    ascsim::check_queue_rules<from, to, kMemory, depth, config>();
    if constexpr (ascsim::fills_memory(kConfig, kMemory)) {
      if (handle_ == 0) {
        handle_ = ascsim::abi::init_queue(ascsim::abi::kPipePool, ascsim::kRoute<from, to>, depth, kConfig.bufferNumber,
                                          kConfig.bufferLen);
      }
    }
    return ascsim::abi::allocate_tensor(handle_);
  }

  template <class T>
  static ASCSIM_INLINE LocalTensor<T> typed(ascsim::abi::QueueTensor tensor) {
    if constexpr (to == TPosition::GM || to == TPosition::CO2) return {tensor.start, tensor.bytes, from};
    return {tensor.start, tensor.bytes, to};
  }

  ascsim::abi::QueueHandle handle_ = 0;
};

template <TPosition position, int32_t depth, auto config = 0>
class TQue : public TQueBind<ascsim::source_of(position), ascsim::destination_of(position), depth, config> {};

template <TPosition source, int32_t depth = 1, auto config = 0>
using TSCM = TQueBind<source, TPosition::TSCM, depth, config>;

// It has the calls of a queue, but they order nothing.
template <TPosition position = TPosition::LCM>
class TBuf : public ascsim::CustomPoolHooks {
 public:
  template <class T>
  ASCSIM_API LocalTensor<T> Get() const {
    return {buffer_.start, buffer_.bytes, position};
  }
  template <class T>
  ASCSIM_API LocalTensor<T> Get(uint32_t count) const {
    return GetWithOffset<T>(count, 0);
  }
  template <class T>
  ASCSIM_API LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byte_offset) const {
    const auto bytes = static_cast<uint32_t>(ascsim::bytes_in<T>(count));
    const ascsim::abi::LocalRef start{buffer_.start.address + byte_offset, buffer_.start.buffer};
    return {ascsim::abi::with_length("GetWithOffset", start, bytes), bytes, position};
  }

  template <class T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

 private:
  friend class ascsim::BufferSource;

  ascsim::abi::QueueTensor buffer_;
};

}  // namespace AscendC

namespace ascsim {

// What TPipe and TBufPool have in common: a stretch of memory to give out.
class BufferSource {
 public:
  template <AscendC::TPosition from, AscendC::TPosition to, int32_t depth, auto config>
  ASCSIM_API bool InitBuffer(AscendC::TQueBind<from, to, depth, config>& queue, uint8_t buffers, uint32_t bytes) {
    if constexpr (std::is_pointer_v<decltype(config)>) {
      if (config->enableLoopQueue) abi::unsupported("a TQueConfig with enableLoopQueue");
      abi::check_queue_config(buffers, config->bufferNumber, bytes, config->bufferLen);
    }
    abi::PoolHandle pool = pool_;
    if constexpr (to == AscendC::TPosition::TSCM) {
      if (pool == abi::kPipePool)
        pool = abi::init_pool_in_tscm(buffers * ((bytes + 31) / 32 * 32), queue_config(config).scmBlockGroup);
    }
    queue.handle_ = abi::init_queue(pool, kRoute<from, to>, depth, buffers, bytes);
    return true;
  }

  // Each buffer is a tuple of its address and its length.
  template <AscendC::TPosition from, AscendC::TPosition to, int32_t depth, auto config, class... Address,
            class... Bytes>
  ASCSIM_API bool InitBuffer(AscendC::TQueBind<from, to, depth, config>& queue,
                             const AscendC::Std::tuple<Address, Bytes>&... buffers) {
    using AscendC::Std::get;
    ASCSIM_RULE(to != AscendC::TPosition::TSCM, "the buffers of a queue in TSCM cannot be given addresses")
    const abi::ChosenBytes chosen[] = {
        {static_cast<uint32_t>(get<0>(buffers)), static_cast<uint32_t>(get<1>(buffers))}...};
    abi::check_queue_config(sizeof...(buffers), queue_config(config).bufferNumber, 0, 0);
    queue.handle_ = abi::init_queue_at(kRoute<from, to>, depth, chosen, sizeof...(buffers));
    return true;
  }

  template <AscendC::TPosition position>
  ASCSIM_API bool InitBuffer(AscendC::TBuf<position>& buffer, uint32_t bytes) {
    buffer.buffer_ = abi::init_buffer(pool_, position_name(position), bytes);
    return true;
  }

  ASCSIM_API bool InitBufPool(BufferSource& pool, uint32_t bytes) {
    pool.pool_ = abi::init_pool_at(pool.position_, pool_, bytes, nullptr);
    abi::limit_pool(pool.pool_, pool.most_buffers_);
    return true;
  }

  ASCSIM_API bool InitBufPool(BufferSource& pool, uint32_t bytes, const BufferSource& shared_with) {
    pool.pool_ = abi::init_pool_at(pool.position_, pool_, bytes, &shared_with.pool_);
    abi::limit_pool(pool.pool_, pool.most_buffers_);
    return true;
  }

 protected:
  explicit BufferSource(abi::PoolHandle pool, abi::Position position = abi::Position::VecCalc,
                        uint32_t most_buffers = UINT32_MAX)
      : pool_(pool), position_(position), most_buffers_(most_buffers) {}

  abi::PoolHandle pool_;
  abi::Position position_;
  uint32_t most_buffers_;
};

}  // namespace ascsim

namespace AscendC {

template <TPosition position, uint32_t buffer_ids = 4>
class TBufPool : public ascsim::BufferSource {
 public:
  TBufPool() : BufferSource(ascsim::abi::kUndeclaredPool, ascsim::position_name(position), buffer_ids) {
    constexpr Hardware kMemory = GetPhyType(position);
    ASCSIM_RULE(kMemory == Hardware::UB || kMemory == Hardware::L1 || (kIsExtended && kMemory == Hardware::L0C),
                "a pool lies in UB or L1, or on the 950 in L0C")
  }

  ASCSIM_API void Reset() { ascsim::abi::reset_pool(pool_); }
};

class TPipe : public ascsim::BufferSource {
 public:
  ASCSIM_API TPipe() : BufferSource(ascsim::abi::kPipePool), open_(true) { ascsim::abi::open_pipe(this); }
  ASCSIM_API ~TPipe() { close("~TPipe", true); }
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe&) = default;

  ASCSIM_API void Init() {
    ascsim::abi::reopen_pipe(this);
    open_ = true;
  }
  using BufferSource::InitBufPool;
  template <TPosition position, uint32_t ids, TPosition shared_position, uint32_t shared_ids>
  ASCSIM_API bool InitBufPool(TBufPool<position, ids>& pool, uint32_t bytes,
                              const TBufPool<shared_position, shared_ids>& shared_with) {
    ASCSIM_RULE_IF_EXTENDED(ids <= shared_ids, "a pool has no more buffer ids than the pool whose bytes it shares")
    return BufferSource::InitBufPool(pool, bytes, shared_with);
  }
  ASCSIM_API void Reset() { ascsim::abi::reset_pipe(); }
  ASCSIM_API void Destroy() { close("Destroy", true); }
  ASCSIM_API void DestroyWithoutPipeAll() { close("DestroyWithoutPipeAll", false); }

  static ASCSIM_API TEventID FetchEventID(HardEvent event) {
    return ascsim::abi::fetch_event_id(ascsim::pipes_of(event));
  }
  template <HardEvent event>
  static ASCSIM_API TEventID FetchEventID() {
    return FetchEventID(event);
  }
  template <HardEvent event>
  static ASCSIM_API TEventID AllocEventID() {
    return ascsim::abi::allocate_event_id(ascsim::pipes_of(event));
  }
  template <HardEvent event>
  static ASCSIM_API void ReleaseEventID(TEventID id) {
    ascsim::abi::release_event_id(ascsim::pipes_of(event), id);
  }

 private:
  ASCSIM_INLINE void close(const char* api, bool barrier) {
    if (open_) ascsim::abi::destroy_pipe(api, barrier);
    open_ = false;
  }

  bool open_ = false;
};

// All the UB that InitBuffer has not given out, which the high-level API also takes for its scratch.
template <class T, TPosition position>
ASCSIM_API bool PopStackBuffer(LocalTensor<T>& tensor) {
  if (!ascsim::is_in_ub(position)) ascsim::abi::unsupported("PopStackBuffer in the cube unit's memory");
  const ascsim::abi::QueueTensor rest = ascsim::abi::rest_of_ub();
  tensor = {rest.start, rest.bytes, position};
  return true;
}

}  // namespace AscendC

ASCSIM_API AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascsim::abi::current_pipe()); }
