#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "kernel_operator.h"
#include "tests/fast_paths/differential.h"

extern "C" void __tsan_write4(void*);  // NOLINT(bugprone-reserved-identifier): the hook of a scalar store

namespace ascsim::fast_paths {
namespace {

namespace Reg = AscendC::Reg;

enum class Call : uint8_t {
  // A careful function has only these.
  Load,
  Store,
  Add,
  Merge,
  Muls,
  Exp,
  Choose,
  Fill,
  Reduce,
  Round,
  Broadcast,
  // The rest.
  Shift,
  Barrier,
  UnalignedStore,
  Squeeze,
  ScalarStore,
  End,
};

constexpr uint32_t kLanes = 64;
constexpr uint32_t kRows = 8;
constexpr uint32_t kBufferFloats = kRows * kLanes;

struct RegisterOp {
  Call call;
  std::array<uint32_t, 3> registers;
  uint32_t buffer;
  uint32_t offset;  // in floats
  int32_t scalar;
  bool is_masked;
};

struct RegisterFunction {
  std::vector<RegisterOp> ops;
  uint32_t iterations;
  uint32_t lanes;
  bool saturates;
};

// The first two hold data, of which the second has only half.
using Buffers = std::array<float*, 4>;

struct RegisterFile {
  std::array<Reg::RegTensor<float>, 3> values;
  Reg::MaskReg all;
  Reg::MaskReg some;
};

constexpr Reg::CastTrait kToNearest{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                    AscendC::RoundMode::CAST_RINT};

void make_call(const RegisterOp& op, RegisterFile& file, float* at) {
  auto& r = file.values.at(op.registers[0]);
  auto& a = file.values.at(op.registers[1]);
  auto& b = file.values.at(op.registers[2]);
  auto& whole = reinterpret_cast<Reg::RegTensor<int32_t>&>(r);
  Reg::MaskReg& mask = op.is_masked ? file.some : file.all;
  Reg::MaskReg chosen;
  Reg::UnalignRegForStore carry;
  switch (op.call) {
    case Call::Load: return Reg::LoadAlign(r, at);
    case Call::Store: return Reg::StoreAlign(at, a, mask);
    case Call::Add: return Reg::Add(r, a, b, mask);
    case Call::Merge: return Reg::Add<float, Reg::MaskMergeMode::MERGING>(r, a, b, mask);
    case Call::Muls: return Reg::Muls(r, a, static_cast<float>(op.scalar) * 1e9F, mask);
    case Call::Exp: return Reg::Exp(r, a, mask);
    case Call::Choose:
      Reg::Compare<float, AscendC::CMPMODE::GT>(chosen, a, b, mask);
      Reg::Select(r, a, b, chosen);
      return;
    case Call::Fill: return Reg::Duplicate(r, static_cast<float>(op.scalar));
    case Call::Reduce: return Reg::ReduceSum(r, a, mask);
    case Call::Round:
      // Some lanes overflow, so that the mode matters.
      Reg::Muls(r, a, 2e9F, mask);
      return Reg::Cast<int32_t, float, kToNearest>(whole, r, mask);
    case Call::Broadcast: return Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(r, at);
    case Call::Shift: return Reg::ShiftRights(whole, whole, static_cast<int16_t>(op.scalar), mask);
    case Call::Barrier: return Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
    case Call::UnalignedStore:
      Reg::StoreUnAlign(at, a, carry, 50);
      if (op.scalar >= 0) Reg::StoreUnAlignPost(at, carry, 0);
      return;
    case Call::Squeeze: return Reg::Squeeze(r, a, mask);
    default: __tsan_write4(at); *at = static_cast<float>(op.scalar);
  }
}

void call_function(const RegisterFunction& function, const Buffers& buffers) {
  AscendC::SetCtrlSpr<59, 59>(function.saturates ? 0 : 1);
  __VEC_SCOPE__ {
    RegisterFile file;
    uint32_t lanes = function.lanes;
    file.all = Reg::CreateMask<float>();
    file.some = Reg::UpdateMask<float>(lanes);
    for (uint32_t row = 0; row < function.iterations; ++row) {
      for (const RegisterOp& op : function.ops)
        make_call(op, file, buffers.at(op.buffer) + op.offset + size_t{row} * kLanes);
    }
  }
  AscendC::SetCtrlSpr<59, 59>(0);
}

RegisterOp draw_register_op(Dice& dice, bool is_careful) {
  const Call call = dice.one_in(3)
                        ? dice.one_of({Call::Load, Call::Store})
                        : static_cast<Call>(dice.below(static_cast<uint32_t>(is_careful ? Call::Shift : Call::End)));
  RegisterOp op{call,
                {dice.below(3), dice.below(3), dice.below(3)},
                dice.below(4),
                kLanes * dice.below(4),
                static_cast<int32_t>(dice.below(6)) - 1,
                dice.one_in(3)};
  if (is_careful) op.buffer = call == Call::Store ? 2 + dice.below(2) : 0;
  if (!is_careful && dice.one_in(40)) op.offset = dice.one_of({kBufferFloats - 8, 3U});
  return op;
}

// Each call differs from the one before in one thing at the most, which a fast path must notice.
RegisterFunction varied(RegisterFunction function, Dice& dice, bool is_careful) {
  const uint32_t first = is_careful ? 3 : 0;
  RegisterOp& op = function.ops[first + dice.below(static_cast<uint32_t>(function.ops.size()) - first)];
  const RegisterOp other = draw_register_op(dice, is_careful);
  switch (dice.below(12)) {
    case 0: op = other; break;
    case 1: op.registers.at(dice.below(3)) = other.registers[0]; break;
    case 2: op.offset = other.offset; break;
    case 3: op.buffer = is_careful ? op.buffer : other.buffer; break;
    case 4: op.scalar = other.scalar; break;
    case 5: op.is_masked = !op.is_masked; break;
    case 6: function.iterations = 1 + dice.below(3); break;
    case 7: function.lanes = dice.below(kLanes + 1); break;
    case 8: function.saturates = !function.saturates; break;
    default: break;
  }
  return function;
}

Kernel draw_register_kernel(Dice& dice) {
  const bool is_careful = dice.one_in(3);
  RegisterFunction function{{}, 1 + dice.below(3), dice.one_of({kLanes, 20U}), true};
  for (uint32_t index = 0; index < 3; ++index) {
    if (is_careful || !dice.one_in(6)) function.ops.push_back({Call::Load, {index, 0, 0}, 0, index * kLanes, 0, false});
  }
  for (uint32_t left = 1 + dice.below(8); left > 0; --left) function.ops.push_back(draw_register_op(dice, is_careful));
  function.ops.push_back({Call::Store, {0, dice.below(3), 0}, 3, 4 * kLanes, 0, dice.one_in(2)});
  std::vector<RegisterFunction> calls{function};
  while (calls.size() < 10) calls.push_back(varied(calls.back(), dice, is_careful));

  return {
      1 + dice.below(2), [calls, is_careful](const Tensors& tensors) {
        std::array<AscendC::LocalTensor<float>, 4> local;
        Buffers buffers;
        AscendC::GlobalTensor<float> input;
        AscendC::GlobalTensor<float> output;
        input.SetGlobalBuffer(reinterpret_cast<float*>(tensors.input));
        output.SetGlobalBuffer(reinterpret_cast<float*>(tensors.output) + AscendC::GetBlockIdx() * 12 * kBufferFloats);
        AscendC::TPipe pipe;
        std::array<AscendC::TBuf<>, 4> declared;
        for (uint32_t index = 0; index < buffers.size(); ++index) {
          pipe.InitBuffer(declared.at(index), kBufferFloats * sizeof(float));
          local.at(index) = declared.at(index).Get<float>();
          buffers.at(index) = reinterpret_cast<float*>(local.at(index).GetPhyAddr());
          if (index != 2) AscendC::DataCopy(local.at(index), input, index == 1 ? kBufferFloats / 2 : kBufferFloats);
        }
        for (size_t call = 0; call < calls.size(); ++call) {
          AscendC::PipeBarrier<PIPE_ALL>();
          call_function(calls[call], buffers);
          if (is_careful || call != 7) AscendC::PipeBarrier<PIPE_ALL>();
          AscendC::DataCopy(output[call * kBufferFloats], local[3], kBufferFloats);
        }
      }};
}

TEST(FastPaths, ChangeNothingOfRandomRegisterFunctions) {
  std::map<std::string, int> tally = compare_paths(draw_register_kernel);
  for (const char* code :
       {"clean", "vf-race", "pipe-race", "uninitialised", "out-of-bounds", "misaligned", "bad-argument"}) {
    EXPECT_GT(tally[code], 0) << code;
  }
}

}  // namespace
}  // namespace ascsim::fast_paths
