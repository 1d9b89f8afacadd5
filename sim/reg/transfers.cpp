// Turns loads and stores into steps: each distribution is a plain transfer and a route.
#include <optional>

#include "sim/core/core.h"
#include "sim/reg/recorder.h"

namespace ascsim::reg {
namespace {

using abi::RegShape;

// No offset from a pointer into UB gets this far.
constexpr int64_t kFarFromUb = int64_t{1} << 33;

uint64_t variable_of(const abi::Register* handle) {
  if (handle == nullptr) return 0;
  // From the start of the stack, so that it is the same on every core.
  return (reinterpret_cast<uintptr_t>(handle) - running.own_stack.begin) ^ uint64_t { handle->declared } << 32;
}

Place place_of(const ApiCall& call, const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  Core& core = call.core();
  const Place place = core.memory().local_pointer(address);
  if (std::abs(place.offset) < kFarFromUb && !core.device().gm.owns(address)) return place;
  core.die({.code = Code::BadArgument,
            .message = fmt::format("{}: the pointer is not to UB", call.name()),
            .first = {core.here(Pipe::V)},
            .help = "copy the data to a LocalTensor, and pass its GetPhyAddr()"});
}

// Stands for the block that an unaligned load's carry holds. No block is 0.
uint32_t carried_block(int64_t offset) { return static_cast<uint32_t>(offset / kBlockBytes) + 1; }

class Transfer {
 public:
  Transfer(const ApiCall& call, const abi::RegTransfer& transfer)
      : recorder_(call),
        transfer_(transfer),
        data_(transfer.data),
        shape_(transfer.distribution.shape),
        factor_(transfer.distribution.factor),
        element_(static_cast<uint8_t>(abi::bytes_of(data_.type))),
        unit_(transfer.distribution.unit != 0 ? transfer.distribution.unit : element_),
        place_(place_of(call, transfer.address)) {}

  void load() {
    if (is_plain()) return load_plain();
    if (shape_ == RegShape::Indexed) return gather();
    const int length = bytes_in_ub();
    require_alignment(std::min(length, kBlockBytes));
    if (shape_ == RegShape::Blocks || shape_ == RegShape::IndexedBlocks) return load_blocks();
    if (data_.count == 2) return recorder_.write_halves(data_, {load_bytes(0, kBytes), load_bytes(kBytes, kBytes)});
    const StepIndex first = load_bytes(0, std::min(length, kBytes));
    const StepIndex second = length > kBytes ? load_bytes(kBytes, kBytes) : kNoStep;
    recorder_.write(*data_.registers, distribute(first, second));
    if (shape_ != RegShape::Alternating) return;
    recorder_.write(*transfer_.second.registers, recorder_.route(Route::pick(unit_, 2, 1), first, second));
  }

  void store() {
    if (is_plain()) return store_plain();
    if (shape_ == RegShape::Indexed) return scatter();
    const int length = bytes_in_ub();
    require_alignment(std::min(length, kBlockBytes));
    if (data_.count == 2 || shape_ == RegShape::Alternating) return store_two();
    StepIndex data = recorder_.read(*data_.registers);
    StepIndex mask = shape_ == RegShape::FirstUnit ? kNoStep : recorder_.read_mask(transfer_.mask);
    if (shape_ == RegShape::MaskBits) data = pack_bits(data);
    if (shape_ == RegShape::Spread) {
      data = recorder_.route(Route::pick(unit_, factor_), data);
      mask = recorder_.route(Route::pick(unit_, factor_), mask);
    }
    const RegisterWork work = shape_ == RegShape::Blocks ? RegisterWork::ScatteredStore : RegisterWork::Store;
    Step& step = add(Kind::Store, inputs(data, kNoStep, mask), 0, length, work);
    if (shape_ == RegShape::Blocks) stride_blocks(step);
  }

