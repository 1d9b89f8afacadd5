// Matmul as kernels name it: the typed calls, and REGIST_MATMUL_OBJ.
#pragma once

#include "ascsim/ascendc/queues.h"
#include "ascsim/matmul/object.h"

ASCSIM_ON_DEMAND(Typed)
ASCSIM_ON_DEMAND(Registration)
namespace ascsim::matmul {

template <class Type>
constexpr FactorKind factor_kind(matmul_config::LoadCallback load) {
  FactorKind kind{cube::kTypeOf<typename Type::T>,   Type::pos,     Type::format, Type::layout, Type::isTrans,
                  AscendC::PhyPosIsUB(Type::srcPos), Type::ibShare, load};
  if constexpr (AscendC::HasScalePosition<Type>::value) {
    kind.scale_format = Type::scaleFormat;
    kind.may_transpose_scales = Type::isScaleTrans;
  }
  return kind;
}

template <class Config>
constexpr MatmulApiStaticTiling fixed_tiling(const Config& config) {
  if constexpr (std::is_same_v<Config, MatmulApiStaticTiling>) {
    return config;
  } else {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    if (!config.doBasicBlock && !config.doSpecialBasicBlock) return tiling;
    tiling.baseM = config.basicM;
    tiling.baseN = config.basicN;
    tiling.baseK = config.basicK;
    if (!config.doSpecialBasicBlock) return tiling;
    if (config.stepM != 0) tiling.stepM = config.stepM;
    if (config.stepN != 0) tiling.stepN = config.stepN;
    if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;
    tiling.singleCoreM = config.singleCoreM;
    tiling.singleCoreN = config.singleCoreN;
    tiling.singleCoreK = config.singleCoreK;
    return tiling;
  }
}

template <bool is_client, class A, class B, class C, class Bias, const auto& config, class Callbacks,
          template <const auto&, class...> class PolicyOf>
class Typed : public Object<is_client> {
  using Base = Object<is_client>;
  using OwnPolicy = PolicyOf<config, Typed, A, B, C, Bias>;
  template <class T>
  using Global = AscendC::GlobalTensor<T>;
  template <class T>
  using Local = AscendC::LocalTensor<T>;
  using Result = typename C::T;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using CallBack = Callbacks;

  static constexpr Kind kKind{{factor_kind<A>(Callbacks::CopyA1Ptr), factor_kind<B>(Callbacks::CopyB1Ptr)},
                              factor_kind<C>(nullptr),
                              cube::kTypeOf<typename Bias::T>,
                              OwnPolicy::kPolicy,
                              AscendC::HasScalePosition<A>::value,
                              AscendC::HasSparseIndex<B>::value,
                              Callbacks::DataCopyOutPtr,
                              fixed_tiling(config)};

