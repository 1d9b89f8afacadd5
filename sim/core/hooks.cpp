// What clang's instrumentation calls in a kernel binary. No sanitizer runtime is linked: these are the runtime.
#include <fmt/core.h>

#include <cstdint>
#include <cstring>
#include <string>

#include "ascsim/abi/operand_watch.h"
#include "sim/code/scalar_code.h"
#include "sim/core/core.h"
#include "sim/core/host.h"
#include "sim/core/lane_trace.h"
#include "sim/core/pointer_access.h"

namespace ascsim {
namespace {

[[gnu::always_inline]] inline void* on_move(void* to, const void* from, size_t bytes) {
  if (running.core == nullptr) {
    note_host_copy(to, from, bytes);
  } else if (!running.own_stack.contains(reinterpret_cast<uintptr_t>(from))) {
    running.core->scalar().begin_copy(to, static_cast<int64_t>(bytes));
  }
  on_access(from, bytes, AccessKind::Read, false, 1);
  on_access(to, bytes, AccessKind::Write, false, 1);
  if (running.core != nullptr) running.core->scalar().end_copy();
  return std::memmove(to, from, bytes);
}

[[gnu::always_inline]] inline void* on_fill(void* to, int value, size_t bytes) {
  on_access(to, bytes, AccessKind::Write, false, 1);
  return std::memset(to, value, bytes);
}

[[noreturn, gnu::always_inline]] inline void fail(Code code, const char* api, const std::string& message) {
  if (running.core == nullptr) fail_in_host(code, message, __builtin_frame_address(0), 0);
  running.core->enter(api, __builtin_frame_address(0));
  running.core->die({code, Severity::Error, message, {running.core->here(Pipe::S)}});
}

[[gnu::always_inline]] inline void warn_of_division_in_host() {
  report_in_host({.code = Code::Crash,
                  .severity = Severity::Warning,
                  .message = "integer division by zero (in host code)",
                  .notes = {{"it traps on x86 unless the compiler drops it, and gives 0 on Arm"}},
                  .cause = {"host code divides by zero"}});
}

// What clang passes for an index that is out of bounds.
struct TypeDescriptor {
  uint16_t kind;
  uint16_t info;  // of an integer: twice the logarithm of its bits, plus one if it is signed

  // In quotes.
  const char* name() const { return reinterpret_cast<const char*>(this + 1); }
};

struct OutOfBoundsData {
  const char* file;
  uint32_t line;
  uint32_t column;
  const TypeDescriptor* array;
  const TypeDescriptor* index;
};

std::string describe_overrun(const OutOfBoundsData& data, uintptr_t index) {
  const int bits = 1 << (data.index->info >> 1);
  // A wider one is passed by its address.
  if (bits > 64) return fmt::format("an index is outside the array of type {}", data.array->name());
  const int64_t with_sign = static_cast<int64_t>(index << (64 - bits)) >> (64 - bits);
  return fmt::format("index {} is outside the array of type {}",
                     (data.index->info & 1) != 0 ? std::to_string(with_sign) : std::to_string(index),
                     data.array->name());
}

}  // namespace
}  // namespace ascsim

using ascsim::AccessKind;
using ascsim::Code;

#define ASCSIM_ACCESS_HOOKS(prefix, bytes, is_volatile, alignment)           \
  void __tsan_##prefix##read##bytes(void* at) {                              \
    ascsim::on_access(at, bytes, AccessKind::Read, is_volatile, alignment);  \
  }                                                                          \
  void __tsan_##prefix##write##bytes(void* at) {                             \
    ascsim::on_access(at, bytes, AccessKind::Write, is_volatile, alignment); \
  }

// The compiler calls an access aligned once it is on 8 bytes.
#define ASCSIM_HOOKS_OF_SIZE(bytes)                               \
  ASCSIM_ACCESS_HOOKS(, bytes, false, std::min(bytes, 8))         \
  ASCSIM_ACCESS_HOOKS(volatile_, bytes, true, std::min(bytes, 8)) \
  ASCSIM_ACCESS_HOOKS(unaligned_, bytes, false, 1)                \
  ASCSIM_ACCESS_HOOKS(unaligned_volatile_, bytes, true, 1)

