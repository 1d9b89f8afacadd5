// Plain values that cross between a binary's host code and the driver.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/host_platform.h"

namespace ascsim::abi {

enum class ParameterKind : uint8_t { Pointer, Bool, Signed, Unsigned, Float, Other };

struct ParameterType {
  ParameterKind kind;
  size_t size;
};

struct KernelEntry {
  void (*function)();
  void (*call)(void (*function)(), const void* const* values);
  const ParameterType* parameters;
  size_t parameter_count;
};

struct HostLaunch {
  const char* kernel;  // as the launch spells it
  int64_t blocks;
  uint64_t dynamic_ub_bytes;
  void* stream;
  bool is_debug_run;  // by ICPU_RUN_KF, which passes the tiling key
  void (*run)(const void* closure);
  const void* closure;
  const void* const* pointers;  // for each argument; null where it is no pointer
  size_t argument_count;
  bool is_simt;  // only binaries with a build for cube cores are sure to have this member
};

// Opens each kernel of a source that has two builds. Gives the function to call in its place, if any.
using KernelCode = void (*)();
KernelCode enter_kernel(const void* within_kernel, const void* frame);

// A separately compiled source, or a program that can be executed. It is static in its image.
struct CompiledUnit {
  const char* manifest;
  size_t manifest_bytes;
  const KernelEntry* const* entries;  // one for each kernel of the manifest that has a symbol
  size_t entry_count;
  char* block_local_begin;  // of the whole image
  char* block_local_end;
};

// By the first constructor of each unit, and by its last destructor.
void register_unit(const CompiledUnit& unit);
void unregister_unit(const CompiledUnit& unit);
// Opens each kernel of a separately compiled source, as enter_kernel does.
KernelCode enter_kernel_of(const CompiledUnit& unit, const void* within_kernel, const void* frame);
// Whether a launch is calling its kernel only to learn which one it is. The kernel then shows its arguments.
bool is_probing();
void show_arguments(const void* const* values, const ParameterType* types, size_t count);

// A KernelMode, which decides the cores of the debug runs that follow.
void set_kernel_mode(int mode);

void launch(const HostLaunch& launch);

// A launch that a graph keeps, and makes on the stream that runs the graph.
struct CapturedLaunch {
  void* closure;
  void (*launch)(void* closure, void* stream);
  void (*destroy)(void* closure);
};

bool is_capturing(void* stream);
void capture_launch(void* stream, const char* kernel, const CapturedLaunch& launch);

void set_tiling_key(uint64_t key);
// A launch tells of each TILING_KEY_IS, and of code that serves whichever key is left.
void test_tiling_key(uint64_t actual, uint64_t tested);
void accept_any_tiling_key();
// `fail` then gets each finding that fails a launch, for the test that is running. Returns true.
bool set_test_failer(void (*fail)(const char* file, int line, const char* text));

struct TestCounts {
  int all;
  int passed_or_failed;
  int skipped;
  int disabled;  // among those that the filter selects
};
// When a GoogleTest program has run its tests.
void count_tests(const TestCounts& counts);

void* allocate_host_mapped(size_t bytes);
void free_host_mapped(void* data);

}  // namespace ascsim::abi
