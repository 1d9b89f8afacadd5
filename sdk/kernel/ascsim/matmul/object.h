// A Matmul object apart from its types: it keeps what the calls have set, and turns the others into requests.
#pragma once

#include "ascsim/ascendc/system.h"
#include "ascsim/matmul/config_rules.h"
#include "ascsim/matmul/requests.h"

ASCSIM_ON_DEMAND(Object)
namespace ascsim::matmul {

inline constexpr bool kOnCube = g_coreType == AscendC::AIC;
#if ENABLE_CV_COMM_VIA_SSBUF != 0 && __MIX_CORE_AIC_RATION__ != 1
inline constexpr bool kThroughSsbuffer = kIsExtended;
#else
inline constexpr bool kThroughSsbuffer = false;
#endif

class Call {
 public:
  ASCSIM_INLINE explicit Call(const char* api) { begin_call(api); }
  ASCSIM_INLINE ~Call() { end_call(); }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
};

// A client sends its requests from a vector core. Any other object runs them itself, if it is on a cube core.
template <bool is_client>
class Object {
 public:
  ASCSIM_API explicit Object(const Kind& kind) : kind_(&kind) {}

  ASCSIM_API void Init(const TCubeTiling* tiling, AscendC::TPipe* /*pipe*/ = nullptr) {
    if (is_enabled("Init", config().enableInit, "the call has no effect, since enableInit is false"))
      init("Init", tiling);
  }

  ASCSIM_API void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  ASCSIM_API void SetOrgShape(int m, int n, int k_of_a, int k_of_b, int n_of_c = 0) {
    if (is_enabled("SetOrgShape", config().enableSetOrgShape,
                   "the call has no effect, since enableSetOrgShape is false"))
      job_.set_whole_shape(m, n, k_of_a, k_of_b, n_of_c);
  }
  ASCSIM_API void SetSingleShape(int m, int n, int k) { set_tail("SetSingleShape", m, n, k); }
  ASCSIM_API void SetTail(int m = -1, int n = -1, int k = -1) { set_tail("SetTail", m, n, k); }

  ASCSIM_API void DisableBias() { job_.bias.is_set = false; }
  ASCSIM_API void ClearBias() { DisableBias(); }
  ASCSIM_API void SetQuantScalar(uint64_t word) {
    set_input("SetQuantScalar", kQuantisers, scalar(ElementType::Uint64, word));
  }
  ASCSIM_API void SetUserDefInfo(uint64_t info) { job_.user_info = info; }
  template <class T>
  ASCSIM_API void SetSelfDefineData(T data) {
    if (!is_enabled("SetSelfDefineData", config().enableSetDefineData,
                    "the call has no effect, since enableSetDefineData is false"))
      return;
    if constexpr (!std::is_class_v<T>) {
      job_.user_data = (uint64_t)data;
    } else if constexpr (sizeof data <= sizeof job_.user_data) {
      __builtin_memcpy(&job_.user_data, &data, sizeof data);
    } else {
      abi::unsupported("SetSelfDefineData with more than 8 bytes, which only a policy of the kernel's own can take");
    }
  }
  ASCSIM_API void SetBatchNum(int32_t of_a, int32_t of_b) {
    batch_counts_[kLeft] = of_a;
    batch_counts_[kRight] = of_b;
  }
  ASCSIM_API void SetNBatchOutNum(int32_t count) { results_together_ = count; }
  ASCSIM_API void SetSubBlockIdx(uint8_t index) { job_.sub_block = index; }
  ASCSIM_API uint8_t GetSubBlockIdx() { return job_.sub_block; }

  template <class T>
  ASCSIM_API void SetWorkspace(const T* start, int /*count*/) {
    workspace_ = reinterpret_cast<uintptr_t>(start);
  }
  template <class T>
  ASCSIM_API void SetWorkspace(const AscendC::GlobalTensor<T>& tensor) {
    workspace_ = tensor.address();
  }
  // Only chips whose cube unit shares a core with the vector unit need it.
  ASCSIM_API void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t>& /*scratch*/) {}

  ASCSIM_API void SetHF32(bool is_on = false, int32_t rounding = 0) {
    const Call call("SetHF32");
    send({Request::Verb::SetHf32, {}, (is_on ? 1 : 0) | (rounding == 1 ? 2 : 0)});
  }

