#include "tests/hazard_programs/interpreter.h"

#include <array>

#include "kernel_operator.h"

namespace ascsim::random_programs {
namespace {

using AscendC::TPosition;

constexpr pipe_t kPipeOf[kUnits] = {PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3};

// Calls run.operator()<pipe>(), for the APIs that take their pipe as a template argument.
template <class Run>
void on_pipe(Unit unit, Run run) {
  switch (unit) {
    case S: return run.template operator()<PIPE_S>();
    case V: return run.template operator()<PIPE_V>();
    case MTE2: return run.template operator()<PIPE_MTE2>();
    default: return run.template operator()<PIPE_MTE3>();
  }
}

class Kernel {
 public:
  Kernel(const Program& program, int32_t* gm) : program_(program) {
    gm_.SetGlobalBuffer(gm);
    const auto buffers = static_cast<uint8_t>(program.buffers_per_queue);
    pipe_.InitBuffer(scratch_, kScratchBytes);
    pipe_.InitBuffer(in_, buffers, kSlotBytes);
    pipe_.InitBuffer(out_, buffers, kSlotBytes);
    pipe_.InitBuffer(through_, buffers, kSlotBytes);
  }

  void run() {
    const int block = static_cast<int>(AscendC::GetBlockIdx());
    const Operand dump{kSharedBytes + block * kDumpBytes};
    const AscendC::LocalTensor<int32_t> whole(TPosition::VECCALC, 0, kUbBytes / 4);
    AscendC::DataCopy(whole, global(dump), kUbBytes / 4);
    AscendC::PipeBarrier<PIPE_ALL>();
    for (const Op& op : program_.blocks[block]) op.accesses() ? access(op) : sync(op);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(global(dump), whole, kUbBytes / 4);
    AscendC::WriteGmByPassDCache(global(dump).GetPhyAddr(kUbBytes / 4), static_cast<int32_t>(digest_));
  }

 private:
  AscendC::GlobalTensor<int32_t> global(const Operand& operand) const { return gm_[operand.address / 4]; }

  template <class T = int32_t>
  AscendC::LocalTensor<T> local(const Operand& operand) const {
    const int past_scratch = operand.address - kScratchBytes;
    if (past_scratch < 0) return scratch_.Get<T>()[operand.address / sizeof(T)];
    return slots_[past_scratch / kSlotBytes].ReinterpretCast<T>()[past_scratch % kSlotBytes / sizeof(T)];
  }

  void digest(int32_t loaded) { digest_ = digest_ * 31 + static_cast<uint32_t>(loaded); }
  int32_t stored(const Op& op) const { return static_cast<int32_t>(digest_ + op.value); }

  void access(const Op& op) {
    if (op.unit == V) return compute(op);
    switch (op.kind) {
      case Kind::CopyIn:
        return AscendC::DataCopy(local(op.dst), global(op.src),
                                 AscendC::DataCopyParams(op.count, op.length / 32, op.src.stride, op.dst.stride));
      case Kind::CopyOut: return copy_out(op);
      case Kind::AddOut:
        AscendC::SetAtomicAdd<int32_t>();
        copy_out(op);
        return AscendC::SetAtomicNone();
      case Kind::LoadUb: return digest(op.length == 1 ? local<uint8_t>(op.src).GetValue(0) : local(op.src).GetValue(0));
      case Kind::StoreUb:
        return op.length == 1 ? local<uint8_t>(op.dst).SetValue(0, stored(op)) : local(op.dst).SetValue(0, stored(op));
      case Kind::LoadGm: return digest(global(op.src).GetValue(0));
      case Kind::StoreGm: return global(op.dst).SetValue(0, stored(op));
      default: AscendC::AtomicAdd(global(op.dst).GetPhyAddr(0), op.value);
    }
  }

  void copy_out(const Op& op) {
    AscendC::DataCopyPad(global(op.dst), local(op.src),
                         AscendC::DataCopyExtParams(op.count, op.length, op.src.stride, 32 * op.dst.stride, 0));
  }