  void load_unaligned(abi::Register& carry) {
    require_alignment(element_);
    const bool prepared = carry.value == carried_block(place_.offset);
    carry.value = carried_block(place_.offset + transfer_.stride);
    Step& step = add(Kind::Load, inputs(), 0, kBytes);
    if (!prepared) step.unprepared_bytes = static_cast<uint8_t>(-place_.offset & (kBlockBytes - 1));
    const StepIndex first = recorder_.last();
    if (data_.count == 1) return recorder_.write(*data_.registers, first);
    recorder_.write_halves(data_, {first, load_bytes(kBytes, kBytes)});
  }

  void store_unaligned(abi::Register& carry) {
    const ApiCall& call = recorder_.call();
    const bool squeezed = transfer_.stride == abi::kSqueezedBytes;
    const StepIndex squeeze = squeezed ? std::exchange(recorder_.unstored_squeeze(), kNoStep) : kNoStep;
    const int64_t room = int64_t{kBytes} * data_.count;
    require_alignment(shape_ == RegShape::MaskBits ? bytes_in_ub() : element_);
    if (!call.require(!squeezed || squeeze != kNoStep, "with no count, it must follow a Squeeze with STORE_REG") ||
        !call.require(transfer_.stride <= room, "{} bytes are more than the register's {}", transfer_.stride, room)) {
      return;
    }
    for (int half = 0; half < data_.count; ++half) {
      StepIndex data = data_.count == 2 ? recorder_.read_half(data_, half) : recorder_.read(*data_.registers);
      if (shape_ == RegShape::MaskBits) data = pack_bits(data);
      const int64_t done = std::clamp<int64_t>(transfer_.stride, 0, int64_t{half} * kBytes);
      const auto length = static_cast<int>(std::clamp<int64_t>(transfer_.stride - done, 0, kBytes));
      add(Kind::Store, {data, squeeze, recorder_.find(carry), kNoStep, kNoStep}, done, length).addressing =
          squeezed ? Addressing::Squeezed : Addressing::Unaligned;
      recorder_.write(carry, recorder_.last());
    }
  }

 private:
  bool is_plain() const { return shape_ == RegShape::Plain && data_.count == 1 && place_.offset % kBlockBytes == 0; }
  Request request_for(Kind kind) const {
    return {static_cast<uint64_t>(kind) | uint64_t{element_} << 8 | uint64_t{unit_} << 16};
  }

  bool keep(Kind kind, const abi::Register* data, const abi::Register* mask) {
    Step* const step =
        recorder_.keep(request_for(kind), {data, nullptr, nullptr, mask, nullptr}, variable_of(data_.registers));
    if (step != nullptr) locate(*step, 0);
    return step != nullptr;
  }

  void load_plain() {
    if (!keep(Kind::Load, nullptr, nullptr)) add(Kind::Load, inputs(), 0, kBytes).request = request_for(Kind::Load);
    recorder_.write(*data_.registers, recorder_.last());
  }

  void store_plain() {
    if (keep(Kind::Store, data_.registers, transfer_.mask)) return;
    const StepIndex data = recorder_.read(*data_.registers);
    add(Kind::Store, inputs(data, kNoStep, recorder_.read_mask(transfer_.mask)), 0, kBytes).request =
        request_for(Kind::Store);
  }

  int bytes_in_ub() const {
    switch (shape_) {
      case RegShape::Repeated:
      case RegShape::Spread: return kBytes / factor_;
      case RegShape::Sampled:
      case RegShape::Alternating: return 2 * kBytes;
      case RegShape::FirstUnit: return unit_;
      case RegShape::MaskBits: return kBytes / 8 / factor_;
      case RegShape::SampledMaskBits: return kBytes / 4;
      default: return kBytes;
    }
  }