  ASCSIM_API Typed() : Base(kKind) {
    if constexpr (!std::is_same_v<typename OwnPolicy::BuiltIn, OwnPolicy>)
      abi::unsupported("a policy of the kernel's own, which plugs modules into Matmul");
  }

#define ASCSIM_MATMUL_INPUT(Name, role, T)                                                                     \
  ASCSIM_API void Name(const Global<T>& tensor, bool is_transposed = false) {                                  \
    this->set_input(#Name, Base::role, {cube::operand(tensor), 0, true, is_transposed});                       \
  }                                                                                                            \
  ASCSIM_API void Name(const Local<T>& tensor, bool is_transposed = false) {                                   \
    this->set_input(#Name, Base::role, {cube::operand(tensor), tensor.address_.dataLen, true, is_transposed}); \
  }
  ASCSIM_MATMUL_INPUT(SetTensorA, kA, typename A::T)
  ASCSIM_MATMUL_INPUT(SetTensorB, kB, typename B::T)
  ASCSIM_MATMUL_INPUT(SetTensorScaleA, kScalesOfA, fp8_e8m0_t)
  ASCSIM_MATMUL_INPUT(SetTensorScaleB, kScalesOfB, fp8_e8m0_t)
  ASCSIM_MATMUL_INPUT(SetSparseIndex, kScalesOfB, uint8_t)
  ASCSIM_MATMUL_INPUT(SetBias, kBias, typename Bias::T)
  ASCSIM_MATMUL_INPUT(SetQuantVector, kQuantisers, uint64_t)
#undef ASCSIM_MATMUL_INPUT

  ASCSIM_API void SetTensorA(typename A::T value) {
    this->set_input("SetTensorA", Base::kA, Base::scalar(kKind.factors[kLeft].type, abi::bits_from(value)));
  }
  ASCSIM_API void SetTensorB(typename B::T value) {
    this->set_input("SetTensorB", Base::kB, Base::scalar(kKind.factors[kRight].type, abi::bits_from(value)));
  }

  // Neither chip has these.
  template <class... Arguments>
  ASCSIM_API void SetAntiQuantScalar(Arguments&&...) {
    abi::unsupported("SetAntiQuantScalar");
  }
  template <class... Arguments>
  ASCSIM_API void SetAntiQuantVector(Arguments&&...) {
    abi::unsupported("SetAntiQuantVector");
  }

  template <bool sync = true>
  ASCSIM_API bool Iterate(bool accumulates = false) {
    return this->iterate(sync, accumulates, {});
  }
  template <bool sync = true, class T>
  ASCSIM_API bool Iterate(bool accumulates, const Local<T>& sums) {
    return this->iterate(sync, accumulates, output(sums, 0, false));
  }

  template <bool sync = true>
  ASCSIM_API void IterateAll(const Global<Result>& c, uint8_t atomic = 0, bool is_sequential = false,
                             bool will_wait = false, bool is_fake = false) {
    this->iterate_all(sync, output(c, atomic, is_sequential), will_wait, is_fake);
  }
  template <bool sync = true>
  ASCSIM_API void IterateAll(const Local<Result>& c, uint8_t atomic = 0, bool is_sequential = false,
                             bool will_wait = false) {
    this->iterate_all(sync, output(c, atomic, is_sequential), will_wait, false);
  }

  template <bool sync = true>
  ASCSIM_API void GetTensorC(const Global<Result>& c, uint8_t atomic = 0, bool is_sequential = false) {
    this->get_tile("GetTensorC", sync, output(c, atomic, is_sequential));
  }
  template <bool sync = true, bool pads = false>
  ASCSIM_API void GetTensorC(const Local<Result>& c, uint8_t atomic = 0, bool is_sequential = false, uint32_t = 0,
                             uint32_t = 0, uint32_t = 0, uint32_t = 0) {
    if constexpr (pads) abi::unsupported("GetTensorC with doPad");
    this->get_tile("GetTensorC", sync, output(c, atomic, is_sequential));
  }
  template <bool sync = true>
  ASCSIM_API void GetTensorC(const Global<Result>& c, const Local<Result>& also, uint8_t atomic = 0,
                             bool is_sequential = false) {
    this->get_tile("GetTensorC", sync, output(c, atomic, is_sequential), false);
    this->get_tile("GetTensorC", sync, output(also, 0, is_sequential));
  }
  template <bool sync = true>
  ASCSIM_API Global<Result> GetTensorC(uint8_t /*atomic*/ = 0, bool /*is_sequential*/ = false) {
    const Call call("GetTensorC");
    return at(this->take_streamed(bytes_in<Result>(this->job_.tiling.baseM * this->job_.tiling.baseN)));
  }
  ASCSIM_API void AsyncGetTensorC(const Local<Result>& c) {
    this->get_tile("AsyncGetTensorC", false, output(c, 0, true), true, false);
  }

  // A client names the counts, where an object on the cube core has them from SetBatchNum.
  template <bool sync = true, bool will_wait = false, class Tensor, bool sends = is_client,
            std::enable_if_t<sends, int> = 0>
  ASCSIM_API void IterateBatch(const Tensor& c, uint32_t of_a, uint32_t of_b, bool is_sequential, uint32_t a_stride = 0,
                               uint32_t b_stride = 0, uint32_t /*reserved*/ = 0, bool accumulates = false,
                               uint8_t atomic = 0) {
    this->iterate_batches(
        sync ? "IterateBatch" : "IterateBatch<false>", sync, will_wait, output(c, atomic, is_sequential),
        {{static_cast<int32_t>(of_a), static_cast<int32_t>(of_b)}, {a_stride, b_stride}, 1}, accumulates);
  }
  template <class Tensor, bool sends = is_client, std::enable_if_t<!sends, int> = 0>
  ASCSIM_API void IterateBatch(const Tensor& c, bool accumulates, uint8_t atomic, bool is_sequential,
                               uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t /*reserved*/ = 0) {
    this->iterate_batches("IterateBatch", true, false, output(c, atomic, is_sequential),
                          {{this->batch_counts_[kLeft], this->batch_counts_[kRight]}, {a_stride, b_stride}, 1},
                          accumulates);
  }
  template <bool sync = true, bool will_wait = false>
  ASCSIM_API void IterateNBatch(uint32_t rounds, uint32_t of_a, uint32_t of_b, bool is_sequential,
                                uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t /*reserved*/ = 0,
                                bool accumulates = false, uint8_t atomic = 0) {
    this->iterate_batches(
        sync ? "IterateNBatch" : "IterateNBatch<false>", sync, will_wait,
        {{Location::GM, kKind.result.type, {}}, atomic, is_sequential},
        {{static_cast<int32_t>(of_a), static_cast<int32_t>(of_b)}, {a_stride, b_stride}, static_cast<int32_t>(rounds)},
        accumulates);
  }

#define ASCSIM_BATCH_GETTER(Name)                                                                         \
  template <bool sync = true>                                                                             \
  ASCSIM_API Global<Result> Name(uint32_t of_a, uint32_t of_b, bool /*reserved*/ = false) {               \
    const Call call(#Name);                                                                               \
    return at(this->take_batch(larger(of_a, of_b)));                                                      \
  }                                                                                                       \
  template <bool sync = true>                                                                             \
  ASCSIM_API void Name(const Local<Result>& c, uint32_t of_a, uint32_t of_b, bool /*reserved*/ = false) { \
    const Call call(#Name);                                                                               \
    this->fetch(output(c, 0, true), this->take_batch(larger(of_a, of_b)), true);                          \
  }
  ASCSIM_BATCH_GETTER(GetBatchTensorC)
  ASCSIM_BATCH_GETTER(GetBatchC)
#undef ASCSIM_BATCH_GETTER

 private:
  ASCSIM_INLINE static Output output(const Global<Result>& tensor, uint8_t atomic, bool is_sequential) {
    return {cube::operand(tensor), atomic, is_sequential};
  }
  template <class T>
  ASCSIM_INLINE static Output output(const Local<T>& tensor, uint8_t atomic, bool is_sequential) {
    return {cube::operand(tensor), atomic, is_sequential, tensor.address_.dataLen};
  }
  ASCSIM_INLINE static Global<Result> at(uintptr_t address) {
    Global<Result> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<Result*>(address));
    return tensor;
  }
};

// What REGIST_MATMUL_OBJ leaves in the kernel's scope. When that ends on the vector cores, so does their server.
class Registration {
 public:
  template <class... Arguments>
  ASCSIM_API Registration(const void* /*pipe*/, const void* workspace, Arguments&&... arguments) {
    take(arguments...);
    if (!has_clients_) return;
    if constexpr (kOnCube) {
      const Call call("REGIST_MATMUL_OBJ");
      serve(kinds_);
    } else {
      const Call call("REGIST_MATMUL_OBJ");
      connect(count_, reinterpret_cast<uintptr_t>(workspace), kThroughSsbuffer);
    }
  }
  ASCSIM_API ~Registration() {
    if (!kOnCube && has_clients_) disconnect();
  }
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;

  ASCSIM_INLINE bool has_served() const { return has_clients_; }

 private:
  static constexpr uint32_t kMostObjects = 8;

  ASCSIM_INLINE static const TCubeTiling* tiling_in() { return nullptr; }
  template <class Next, class... Rest>
  ASCSIM_INLINE static const TCubeTiling* tiling_in(Next& next, Rest&... /*rest*/) {
    // std::is_pointer does not hold for a pointer that is `__restrict`.
    if constexpr (!std::is_class_v<Next>) return (const TCubeTiling*)next;
    return nullptr;
  }

  ASCSIM_API static void check_agreement(const MatmulConfig& one, const MatmulConfig& other) {
    if (one.isA2B2Shared == other.isA2B2Shared && one.enableMixDualMaster == other.enableMixDualMaster &&
        one.isCO1Shared == other.isCO1Shared && one.sharedCO1BufferSize == other.sharedCO1BufferSize)
      return;
    const Call call("REGIST_MATMUL_OBJ");
    report(Verdict::Error,
           "all objects must agree on isA2B2Shared, enableMixDualMaster, isCO1Shared and sharedCO1BufferSize");
  }

  ASCSIM_INLINE void take() {}
  template <class First, class... Rest>
  ASCSIM_INLINE void take(First& first, Rest&... rest) {
    if constexpr (std::is_class_v<First>) {
      if (count_ == kMostObjects) abi::unsupported("more than 8 objects in REGIST_MATMUL_OBJ");
      has_clients_ = has_clients_ || std::is_base_of_v<Object<true>, First>;
      kinds_[count_] = &first.kind();
      check_agreement(kinds_[0]->fixed.cfg, first.kind().fixed.cfg);
      first.enrol(count_++);
      first.init("REGIST_MATMUL_OBJ", tiling_in(rest...));
    }
    take(rest...);
  }

  const Kind* kinds_[kMostObjects] = {};
  uint32_t count_ = 0;
  bool has_clients_ = false;
};

}  // namespace ascsim::matmul

ASCSIM_ON_DEMAND(Matmul)
ASCSIM_ON_DEMAND(MatmulImpl)
ASCSIM_ON_DEMAND(MatmulClient)
namespace AscendC {

#define ASCSIM_MATMUL_PARAMETERS                                                                                    \
  class A, class B, class C, class Bias = C, const auto& MM_CFG = CFG_NORM, class Callbacks = MatmulCallBackFunc<>, \
                                   MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)

template <ASCSIM_MATMUL_PARAMETERS>
class MatmulImpl : public ascsim::matmul::Typed<false, A, B, C, Bias, MM_CFG, Callbacks, MATMUL_POLICY> {};

// With two masters, the cube core runs the kernel's calls itself.
template <ASCSIM_MATMUL_PARAMETERS>
class MatmulClient
    : public ascsim::matmul::Typed<!(ascsim::matmul::kOnCube && ToMatmulConfig(MM_CFG).enableMixDualMaster), A, B, C,
                                   Bias, MM_CFG, Callbacks, MATMUL_POLICY> {};

template <ASCSIM_MATMUL_PARAMETERS>
#if defined(ASCENDC_CUBE_ONLY)
using Matmul = MatmulImpl<A, B, C, Bias, MM_CFG, Callbacks, MATMUL_POLICY>;
#else
using Matmul = MatmulClient<A, B, C, Bias, MM_CFG, Callbacks, MATMUL_POLICY>;
#endif

#undef ASCSIM_MATMUL_PARAMETERS

}  // namespace AscendC

#define ASCSIM_JOINED(head, tail) head##tail
#define ASCSIM_REGISTRATION_AT(line) ASCSIM_JOINED(ascsim_registration_, line)
#if defined(__DAV_CUBE__) && !defined(ASCENDC_CUBE_ONLY)
#define REGIST_CUBE_OBJ(...) \
  if (::ascsim::matmul::Registration(__VA_ARGS__).has_served()) return
#else
#define REGIST_CUBE_OBJ(...) const ::ascsim::matmul::Registration ASCSIM_REGISTRATION_AT(__COUNTER__)(__VA_ARGS__)
#endif
#define REGIST_MATMUL_OBJ REGIST_CUBE_OBJ
#define REGIST_MATMUL_OBJ_STATIC REGIST_CUBE_OBJ
