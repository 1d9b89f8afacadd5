#include "tests/hazard_programs/program.h"

#include <fmt/core.h>

namespace ascsim::random_programs {
namespace {

int whole_blocks(int bytes) { return (bytes + 31) / 32 * 32; }

ByteSet bursts(int begin, int count, int length, int pitch) {
  ByteSet burst = ~ByteSet() >> (ByteSet().size() - length);
  ByteSet bytes;
  for (int i = 0; i < count; ++i) bytes |= burst << (begin + i * pitch);
  return bytes;
}

ByteSet ub_bursts(const Op& op, const Operand& operand) {
  return bursts(operand.address, op.count, op.length, whole_blocks(op.length) + 32 * operand.stride);
}

ByteSet gm_bursts(const Op& op, const Operand& operand) {
  return bursts(kUbBytes + operand.address, op.count, op.length, op.length + 32 * operand.stride);
}

}  // namespace

ByteSet all_of_gm() { return ~ByteSet() << kUbBytes; }

ByteSet lanes_of(const Op& op, const Operand& operand) {
  ByteSet bytes;
  for (int repeat = 0; repeat < op.count; ++repeat) {
    for (int lane = 0; lane < 64; ++lane) {
      if ((op.mask >> lane & 1) == 0) continue;
      const int at = operand.address + 32 * (repeat * operand.repeat_stride + lane / 8 * operand.stride) + lane % 8 * 4;
      if (at >= kUbBytes || bytes[at]) return {};
      for (int byte = at; byte < at + 4; ++byte) bytes.set(byte);
    }
  }
  return bytes;
}

Touched bytes_touched_by(const Op& op) {
  switch (op.kind) {
    case Kind::CopyIn: return {gm_bursts(op, op.src), ub_bursts(op, op.dst), {}};
    case Kind::CopyOut: return {ub_bursts(op, op.src), gm_bursts(op, op.dst), {}};
    case Kind::AddOut: return {ub_bursts(op, op.src), {}, gm_bursts(op, op.dst)};
    case Kind::Fill: return {{}, lanes_of(op, op.dst), {}};
    case Kind::AddScalar: return {lanes_of(op, op.src), lanes_of(op, op.dst), {}};
    case Kind::AddVectors: return {lanes_of(op, op.src) | lanes_of(op, op.src2), lanes_of(op, op.dst), {}};
    case Kind::LoadUb: return {ub_bursts(op, op.src), {}, {}};
    case Kind::StoreUb: return {{}, ub_bursts(op, op.dst), {}};
    case Kind::LoadGm: return {gm_bursts(op, op.src), {}, {}};
    case Kind::StoreGm: return {{}, gm_bursts(op, op.dst), {}};
    case Kind::AtomicGm: return {{}, {}, gm_bursts(op, op.dst)};
    default: return {};
  }
}

bool clash(const Touched& one, const Touched& other, const ByteSet& memory) {
  const ByteSet shared = (one.written & (other.read | other.written | other.updated)) |
                         (one.read & (other.written | other.updated)) | (one.updated & (other.read | other.written));
  return (shared & memory).any();
}

std::string listing_of(const Program& program) {
  constexpr const char* kKinds[] = {
      "CopyIn",  "CopyOut",  "AddOut", "Fill",  "AddScalar", "AddVectors", "LoadUb",         "StoreUb",        "LoadGm",
      "StoreGm", "AtomicGm", "Set",    "Wait",  "Barrier",   "BarrierAll", "UbStoreBarrier", "GmStoreBarrier", "Lock",
      "Unlock",  "Alloc",    "EnQue",  "DeQue", "Free",      "CrossSet",   "CrossWait",      "SyncAll"};
  constexpr const char* kUnitNames[] = {"S", "V", "MTE2", "MTE3"};
  const auto text_of = [](const Operand& operand) {
    return fmt::format("{}/{}/{}", operand.address, operand.stride, operand.repeat_stride);
  };
  std::string text = fmt::format("{} buffers to a queue\n", program.buffers_per_queue);
  for (size_t block = 0; block < program.blocks.size(); ++block) {
    for (size_t index = 0; index < program.blocks[block].size(); ++index) {
      const Op& op = program.blocks[block][index];
      text += fmt::format("{}:{} {} {} ", block, index, kUnitNames[op.unit], kKinds[static_cast<int>(op.kind)]);
      text += op.accesses() ? fmt::format("dst {} src {} {} count {} length {} mask {:#x}\n", text_of(op.dst),
                                          text_of(op.src), text_of(op.src2), op.count, op.length, op.mask)
                            : fmt::format("peer {} id {}\n", kUnitNames[op.peer], op.id);
    }
  }
  return text;
}

}  // namespace ascsim::random_programs