  void require_alignment(int alignment) const {
    const ApiCall& call = recorder_.call();
    if (data_.count == 2 && shape_ != RegShape::Plain && shape_ != RegShape::Indexed) {
      call.unsupported(fmt::format("{} of RegTraitNumTwo with a distribution other than DIST_NORM", call.name()));
    }
    if ((place_.offset & (alignment - 1)) == 0) return;
    call.core().die({.code = Code::Misaligned,
                     .message = fmt::format("{}: the address must be a multiple of {} bytes, and offset {} is not",
                                            call.name(), alignment, place_.offset),
                     .first = {call.core().here(Pipe::V)},
                     .memory = Space::UB,
                     .help = alignment == kBlockBytes ? "pad the rows, or use the unaligned loads and stores" : ""});
  }

  Step& add(Kind kind, const StepInputs& from, int64_t skipped, int length, std::optional<RegisterWork> work = {}) {
    const bool loads = kind == Kind::Load;
    Step& step = recorder_.add(kind, work.value_or(loads ? RegisterWork::Load : RegisterWork::Store), from);
    RegisterStep& shape = recorder_.last_shape();
    shape.access = loads ? AccessClass::VectorLoad : AccessClass::VectorStore;
    shape.variables = {variable_of(data_.registers),
                       shape_ == RegShape::Alternating ? variable_of(transfer_.second.registers) : 0};
    step.width = step.element_bytes = loads ? element_ : unit_;
    step.length = length;
    locate(step, skipped);
    return step;
  }

  void locate(Step& step, int64_t skipped) const {
    step.buffer = place_.buffer;
    step.limit = place_.limit;
    step.offset = place_.offset + skipped;
  }

  StepIndex load_bytes(int skipped, int length) {
    add(Kind::Load, inputs(), skipped, length);
    return recorder_.last();
  }

  StepIndex distribute(StepIndex first, StepIndex second) {
    switch (shape_) {
      case RegShape::Repeated: return recorder_.route(Route::repeat(unit_, factor_), first);
      case RegShape::Spread: return recorder_.route(Route::spread(unit_, factor_), first);
      case RegShape::Sampled:
      case RegShape::Alternating: return recorder_.route(Route::pick(unit_, 2), first, second);
      case RegShape::MaskBits:
      case RegShape::SampledMaskBits: {
        Step& step = recorder_.add(Kind::BitsToMask, RegisterWork::None, inputs(first));
        step.width = static_cast<uint8_t>(factor_);
        step.stride = shape_ == RegShape::MaskBits ? 1 : 2;
        return recorder_.last();
      }
      default: return first;
    }
  }

  StepIndex pack_bits(StepIndex mask) {
    recorder_.add(Kind::MaskToBits, RegisterWork::None, inputs(mask)).stride = factor_;
    return recorder_.last();
  }

  void stride_blocks(Step& step) const {
    step.addressing = Addressing::Strided;
    step.stride = transfer_.stride * kBlockBytes;
  }

  void load_blocks() {
    const bool indexed = shape_ == RegShape::IndexedBlocks;
    const StepIndex offsets = indexed ? recorder_.read(*transfer_.second.registers) : kNoStep;
    const RegisterWork work = indexed ? RegisterWork::Gather : RegisterWork::ScatteredLoad;
    Step& step = add(Kind::Load, inputs(kNoStep, offsets, recorder_.read(*transfer_.mask)), 0, kBytes, work);
    step.width = kBlockBytes;
    stride_blocks(step);
    if (indexed) {
      step.addressing = Addressing::Indexed;
      step.element_bytes = kBlockBytes;
      step.index_bytes = sizeof(uint32_t);
      step.stride = 1;
    }
    recorder_.write(*data_.registers, recorder_.last());
  }

  // DIST_INTLV ignores the mask.
  void store_two() {
    for (int half = 0; half < 2; ++half) {
      StepInputs from = inputs();
      if (data_.count == 2) {
        from = {recorder_.read_half(data_, half), kNoStep, kNoStep, recorder_.read_half_mask(transfer_.mask, half),
                kNoStep};
      } else {
        const StepIndex even = recorder_.read(*data_.registers);
        from[kFirst] =
            recorder_.route(Route::interleave(unit_, half), even, recorder_.read(*transfer_.second.registers));
      }
      add(Kind::Store, from, int64_t{half} * kBytes, kBytes);
    }
  }