extern "C" {

ASCSIM_HOOKS_OF_SIZE(1)
ASCSIM_HOOKS_OF_SIZE(2)
ASCSIM_HOOKS_OF_SIZE(4)
ASCSIM_HOOKS_OF_SIZE(8)
ASCSIM_HOOKS_OF_SIZE(16)

// Called by the instrumentation, and of no concern to a device.
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void** /*at*/) {}
void __tsan_vptr_update(void** /*at*/, void* /*value*/) {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

// Clang 14 calls the C library, which the link wraps; later versions call hooks.
void* __wrap_memcpy(void* to, const void* from, size_t bytes) { return ascsim::on_move(to, from, bytes); }
void* __wrap_memmove(void* to, const void* from, size_t bytes) { return ascsim::on_move(to, from, bytes); }
void* __wrap_memset(void* to, int value, size_t bytes) { return ascsim::on_fill(to, value, bytes); }
void* __tsan_memcpy(void* to, const void* from, size_t bytes) { return ascsim::on_move(to, from, bytes); }
void* __tsan_memmove(void* to, const void* from, size_t bytes) { return ascsim::on_move(to, from, bytes); }
void* __tsan_memset(void* to, int value, size_t bytes) { return ascsim::on_fill(to, value, bytes); }

void __sanitizer_cov_trace_pc() {
  using ascsim::running;
  const auto block = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  if (running.lane != nullptr) {
    running.lane->add_block(block);
  } else if (running.code != nullptr) {
    const uint32_t* weight = running.code->recent_weight(block);
    running.instructions += weight != nullptr ? *weight : running.code->weigh(block);
  }
  if (++running.basic_blocks < running.turn_ends_at) [[likely]]
    return;
  if (running.core != nullptr) {
    running.core->enter("", __builtin_frame_address(0));
  } else {
    ascsim::check_host_stop(__builtin_frame_address(0));
  }
  asm volatile("");
}

// `ascsim cc` puts it before the copy of a loop that polls.
void ascsim_expect_poll() {
  if (ascsim::running.core != nullptr) ascsim::running.core->expect_poll();
}

// And this before an access through a pointer to a local array.
void ascsim_check_index(int64_t index, int64_t length) {
  if (index >= 0 && index < length) [[likely]]
    return;
  ascsim::fail(Code::OutOfBounds, "array index",
               fmt::format("index {} is outside a local array of at most {} elements", index, length));
}

// Host code goes on to the division itself, which traps as it would in the program's own build. It cannot where the
// call has no `source`, and so comes from where a quotient is read (compile/language/divisions.h).
void __ubsan_handle_divrem_overflow(void* source, uintptr_t /*dividend*/, uintptr_t /*divisor*/) {
  if (ascsim::running.core != nullptr || source == nullptr)
    ascsim::fail(Code::Crash, "division", "integer division by zero");
  ascsim::warn_of_division_in_host();
}

// The quotient of a constructor's division by a constant 0, which no compiler would leave to trap.
uint64_t ascsim_zero_divisor() {
  constexpr uint64_t kUndefined = UINT64_MAX / UINT8_MAX * ascsim::abi::kUndefinedByte;
  ascsim::Core* core = ascsim::running.core;
  if (core == nullptr) {
    ascsim::warn_of_division_in_host();
    return kUndefined;
  }
  core->enter("division", __builtin_frame_address(0));
  core->report({.code = Code::Uninitialised,
                .severity = ascsim::Severity::Warning,
                .message = "a constructor divides by a constant 0, which leaves the quotient undefined",
                .first = {core->here(ascsim::Pipe::S)},
                .help = "this is harmless only if nothing reads the quotient",
                .cause = {"a constructor divides by zero"}});
  return kUndefined;
}

void __ubsan_handle_out_of_bounds_abort(void* data, uintptr_t index) {
  ascsim::fail(Code::OutOfBounds, "array index",
               ascsim::describe_overrun(*static_cast<const ascsim::OutOfBoundsData*>(data), index));
}

void __ubsan_handle_missing_return(void* /*source*/) {
  ascsim::fail(Code::Crash, "return", "this function reached its end without returning a value");
}

void __ubsan_handle_builtin_unreachable(void* /*source*/) {
  ascsim::fail(Code::Crash, "unreachable", "code that is marked unreachable was reached");
}

void __wrap___assert_fail(const char* condition, const char* /*file*/, unsigned /*line*/, const char* /*function*/) {
  ascsim::fail(Code::Assertion, "assert", fmt::format("assertion failed: {}", condition));
}

void __wrap_abort() { ascsim::fail(Code::Crash, "abort", "abort() was called"); }

}  // extern "C"
