#pragma once

#include <fmt/core.h>

#include <boost/container/static_vector.hpp>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "ascsim/abi/types.h"
#include "sim/chip/chip.h"
#include "sim/core/block_state.h"
#include "sim/core/instruction.h"
#include "sim/events/fault.h"

namespace ascsim {

class Core;

// Cells of Space::Register, 32 bytes each: results that V leaves for later instructions and for the scalar unit.
enum class ResultRegister : uint8_t { Accumulator, MaxMinCount, CompareMask, SortCounts, SqueezeCount, kCount };

// One call from a kernel into the simulator. Each ABI function opens with one; whatever it then issues or reports
// carries that API's name and the kernel's call stack.
class ApiCall {
 public:
  // Inlined so that the frame address is the ABI function's own.
  [[gnu::always_inline]] explicit ApiCall(const char* api) : core_(enter(api, __builtin_frame_address(0))) {}

  Core& core() const { return core_; }
  const char* name() const;
  const Chip& chip() const;

  // State of one API family, made afresh for every block.
  template <class State>
  State& state() const {
    return states().get<State>();
  }

  // Names each result before the arguments are checked. If they are then refused, it counts as defined from here to the
  // end of its buffer, so that the one fault is not reported again wherever the result is used.
  void will_write(abi::LocalRef result) const { results_.push_back(result); }
  void will_write_global(uintptr_t address) const { global_result_ = address; }

  // Resolves an operand, and reports it if it is misaligned. `operand` is its name in the API: "dst". A cube
  // core skips a call that has an operand in UB.
  Place local(abi::LocalRef tensor, std::string_view operand, uint32_t alignment = 32) const;
  // On a cube core: the same bytes in the UB of one of its block's vector cores (O86).
  Place vector_ub(abi::LocalRef tensor, uint32_t sub_block, std::string_view operand, uint32_t alignment = 32) const;
  Place global(uintptr_t address, std::string_view operand, uint32_t alignment) const;
  Place result(ResultRegister cell) const;
  // UB that an API uses for itself: the first bytes that InitBuffer has not given out.
  Place free_ub() const;

  template <class I>
  void issue(I instruction) const {
    if (!try_run(instruction)) hold(std::make_unique<I>(std::move(instruction)));
  }

  // The steps that composite APIs hide.
  void barrier(Pipe pipe) const;
  void barrier_all() const;
  void load(Place from, void* value, uint32_t bytes, AccessTraits traits = {}) const;
  void store(Place to, const void* value, uint32_t bytes, AccessTraits traits = {}) const;
  // A scalar read-modify-write that bypasses the cache; `update` gets the element's host address.
  void atomic(Place at, uint32_t bytes, bool float_add, const std::function<void(void*)>& update) const;
  // Makes memory hold what V's steps so far leave there, with no edge: for counts that an API returns at once.
  void settle_vector_pipe() const;

  // Reports and carries on. The message gets the API's name in front: "Add: ...".
  void fault(Code code, Severity severity, const std::string& message, std::string help = {}, Cause cause = {}) const;
  // A bad-argument error unless `holds`; returns `holds`.
  template <class... Args>
  bool require(bool holds, fmt::format_string<Args...> message, Args&&... args) const {
    if (!holds) fault(Code::BadArgument, Severity::Error, fmt::format(message, std::forward<Args>(args)...));
    return holds;
  }
  // Ends the run with no verdict.
  [[noreturn]] void unsupported(const std::string& what) const;
  // Writes the kernel's own output, once however often the launch is rerun.
  void print(std::string_view text) const;

 private:
  static Core& enter(const char* api, const void* frame);
  BlockStates& states() const;
  bool try_run(Instruction& instruction) const;
  void hold(std::unique_ptr<Instruction> instruction) const;

  void excuse_results() const;

  Core& core_;
  mutable boost::container::static_vector<abi::LocalRef, 16> results_;  // TransDataTo5HD has the most
  mutable uintptr_t global_result_ = 0;
};

}  // namespace ascsim