  // `half` is negative unless the data is split over two registers. Bytes lie in the low halves of 16-bit lanes.
  StepIndex add_indexed(Kind kind, StepIndex data, int half) {
    const abi::RegOperand& indices = transfer_.second;
    const bool widened = half >= 0 || indices.count == 2;
    const StepIndex index =
        widened ? recorder_.read_half(indices, std::max(half, 0)) : recorder_.read(*indices.registers);
    const StepIndex mask = half < 0 ? recorder_.read(*transfer_.mask) : recorder_.read_half_mask(transfer_.mask, half);
    const RegisterWork work = kind == Kind::Load ? RegisterWork::Gather : RegisterWork::Scatter;
    Step& step = add(kind, inputs(data, index, mask), 0, kBytes, work);
    step.addressing = Addressing::Indexed;
    step.index_bytes = static_cast<uint8_t>(widened ? 8 : abi::bytes_of(indices.type));
    step.width = std::max(element_, step.index_bytes);
    step.stride = step.element_bytes = static_cast<uint8_t>(transfer_.element_bytes);
    return recorder_.last();
  }

  void gather() {
    require_alignment(element_in_ub());
    if (data_.count == 1) return recorder_.write(*data_.registers, add_indexed(Kind::Load, kNoStep, -1));
    recorder_.write_halves(data_, {add_indexed(Kind::Load, kNoStep, 0), add_indexed(Kind::Load, kNoStep, 1)});
  }

  void scatter() {
    require_alignment(element_in_ub());
    if (data_.count == 1) add_indexed(Kind::Store, recorder_.read(*data_.registers), -1);
    for (int half = 0; data_.count == 2 && half < 2; ++half) {
      add_indexed(Kind::Store, recorder_.read_half(data_, half), half);
    }
  }

  // The manual asks for a whole block, but shipped kernels gather from and scatter to the middle of one.
  int element_in_ub() const { return static_cast<int>(transfer_.element_bytes); }

  Recorder recorder_;
  const abi::RegTransfer& transfer_;
  const abi::RegOperand& data_;
  RegShape shape_;
  int factor_;
  uint8_t element_;
  uint8_t unit_;
  Place place_;
};

}  // namespace
}  // namespace ascsim::reg

namespace ascsim {

void abi::load_register(const RegTransfer& transfer) {
  const ApiCall call(transfer.api);
  reg::Transfer(call, transfer).load();
}

void abi::store_register(const RegTransfer& transfer) {
  const ApiCall call(transfer.api);
  reg::Transfer(call, transfer).store();
}

void abi::prepare_unaligned_load(const char* api, Register& carry, const void* address) {
  const ApiCall call(api);
  reg::Recorder(call).add(reg::Kind::Mark, RegisterWork::UnalignedStart);
  carry.value = reg::carried_block(reg::place_of(call, address).offset);
}

void abi::load_unaligned(const RegTransfer& transfer, Register& carry) {
  const ApiCall call(transfer.api);
  reg::Transfer(call, transfer).load_unaligned(carry);
}

void abi::store_unaligned(const RegTransfer& transfer, Register& carry) {
  const ApiCall call(transfer.api);
  reg::Transfer(call, transfer).store_unaligned(carry);
}

void abi::finish_unaligned_store(const char* api, Register& carry) {
  const ApiCall call(api);
  reg::Recorder recorder(call);
  reg::StepInputs from = reg::inputs();
  from[reg::kThird] = recorder.find(std::exchange(carry, {}));
  recorder.add(reg::Kind::Store, RegisterWork::UnalignedEnd, from).addressing = reg::Addressing::UnalignedPost;
  recorder.last_shape().access = AccessClass::VectorStore;
}

}  // namespace ascsim