  ASCSIM_API void End() {
    const Call call("End");
    next_step_ = 0;
    // Nothing waits for a client's End, so both vector cores need not make it.
    if (!is_client || (config().enableEnd && !kind_->is_joint())) send({Request::Verb::End});
  }

  ASCSIM_API void WaitIterateAll() { wait_for_call("WaitIterateAll"); }
  ASCSIM_API void WaitIterateBatch() { wait_for_call("WaitIterateBatch"); }
  ASCSIM_API void WaitGetTensorC() {
    const Call call("WaitGetTensorC");
    if constexpr (kSends) flag_pair(PipeName::MTE2, PipeName::V);
  }

  // For REGIST_MATMUL_OBJ.
  ASCSIM_INLINE const Kind& kind() const { return *kind_; }
  ASCSIM_API void enrol(uint32_t number) {
    number_ = number;
    is_enrolled_ = true;
    job_.sub_block = abi::running_core.sub_block_index;
  }

  ASCSIM_API void init(const char* api, const TCubeTiling* tiling) {
    if constexpr (is_client && kOnCube) return;
    const Call call(api);
    TCubeTiling& own = job_.tiling;
    own = tiling != nullptr ? *tiling : TCubeTiling{};
#define ASCSIM_TAKE_FIXED(name) \
  if (kind_->fixed.name != -1) own.name = kind_->fixed.name;
    ASCSIM_EACH_CUBE_TILING_FIELD(ASCSIM_TAKE_FIXED)
#undef ASCSIM_TAKE_FIXED
    has_tiling_ = tiling != nullptr || kind_->fixed.singleCoreM != -1;
    if (!has_tiling_) return;
    job_.set_whole_shape(own.M, own.N, own.Ka, own.Kb, 0);
    job_.set_shape(own.singleCoreM, own.singleCoreN, own.singleCoreK);
    next_step_ = 0;
    SetBatchNum(own.BatchNum, own.BatchNum);
    is_checked_ = false;
    // Idle cores often get a tiling of zeros, so it is judged when it is used.
    if constexpr (kRuns) reserve_buffers();
  }

 protected:
  static constexpr bool kSends = is_client && !kOnCube;
  static constexpr bool kRuns = !is_client && kOnCube;
  enum Role : uint8_t { kA, kB, kScalesOfA, kScalesOfB, kBias, kQuantisers, kRoles };

  ASCSIM_INLINE const MatmulConfig& config() const { return kind_->fixed.cfg; }
  ASCSIM_INLINE static Input scalar(ElementType type, uint64_t bits) {
    return {{Location::GM, type, {bits, 0}}, 0, true, false, false, true};
  }

  ASCSIM_API void set_input(const char* api, Role role, Input input) {
    const Call call(api);
    if (role == kQuantisers && kSends && !config().enableQuantVector)
      return report(Verdict::Error, "the call has no effect, since enableQuantVector is false");
    const FactorKind& own = kind_->factors[role % 2];
    if (input.is_transposed && !(role <= kB ? own.may_transpose : own.may_transpose_scales)) {
      if (kSends || kRuns)
        report(Verdict::Error,
               "the input is said to be transposed, which its MatmulType does not allow: set ISTRANS there");
      input.is_transposed = false;
    }
    if (role == kBias && has_tiling_ && (job_.tiling.isBias == 0 || !config().enableSetBias)) {
      if (kSends || kRuns) {
        report(Verdict::Warning, job_.tiling.isBias == 0
                                     ? "the bias is not added, since isBias is 0 in the tiling"
                                     : "the bias is not added, since enableSetBias is false in the MatmulConfig");
      }
      return;
    }
    // On 950 an MDL configuration takes the shape of a matrix in L1 from SetOrgShape.
    input.is_packed = is_in_l1(input.at) ? !(kIsExtended && kind_->loads_many())
                                         : input.at.location == Location::UB && kThroughSsbuffer;
    input_of(role) = input;
    if (role <= kScalesOfB) next_step_ = 0;
    if (!kThroughSsbuffer) stage(role);
  }

