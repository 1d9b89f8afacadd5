#include "sim/core/api_call.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "sim/core/core.h"
#include "sim/core/flag_turns.h"
#include "sim/core/host.h"
#include "sim/core/kept_contents.h"
#include "sim/core/printed.h"

namespace ascsim {
namespace {

constexpr int64_t kResultRegisterBytes = 32;
static_assert(static_cast<int64_t>(ResultRegister::kCount) * kResultRegisterBytes <= kResultRegisterFileBytes);

void check_alignment(const ApiCall& call, Place place, std::string_view operand, uint32_t alignment) {
  if (place.offset % alignment == 0) [[likely]]
    return;
  call.core().note_misaligned_operand();
  const std::string message = fmt::format("{} must start on {} bytes, but it lies at {} offset {}", operand, alignment,
                                          name_of(place.space), place.offset);
  call.core().report({.code = Code::Misaligned,
                      .message = fmt::format("{}: {}", call.name(), message),
                      .first = {call.core().here(Pipe::S)},
                      .memory = place.space,
                      .cause = misaligned_at(place)});
}

bool stays_out_of_cube_memories(const ApiCall& call, const Instruction& instruction) {
  for (const Access& access : instruction.accesses) {
    if (access.space < Space::L1 || access.space > Space::SparseIndex) continue;
    return call.require(false, "an operand lies in {}, which the vector unit cannot reach", name_of(access.space));
  }
  return true;
}

// The alignment of the widest scalar that the bytes could be.
uint32_t natural_alignment(uint32_t bytes) { return bytes <= 8 ? bytes & -bytes : 1; }

}  // namespace

Core& ApiCall::enter(const char* api, const void* frame) {
  if (running.core == nullptr)
    stop_host(Stop::Reason::Unsupported, fmt::format("{} outside a kernel launch", api), frame);
  running.core->enter(api, frame);
  return *running.core;
}

const char* ApiCall::name() const { return core_.api(); }
const Chip& ApiCall::chip() const { return core_.device().chip(); }
BlockStates& ApiCall::states() const { return core_.states(); }
void ApiCall::hold(std::unique_ptr<Instruction> instruction) const { core_.hold(std::move(instruction)); }

bool ApiCall::try_run(Instruction& instruction) const {
  if (instruction.pipe == Pipe::V && !core_.kind().is_cube && !stays_out_of_cube_memories(*this, instruction)) {
    return true;
  }
  if (instruction.cost.kind == CostClass::Transfer) state<FlagTurns>().before_copy(core_, instruction);
  state<KeptContents>().before(instruction, core_);
  if (!core_.has_misaligned_operand()) return core_.try_run(instruction);
  // The bare description keeps its footprint and cost, and has no effect. It lacks the writes that follow from data.
  const auto writes_tensor = [](const Access& access) { return access.writes() && access.space != Space::Register; };
  if (std::ranges::none_of(instruction.accesses, writes_tensor)) excuse_results();
  auto refused = std::make_unique<Instruction>(instruction);
  if (!core_.try_run(*refused)) core_.hold(std::move(refused));
  return true;
}

Place ApiCall::local(abi::LocalRef tensor, std::string_view operand, uint32_t alignment) const {
  const Place place = core_.memory().local(tensor);
  if (core_.kind().is_cube == (place.space == Space::UB)) [[unlikely]] {
    core_.kind().is_cube ? core_.skip_call() : core_.memory().note_sharing(place.space);
  }
  check_alignment(*this, place, operand, alignment);
  return place;
}

Place ApiCall::vector_ub(abi::LocalRef tensor, uint32_t sub_block, std::string_view operand, uint32_t alignment) const {
  CoreMemory& memory = core_.memory();
  Place place = memory.start_of(sub_block == 0 ? Space::FirstUB : Space::SecondUB) + memory.local(tensor).offset;
  place.buffer = tensor.buffer;
  const uint32_t vector_cores = core_.pass().placement.mix.vector;
  if (!require(sub_block < vector_cores,
               "{} lies in the UB of vector core {} of the block, but this kernel's type gives a block {}", operand,
               sub_block, vector_cores == 0 ? "none" : "only one")) {
    core_.skip_call();
  }
  memory.note_sharing(place.space);
  check_alignment(*this, place, operand, alignment);
  return place;
}

Place ApiCall::global(uintptr_t address, std::string_view operand, uint32_t alignment) const {
  const Place place = core_.memory().global(address);
  if (place.buffer != kNoBuffer) check_alignment(*this, place, operand, alignment);
  return place;
}

Place ApiCall::result(ResultRegister cell) const {
  return core_.memory().registers() + static_cast<int64_t>(cell) * kResultRegisterBytes;
}

Place ApiCall::free_ub() const {
  const CoreMemory& memory = core_.memory();
  return memory.local({memory.ub_address(), kNoBuffer}) + std::max(memory.given_out_end, memory.static_end);
}

void ApiCall::barrier(Pipe pipe) const { core_.issue_barrier(pipe); }
void ApiCall::barrier_all() const {
  if (!core_.skips_call()) core_.issue(SyncOp(SyncKind::BarrierAll, Pipe::S));
}
void ApiCall::settle_vector_pipe() const { core_.settle_pipe(Pipe::V, /*effects_too=*/true); }

void ApiCall::load(Place from, void* value, uint32_t bytes, AccessTraits traits) const {
  // Any other load returns its value, which cannot be followed.
  if (bytes >= 8 && std::string_view(name()) == "GET_TILING_DATA") core_.scalar().begin_copy(value, bytes);
  const bool is_admitted = core_.scalar().admit(from, bytes, AccessKind::Read, traits, natural_alignment(bytes));
  core_.scalar().end_copy();
  if (is_admitted) {
    std::memcpy(value, from.data(), bytes);
  } else {
    std::memset(value, 0, bytes);
  }
}

void ApiCall::store(Place to, const void* value, uint32_t bytes, AccessTraits traits) const {
  if (!core_.scalar().admit(to, bytes, AccessKind::Write, traits, natural_alignment(bytes))) return;
  std::memcpy(to.data(), value, bytes);
  core_.scalar().settle();
}

void ApiCall::atomic(Place at, uint32_t bytes, bool float_add, const std::function<void(void*)>& update) const {
  const AccessTraits traits{.bypasses_cache = true, .float_add = float_add};
  if (!core_.scalar().admit(at, bytes, AccessKind::Atomic, traits, natural_alignment(bytes))) return;
  update(at.data());
  core_.scalar().settle();
}

void ApiCall::fault(Code code, Severity severity, const std::string& message, std::string help, Cause cause) const {
  if (code == Code::BadArgument && severity == Severity::Error) excuse_results();
  core_.report({.code = code,
                .severity = severity,
                .message = fmt::format("{}: {}", name(), message),
                .first = {core_.here(Pipe::S)},
                .help = std::move(help),
                .cause = std::move(cause)});
}

void ApiCall::excuse_results() const {
  if (!core_.pass().gives_verdict()) return;
  CoreMemory& memory = core_.memory();
  const auto excuse = [&](Place start) {
    const ByteRange rest = memory.bounds(start.space, start.buffer).intersection({start.offset, INT64_MAX});
    if (!rest.empty()) memory.undefined(start.space, start.buffer).assign(rest, kDefinedTag);
  };
  for (const abi::LocalRef result : results_) {
    if (result.address != 0) excuse(memory.local(result));
  }
  if (global_result_ != 0) excuse(memory.global(global_result_));
}

void ApiCall::unsupported(const std::string& what) const {
  core_.stop_launch(Stop::Reason::Unsupported, fmt::format("ascsim does not model {}", what));
}

void ApiCall::print(std::string_view text) const {
  core_.device().lasting_states.get<Printed>().by_any_kernel = true;
  std::fwrite(text.data(), 1, text.size(), stdout);
}

}  // namespace ascsim
