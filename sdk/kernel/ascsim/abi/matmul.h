// What the Matmul library needs besides the basic API: its findings, its memory, and requests from vector cores.
#pragma once

#include "ascsim/abi/sync.h"
#include "ascsim/abi/types.h"

namespace ascsim::abi::matmul {

// Until end_call, every step and finding has this name and the caller's place in the source.
void begin_call(const char* api);
void end_call();
// Around a callback, whose steps are the kernel's own.
void suspend_call();
void resume_call();

enum class Verdict : uint8_t { Warning, Error, Fatal };

// A bad argument. Each `{}` stands for a number. Fatal ends the block.
void report(Verdict verdict, const char* format, int64_t first = 0, int64_t second = 0);

// What the constraints on a tiling depend on.
struct TilingUse {
  const int32_t* fields;  // of a TCubeTiling
  ElementType a;
  ElementType b;
  ElementType bias;
  bool a_is_in_l1;
  bool b_is_in_l1;
  bool may_turn;  // A may be transposed, or B may not be
  bool is_scaled;
  bool is_sparse;
  bool loads_many;  // an MDL configuration
  bool limits_steps;
};

void check_tiling(const TilingUse& use);

// The library's own code takes no time. This charges that of the vendor's, which a constant tiling shortens.
enum class ScalarWork : uint8_t { Tile, Block, Load };
void spend(ScalarWork work, bool has_constant_tiling);

// Zeroed storage that lasts for the block.
void* core_state(uint32_t bytes);
// All Matmul objects of a core use the same bytes of a memory. The TPipe gives as many as the largest needs.
uintptr_t shared_buffer(Memory memory, uint32_t bytes);

// On a vector core (O89 to O91). A request follows the earlier work of the pipe `behind`.
void connect(uint32_t objects, uintptr_t workspace, bool through_ssbuffer);
void disconnect();
void post(const void* request, uint32_t bytes, PipeName behind);
// The next request writes its result only after the work that this pipe has been given so far.
void hold_result_behind(PipeName pipe);
void await_reply(uint32_t object, PipeName pipe, bool holds_copies_out);

// Tensors in UB reach the cube core through the system workspace. Each `place` holds one input at a time.
uintptr_t stage_input(uint32_t place, LocalRef tensor, uint32_t bytes);
uintptr_t stage_result(uint32_t bytes);
void fetch_result(LocalRef tensor, uintptr_t from, uint32_t bytes);

// On a cube core.
inline constexpr int32_t kAnyClient = -1;
uint32_t clients();
// Gives the sub-block that sent the request, and makes it the current call. Negative once `from` has disconnected.
int32_t receive(void* request, uint32_t bytes, int32_t from);
void reply(uint32_t client, uint32_t object);

}  // namespace ascsim::abi::matmul