  ASCSIM_API bool iterate(bool is_sync, bool accumulates, const Output& own_sums) {
    const Call call(is_client && !is_sync ? "Iterate<false>" : "Iterate");
    if (!begin(ITERATE_MODE_NORMAL)) return false;
    if (config().scheduleType == ScheduleType::OUTER_PRODUCT && (is_client || kind_->loads_many()))
      report(Verdict::Fatal, "with OUTER_PRODUCT, it needs the Norm configuration and an object on the cube core");
    const bool is_first = next_step_ == 0;
    const int32_t step = wanted_step(*kind_, job_, next_step_);
    if (step >= steps_of(*kind_, job_)) return false;
    next_step_ = step + (is_paired_with_next(*kind_, job_, step) ? 2 : 1);
    if (!is_client || is_sync) {
      mode_ = Mode::Stepwise;
      send({Request::Verb::Compute, own_sums, step, accumulates, false, !config().isCO1Shared});
    } else if (is_first) {
      start_stream(accumulates);
    }
    return true;
  }

  ASCSIM_API void get_tile(const char* api, bool is_sync, const Output& output, bool is_last_use = true,
                           bool holds_vector = true) {
    const Call call(api);
    if (!kSends && !kRuns) return;
    if (kSends && !config().enableGetTensorC) report(Verdict::Error, "enableGetTensorC is false in the MatmulConfig");
    if (mode_ == Mode::Streamed) {
      if (output.at.location != Location::UB)
        abi::unsupported("GetTensorC into GM after an Iterate<false> that has a workspace");
      return fetch(output, take_streamed(bytes_of(job_.tiling.baseM * job_.tiling.baseN, kind_->result.type)),
                   holds_vector);
    }
    if (mode_ == Mode::OnDemand) {
      taken_ = wanted_step(*kind_, job_, taken_);
      if (taken_ >= steps_of(*kind_, job_)) report(Verdict::Fatal, "the product has only {} tiles", taken_);
      send({Request::Verb::Compute, {}, taken_++, false, false, true});
    }
    const bool waits = is_sync || mode_ == Mode::OnDemand || output.at.location == Location::UB;
    deliver({Request::Verb::Store, output, 0, false, waits, !is_last_use}, waits);
  }

  // Gives the address of the next `bytes` in the workspace, once they are written.
  ASCSIM_API uintptr_t take_streamed(int64_t bytes, int32_t most_replies = kMostReplies) {
    if (kSends && mode_ != Mode::Streamed)
      report(Verdict::Fatal,
             "no results are on their way to a workspace: call SetWorkspace and an Iterate with <false> first");
    if (taken_ < most_replies) wait(Location::GM);
    return workspace_ + bytes * taken_++;
  }

  ASCSIM_API void iterate_all(bool is_sync, const Output& output, bool will_wait, bool is_fake) {
    const Call call(is_client && !is_sync ? "IterateAll<false>" : "IterateAll");
    if (!is_fake && !begin(ITERATE_MODE_ALL)) return;
    mode_ = Mode::Stepwise;
    deliver({is_fake ? Request::Verb::Nothing : Request::Verb::All, output, 0, false, is_sync || will_wait}, is_sync);
  }

  ASCSIM_API void iterate_batches(const char* api, bool is_sync, bool will_wait, Output output, const Batches& batches,
                                  bool accumulates) {
    const Call call(api);
    const bool is_looped = output.at.location == Location::GM && output.at.at.address == 0;
    if (!begin(is_looped ? ITERATE_MODE_N_BATCH : ITERATE_MODE_BATCH)) return;
    check_batches(*kind_, job_, batches.counts, results_together_);
    if (is_looped && (workspace_ == 0 || !config().isNBatch))
      report(Verdict::Fatal, "it needs isNBatch in the MatmulConfig, and a call of SetWorkspace");
    if (is_looped) output.at.at.address = workspace_;
    const bool streams = is_looped && !is_sync && !will_wait;
    mode_ = streams ? Mode::Streamed : Mode::Stepwise;
    taken_ = 0;
    deliver({Request::Verb::Batch, output, streams, accumulates, is_sync || will_wait, false, batches}, is_sync);
  }

  ASCSIM_API uintptr_t take_batch(int32_t matrices) {
    return take_streamed(
        matrices * packed_bytes(*kind_, {{}, {job_.factors[kLeft].rows, job_.factors[kRight].rows}, 0, 0}), INT32_MAX);
  }

  // From GM into UB, with nothing before it to protect the buffer (O91).
  ASCSIM_API static void fetch(const Output& output, uintptr_t from, bool holds_vector) {
    if constexpr (kSends) {
      fetch_result(output.at.at, from, output.room);
      if (holds_vector) flag_pair(PipeName::MTE2, PipeName::V);
    }
  }

