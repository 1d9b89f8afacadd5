#include "sim/isa/sync/unit_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "sim/core/core.h"

namespace ascsim {
namespace {

// Both sides count whole fractals of 16 x 16 elements, so the two bits of one always agree.
constexpr int64_t kL0cFractalBytes = 1024;
constexpr uint32_t kWaits = 2;
constexpr uint32_t kWaitsAndFlips = 3;

SyncOp unit_flag_op(Pipe on, Pipe from) {
  SyncOp op(SyncKind::UnitFlag, on);
  op.step.from = from;
  op.step.to = from == Pipe::M ? Pipe::FIX : Pipe::M;
  return op;
}

std::vector<uint16_t> l0c_fractals_of(const Instruction& instruction, int64_t l0c_bytes) {
  std::vector<uint16_t> fractals;
  for (const Access& access : instruction.accesses) {
    if (access.space != Space::L0C) continue;
    access.bytes.clipped_to({0, l0c_bytes}).for_each([&](ByteRange run) {
      for (int64_t at = run.begin / kL0cFractalBytes; at * kL0cFractalBytes < run.end; ++at) {
        if (fractals.empty() || fractals.back() != at) fractals.push_back(static_cast<uint16_t>(at));
      }
    });
  }
  std::sort(fractals.begin(), fractals.end());
  fractals.erase(std::unique(fractals.begin(), fractals.end()), fractals.end());
  return fractals;
}

// The flips of a fractal pair up in program order, as the sets and waits of a flag do: M raises it, FIX lowers it, and
// so on. Flip 2k + 1 is M's, and needs flip 2k.
class UnitFlags final : public BlockState {
 public:
  void wait(const ApiCall& call, Pipe pipe, std::span<const uint16_t> fractals) {
    Core& core = call.core();
    std::vector<Token> awaited;
    Token unissued;
    for (const uint16_t index : fractals) {
      Fractal& fractal = at(index);
      const uint64_t needed = pipe == Pipe::M ? 2 * fractal.raised : 2 * fractal.lowered + 1;
      if (needed == 0) continue;
      Token& token = fractal.token_of(needed);
      if (!token) {
        if (!unissued) unissued = core.device().tokens.make(0);
        ++unissued->missing_signals;
        ++unissued->unissued_signals;
        token = unissued;
      }
      if (std::find(awaited.begin(), awaited.end(), token) == awaited.end()) awaited.push_back(token);
    }
    for (Token& token : awaited) {
      SyncOp op = unit_flag_op(pipe, pipe == Pipe::M ? Pipe::FIX : Pipe::M);
      op.wait_for(std::move(token));
      core.issue(std::move(op));
    }
  }

  void flip(const ApiCall& call, Pipe pipe, std::span<const uint16_t> fractals) {
    Core& core = call.core();
    std::vector<Token> signalled;
    Token fresh;
    for (const uint16_t index : fractals) {
      Fractal& fractal = at(index);
      const uint64_t number = pipe == Pipe::M ? 2 * fractal.raised++ + 1 : 2 * ++fractal.lowered;
      if (pipe == Pipe::M) fractal.last_raise = core.here(pipe);
      Token& token = fractal.token_of(number);
      const bool was_awaited = token != nullptr;
      if (!was_awaited) token = fresh ? fresh : fresh = core.device().tokens.make();
      if (std::find(signalled.begin(), signalled.end(), token) == signalled.end()) {
        signalled.push_back(token);
      } else if (was_awaited) {
        // One step gives the signals of all its fractals.
        --token->missing_signals;
        --token->unissued_signals;
      }
      fractal.forget_served_flips();
    }
    for (Token& token : signalled) {
      SyncOp op = unit_flag_op(pipe, pipe);
      op.signal(std::move(token));
      core.issue(std::move(op));
    }
  }

  void clear() { fractals_.clear(); }

  void at_kernel_exit(const ApiCall& call) override {
    const auto is_up = [](const Fractal& fractal) { return fractal.raised > fractal.lowered; };
    const auto first = std::find_if(fractals_.begin(), fractals_.end(), is_up);
    if (first == fractals_.end()) return;
    call.core().report({.code = Code::FlagMisuse,
                        .severity = Severity::Warning,
                        .message = fmt::format("the unit flag of L0C offset {} is still set when the kernel ends",
                                               (first - fractals_.begin()) * kL0cFractalBytes),
                        .first = {first->last_raise, std::nullopt, "sets it here"},
                        .notes = {{"it survives into the next kernel, whose first Mmad there then waits for ever"}},
                        .help = "copy out all that this call computes, with a unitFlag of 3"});
  }

  void explain_stuck(const SyncStep& wait, Fault& deadlock) const override {
    if (wait.kind != SyncKind::UnitFlag) return;
    deadlock.help =
        wait.to == Pipe::FIX
            ? "give the last Mmad of each result a unitFlag of 3, and copy out no more than it computes"
            : "copy out all of the previous result, with a unitFlag of 3; only the last Mmad of a result may have 3";
  }

 private:
  struct Fractal {
    uint64_t raised = 0;
    uint64_t lowered = 0;
    std::vector<std::pair<uint64_t, Token>> flips;  // by number, those that are or may yet be waited for
    Issue last_raise;

    bool has_issued(uint64_t number) const { return number % 2 == 1 ? number < 2 * raised : number <= 2 * lowered; }
    void forget_served_flips() {
      std::erase_if(flips, [&](const auto& flip) { return has_issued(flip.first) && has_issued(flip.first + 1); });
    }
    Token& token_of(uint64_t number) {
      const auto found =
          std::find_if(flips.begin(), flips.end(), [=](const auto& flip) { return flip.first == number; });
      return found != flips.end() ? found->second : flips.emplace_back(number, nullptr).second;
    }
  };

  Fractal& at(uint16_t index) {
    if (index >= fractals_.size()) fractals_.resize(index + 1);
    return fractals_[index];
  }

  std::vector<Fractal> fractals_;
};

}  // namespace

UnitFlagUse::UnitFlagUse(const ApiCall& call, const Instruction& instruction, uint32_t unit_flag)
    : call_(call), pipe_(instruction.pipe) {
  if ((unit_flag != kWaits && unit_flag != kWaitsAndFlips) || !call.core().kind().is_cube) return;
  std::vector<uint16_t> fractals = l0c_fractals_of(instruction, call.chip().memory_bytes(Space::L0C));
  call.state<UnitFlags>().wait(call, pipe_, fractals);
  if (unit_flag == kWaitsAndFlips) flipped_ = std::move(fractals);
}

void UnitFlagUse::finish() const {
  if (!flipped_.empty()) call_.state<UnitFlags>().flip(call_, pipe_, flipped_);
}

void clear_unit_flags(const ApiCall& call) { call.state<UnitFlags>().clear(); }

}  // namespace ascsim
