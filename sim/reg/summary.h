#pragma once

#include <array>
#include <vector>

#include "sim/core/block_state.h"
#include "sim/reg/program.h"
#include "sim/reg/signature.h"

namespace ascsim::reg {

class UbPort;

// Longer programs all share one place among the kept, which bounds the memory.
inline constexpr size_t kMostStepsKept = size_t{1} << 14;

// What observers see of a program that has run.
class Summary {
 public:
  // Returns false if it had something to report.
  bool describe(Program& program, UbPort& port);

  RegisterTrace trace() const { return {shapes_, runs_, std::span(accesses_).first(apis_.size()), apis_, identity_}; }
  // The trace's lines, then the write of AR if there is one.
  std::span<const Access> accesses() const { return accesses_; }

 private:
  uint32_t line_of(const Step& step, AccessClass access);
  void add_runs(const Program& program, const Step& step, RegisterStep& shape, UbPort& port);

  uint64_t identity_ = 0;
  bool is_clean_ = true;
  std::vector<RegisterStep> shapes_;
  std::vector<ByteRange> runs_;
  std::vector<Access> accesses_;
  std::vector<const char*> apis_;
  std::vector<ByteRange> open_runs_;  // of each line, and not yet in its footprint
  uint32_t last_line_ = 0;
};

// A tiled kernel calls the same function on the same few buffers, on every core. One launch's latest summaries are
// kept, so that liveness, races and the schedule are worked out once for each.
class Summaries final : public BlockState {
 public:
  // The result lasts until the next call.
  const Summary& of(Program& program, Signature& signature, UbPort& port);

 private:
  struct Kept {
    Signature signature;
    Summary summary;
  };

  std::array<Kept, 16> kept_;
  size_t described_ = 0;
};

}  // namespace ascsim::reg