  Job job_{};
  int32_t batch_counts_[2] = {};

 private:
  // Where GetTensorC finds its tile: in L0C, in the workspace, or by asking for it.
  enum class Mode : uint8_t { Stepwise, Streamed, OnDemand };

  // The server has no code for a call that the configuration switches off.
  ASCSIM_INLINE static bool is_enabled(const char* api, bool setting, const char* otherwise) {
    if (setting || !kSends) return true;
    const Call call(api);
    report(Verdict::Warning, otherwise);
    return false;
  }

  ASCSIM_API void set_tail(const char* api, int32_t m, int32_t n, int32_t k) {
    if (!is_enabled(api, config().enableSetTail, "the call has no effect, since enableSetTail is false")) return;
    job_.set_shape(m, n, k);
    next_step_ = 0;
  }

  ASCSIM_INLINE Input& input_of(int32_t role) {
    if (role <= kScalesOfB) return role <= kB ? job_.factors[role].data : job_.factors[role - kScalesOfA].scales;
    return role == kBias ? job_.bias : job_.quantisers;
  }

  ASCSIM_API void stage(int32_t role) {
    Input& input = input_of(role);
    if (!input.is_set || input.at.location != Location::UB) return;
    if constexpr (kRuns) abi::unsupported("an input in UB for a Matmul on the cube core");
    if constexpr (kSends)
      input.at = {
          Location::GM, input.at.type, {stage_input(number_ * kRoles + role, input.at.at, input.local_bytes), 0}};
  }

  ASCSIM_API void reserve_buffers() {
    const TCubeTiling& t = job_.tiling;
    if (smaller(smaller(t.baseM, t.baseN),
                smaller(t.baseK, smaller(smaller(t.stepM, t.stepN), smaller(t.stepKa, t.stepKb)))) <= 0)
      return;
    check();
    Job typical = job_;
    for (int32_t side = kLeft; side <= kRight; ++side) {
      typical.factors[side].data.is_transposed = kind_->factors[side].may_transpose;
      typical.factors[side].data.at.location = cube::location_of(kind_->factors[side].position);
    }
    typical.quantisers.is_set = kind_->sum_type() != kind_->result.type &&
                                (kind_->sum_type() == ElementType::Int32 || abi::bits_of(kind_->result.type) == 8);
    Engine::of_core().begin(*kind_, typical, {}, true);
  }

  ASCSIM_API void check() {
    if (is_checked_) return;
    is_checked_ = true;
    const FactorKind& a = kind_->factors[kLeft];
    const FactorKind& b = kind_->factors[kRight];
    TCubeTiling tiling = job_.tiling;
    // A constant tiling has a bias unless it is told otherwise.
    if (kind_->fixed.isBias != -1) tiling.isBias = 0;
    check_tiling({&tiling.usedCoreNum, a.type, b.type, kind_->bias_type, AscendC::PhyPosIsL1(a.position),
                  AscendC::PhyPosIsL1(b.position), a.may_transpose || !b.may_transpose, kind_->is_scaled,
                  kind_->is_sparse, kind_->loads_many(), config().doMultiDataLoad});
    check_config(*kind_, job_, is_client);
  }

  // False on a core where the object does nothing.
  ASCSIM_API bool begin(IterateMode mode) {
    if constexpr (!kSends && !kRuns) return false;
    if (!has_tiling_) report(Verdict::Fatal, "the object has no tiling: pass one to REGIST_MATMUL_OBJ or Init");
    check();
    if ((config().iterateMode & mode) == 0)
      report(Verdict::Error, "the iterateMode of the MatmulConfig leaves this call out");
    if (kSends && config().enableMixDualMaster) return true;
    for (int32_t side = kLeft; side <= kRight; ++side) {
      const Factor& factor = job_.factors[side];
      if (!factor.data.is_set)
        report(Verdict::Fatal, side == kLeft ? "SetTensorA has not been called" : "SetTensorB has not been called");
      if (!factor.scales.is_set && kind_->is_scaled)
        report(Verdict::Fatal,
               side == kLeft ? "SetTensorScaleA has not been called" : "SetTensorScaleB has not been called");
    }
    const Factor& b = job_.factors[kRight];
    if (kind_->is_sparse && !(b.scales.is_set && b.data.is_transposed))
      report(Verdict::Fatal, "a sparse B must be transposed, and needs SetSparseIndex");
    for (int32_t role = 0; role < kRoles; ++role) stage(role);
    return true;
  }

