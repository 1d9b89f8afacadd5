#pragma once

#include <span>
#include <vector>

#include "sim/core/instruction.h"
#include "sim/memory/bounds.h"
#include "sim/memory/undefined_flow.h"

namespace ascsim {

// Takes one instruction through bounds, dataflow and effect.
class Executor final : public WriteLog {
 public:
  Executor(CoreMemory& memory, UndefinedFlow& flow, UndefinedFlow::Report report)
      : memory_(memory), flow_(flow), report_(std::move(report)) {}

  // Afterwards the instruction's accesses list only what was really touched. Without `tracked`, only values move.
  void run(Instruction& instruction, const Issue& issue, bool tracked);

  // Of the last tracked instruction.
  bool changed(const Access& write, ByteRange range) const override;

 private:
  // Bytes as they were before the effect. Undefined ones are equal to nothing, and are not kept.
  struct Overwritten {
    const Access* write;
    ByteRange bytes;
    int64_t kept_at;  // in kept_bytes_, or negative
  };

  void admit(Instruction& instruction, const Issue& issue, size_t first_access);
  void report_overruns(const Instruction& instruction, const Issue& issue);
  void clip(Access& access) const;
  bool reads_undefined(const Instruction& instruction);
  void keep_overwritten(const Instruction& instruction);
  void execute(const Instruction& instruction);

  CoreMemory& memory_;
  UndefinedFlow& flow_;
  UndefinedFlow::Report report_;

  bool trespasses_ = false;
  Trespass::Outcome outcome_ = Trespass::Outcome::Allowed;
  ByteRange allocation_;
  Space protected_space_ = Space::UB;
  std::vector<ByteRange> protected_;

  std::vector<Overwritten> overwritten_;
  std::vector<std::byte> kept_bytes_;
};

}  // namespace ascsim