  void compute(const Op& op) {
    uint64_t mask[2] = {op.mask, 0};
    const auto repeats = static_cast<uint8_t>(op.count);
    if (op.kind == Kind::Fill) {
      AscendC::Duplicate(local(op.dst), op.value, mask, repeats, op.dst.stride, op.dst.repeat_stride);
    } else if (op.kind == Kind::AddScalar) {
      AscendC::Adds(
          local(op.dst), local(op.src), op.value + 1, mask, repeats,
          AscendC::UnaryRepeatParams(op.dst.stride, op.src.stride, op.dst.repeat_stride, op.src.repeat_stride));
    } else {
      AscendC::Add(local(op.dst), local(op.src), local(op.src2), mask, repeats,
                   AscendC::BinaryRepeatParams(op.dst.stride, op.src.stride, op.src2.stride, op.dst.repeat_stride,
                                               op.src.repeat_stride, op.src2.repeat_stride));
    }
  }

  void sync(const Op& op) {
    const auto id = static_cast<uint8_t>(op.id);
    switch (op.kind) {
      case Kind::Set: return set_flag(kPipeOf[op.unit], kPipeOf[op.peer], id);
      case Kind::Wait: return wait_flag(kPipeOf[op.peer], kPipeOf[op.unit], id);
      case Kind::Barrier: return abi::pipe_barrier(pipe_name(kPipeOf[op.unit]));
      case Kind::BarrierAll: return AscendC::PipeBarrier<PIPE_ALL>();
      case Kind::UbStoreBarrier: return AscendC::DataSyncBarrier<AscendC::MemDsbT::UB>();
      case Kind::GmStoreBarrier: return AscendC::DataSyncBarrier<AscendC::MemDsbT::DDR>();
      case Kind::Lock: return on_pipe(op.unit, [id]<pipe_t pipe>() { AscendC::Mutex::Lock<pipe>(id); });
      case Kind::Unlock: return on_pipe(op.unit, [id]<pipe_t pipe>() { AscendC::Mutex::Unlock<pipe>(id); });
      case Kind::CrossSet: return on_pipe(op.unit, [id]<pipe_t pipe>() { AscendC::CrossCoreSetFlag<0, pipe>(id); });
      case Kind::CrossWait: return on_pipe(op.unit, [id]<pipe_t pipe>() { AscendC::CrossCoreWaitFlag<0, pipe>(id); });
      case Kind::SyncAll: return AscendC::SyncAll();
      default: break;
    }
    const int queue = program_.queue_of(op.id);
    queue == 0 ? call(in_, op) : queue == 1 ? call(out_, op) : call(through_, op);
  }

  template <class Queue>
  void call(Queue& queue, const Op& op) {
    AscendC::LocalTensor<int32_t>& tensor = slots_[op.id];
    if (op.kind == Kind::Alloc) tensor = queue.template AllocTensor<int32_t>();
    if (op.kind == Kind::EnQue) queue.EnQue(tensor);
    if (op.kind == Kind::DeQue) tensor = queue.template DeQue<int32_t>();
    if (op.kind == Kind::Free) queue.FreeTensor(tensor);
  }

  const Program& program_;
  AscendC::TPipe pipe_;
  AscendC::GlobalTensor<int32_t> gm_;
  AscendC::TBuf<TPosition::VECCALC> scratch_;
  AscendC::TQue<TPosition::VECIN, 2> in_;
  AscendC::TQue<TPosition::VECOUT, 2> out_;
  AscendC::TQueBind<TPosition::VECIN, TPosition::VECOUT, 2> through_;
  std::array<AscendC::LocalTensor<int32_t>, size_t{2} * kQueues> slots_;
  uint32_t digest_ = 0;
};

}  // namespace

void interpret(const Program& program, int32_t* gm) { Kernel(program, gm).run(); }

}  // namespace ascsim::random_programs