  ASCSIM_API void start_stream(bool accumulates) {
    taken_ = 0;
    const bool is_for_ub = AscendC::PhyPosIsUB(kind_->result.position);
    mode_ = workspace_ != 0 && (is_for_ub || !kThroughSsbuffer) ? Mode::Streamed : Mode::OnDemand;
    if (mode_ == Mode::Streamed)
      return send(
          {Request::Verb::Stream, {{Location::GM, kind_->result.type, {workspace_, 0}}, 0, true}, 0, accumulates});
    if (!kThroughSsbuffer) report(Verdict::Error, "the tiles need a place to wait in: call SetWorkspace first");
  }

  // Sends a request that writes a result.
  ASCSIM_API void deliver(Request request, bool waits) {
    const Output output = request.output;
    const bool is_staged = kSends && output.at.location == Location::UB && !kThroughSsbuffer;
    if constexpr (kSends) {
      if (is_staged && !waits) abi::unsupported("an asynchronous product into UB");
      if (is_staged) request.output.at = {Location::GM, output.at.type, {stage_result(output.room), 0}};
      if (request.output.at.location == Location::UB) {
        // The cube core knows this UB only by offsets.
        request.output.at.at = {abi::without_view(output.at.at.address) - abi::running_core.ub, 0};
        hold_result_behind(PipeName::V);
      }
    }
    if (!kSends || halves_of(*kind_, request.output) != 0) request.output.room = INT64_MAX;
    result_location_ = request.output.at.location;
    send(request);
    if (waits) wait(result_location_);
    if (is_staged) fetch(output, request.output.at.at.address, true);
  }

  ASCSIM_API void send(Request request) {
    request.object = number_;
    request.job = job_;
    const bool is_dual = config().enableMixDualMaster;
    const bool is_product = request.verb == Request::Verb::All || request.verb == Request::Verb::Nothing;
    if constexpr (kSends) {
      if (!is_enrolled_) report(Verdict::Fatal, "the object has not been passed to REGIST_MATMUL_OBJ");
      if (!is_dual || is_product)
        post(&request, sizeof request, !kThroughSsbuffer || depends_on_copies_out() ? PipeName::MTE3 : PipeName::S);
    } else if constexpr (kRuns) {
      // With two masters, the cube core runs the kernel too, and meets the vector cores at each product.
      const uint32_t partners = is_dual && is_product && is_enrolled_ ? clients() : 0;
      Request theirs{};
      for (uint32_t client = 0; client < partners; ++client) receive(&theirs, sizeof theirs, client);
      Execution(*kind_, request, {reinterpret_cast<uintptr_t>(this), 0}, (1 << partners) - 1).run();
    }
  }

  // O89.
  ASCSIM_API bool depends_on_copies_out() {
    for (int32_t role = 0; role < kRoles; ++role) {
      if (input_of(role).is_set && input_of(role).local_bytes != 0) return true;
    }
    return kind_->factors[kLeft].comes_from_ub || kind_->factors[kRight].comes_from_ub;
  }

  // O90. A queue in TSCM keeps its buffer from being refilled too soon, and this stands for that.
  ASCSIM_API void wait(Location result) {
    const PipeName pipe = !kThroughSsbuffer ? PipeName::S : result == Location::UB ? PipeName::V : PipeName::MTE2;
    bool reads_l1 = false;
    for (int32_t role = 0; role < kRoles; ++role) reads_l1 = reads_l1 || is_in_l1(input_of(role).at);
    if constexpr (kSends) await_reply(number_, pipe, kThroughSsbuffer && reads_l1);
  }

  ASCSIM_API void wait_for_call(const char* api) {
    const Call call(api);
    wait(result_location_);
  }

  const Kind* kind_;
  uintptr_t workspace_ = 0;
  uint32_t number_ = 0;
  int32_t next_step_ = 0;
  int32_t taken_ = 0;
  int32_t results_together_ = 1;
  Mode mode_ = Mode::Stepwise;
  Location result_location_ = Location::GM;
  bool has_tiling_ = false;
  bool is_checked_ = false;
  bool is_enrolled_ = false;
};

}  // namespace ascsim::matmul
