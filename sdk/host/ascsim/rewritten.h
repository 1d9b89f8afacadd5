// What the source rewrite expands to. `ascsim cc` includes this before the user's source.
#pragma once

#if defined(__clang__)
#if __clang_major__ < 14
#error "ascsim needs clang 14 or later: name one in ASCSIM_CLANG"
#endif
// Puts the compiler's version into the preprocessed text, on which the cache is keyed.
static_assert(true, __clang_version__);
#endif

#include <type_traits>
#include <utility>

#include "ascsim/abi/core.h"
#include "ascsim/abi/simt.h"
#include "ascsim/abi/workspace.h"
#include "ascsim/host_abi.h"

// Only the copies that `--fix` tries call this. Gives the id for a sync that is switched on, and otherwise -1.
extern "C" int ascsim_switched_sync(int number, bool lacks_pipe);

#if defined(ASCSIM_SEPARATE)
namespace {
extern const ascsim::abi::CompiledUnit ascsim_unit;  // defined at the end of the unit
}
#endif

namespace ascsim::rewritten {

template <class T>
constexpr abi::ParameterKind kind_of() {
  if constexpr (std::is_pointer_v<T>) return abi::ParameterKind::Pointer;
  if constexpr (std::is_same_v<T, bool>) return abi::ParameterKind::Bool;
  if constexpr (std::is_floating_point_v<T>) return abi::ParameterKind::Float;
  if constexpr (std::is_enum_v<T>) return kind_of<std::underlying_type_t<T>>();
  if constexpr (std::is_signed_v<T>) return abi::ParameterKind::Signed;
  return std::is_unsigned_v<T> ? abi::ParameterKind::Unsigned : abi::ParameterKind::Other;
}

// One longer than the list, which may be empty.
template <class... P>
inline constexpr abi::ParameterType kParameterTypes[sizeof...(P) + 1] = {{kind_of<std::decay_t<P>>(), sizeof(P)}...};

// The numbers are those of ASCENDC_TPL_AIV_ONLY, ASCENDC_TPL_AIC_ONLY, ASCENDC_TPL_MIX_AIV_1_0 and, from 8 on, the
// types of older chips.
ASCSIM_INLINE constexpr abi::TaskType task_type_of_template_key(uint8_t type) {
  if (type >= 8) return abi::TaskType::Undeclared;
  if (type == 0) return abi::TaskType::VectorOnly;
  if (type == 1) return abi::TaskType::CubeOnly;
  return type == 4 ? abi::TaskType::VectorWithBarrier : abi::TaskType::WithCube;
}

// `__mix__(cube, vector)`
ASCSIM_API void declare_mix(int cube_cores, int /*vector_cores*/) {
  abi::declare_task_type(cube_cores != 0 ? abi::TaskType::WithCube : abi::TaskType::VectorWithBarrier, false);
}

// A launch needs the kernel's type before it runs the kernel, and reads it from the names of the instances of this that
// the kernel can reach. `kType` is a KernelMetaType. `kScope` is 0 for a default, 1 for `kKey`, and 2 for a template
// key.
template <int kType, int kScope, uint64_t kKey>
ASCSIM_API void states_type() {
  asm volatile("");
}

constexpr int type_of_mix(int cube_cores, int vector_cores) { return cube_cores == 0 ? 2 : 3 + vector_cores; }

// On a cube core, runs the other build of the calling kernel. While a launch probes, it only says which kernel this is.
template <class... P>
ASCSIM_API bool runs_elsewhere(P... arguments) {
#if defined(ASCSIM_PROBED)
  if (abi::is_probing()) {
    const void* const values[] = {(const void*)__builtin_addressof(arguments)..., nullptr};
    abi::show_arguments(values, kParameterTypes<P...>, sizeof...(P));
  }
#endif
#if defined(ASCSIM_SEPARATE)
  const abi::KernelCode other =
      abi::enter_kernel_of(ascsim_unit, __builtin_return_address(0), __builtin_frame_address(0));
#else
  const abi::KernelCode other = abi::enter_kernel(__builtin_return_address(0), __builtin_frame_address(0));
#endif
  if (other != nullptr) reinterpret_cast<void (*)(P...)>(other)(arguments...);
  return other != nullptr;
}

// For HAVE_WORKSPACE.
template <class Pointer>
ASCSIM_API Pointer user_part_of(Pointer workspace) {
  abi::set_system_workspace((uint8_t*)workspace);
  return (Pointer)abi::user_workspace_on_device((uint8_t*)workspace);
}

// These may land in a constant expression.
ASCSIM_INLINE constexpr void test_key(uint64_t actual, uint64_t tested) {
  if (!__builtin_is_constant_evaluated()) abi::test_tiling_key(actual, tested);
}
ASCSIM_INLINE constexpr void accept_any_key() {
  if (!__builtin_is_constant_evaluated()) abi::accept_any_tiling_key();
}
ASCSIM_INLINE constexpr void skip_cube_branch() {
  if (!__builtin_is_constant_evaluated()) abi::skip_cube_branch();
}

template <class Indices, class... P>
struct Caller;

template <size_t... kIndex, class... P>
struct Caller<std::index_sequence<kIndex...>, P...> {
  ASCSIM_API static void call(void (*function)(), const void* const* values) {
    reinterpret_cast<void (*)(P...)>(function)(*(std::decay_t<P>*)values[kIndex]...);
  }
  template <uint8_t kKernelType>
  ASCSIM_API static void call_as(void (*function)(), const void* const* values) {
    states_type < kKernelType<4 ? kKernelType : kKernelType - 2, 2, 0>();
    abi::declare_task_type(task_type_of_template_key(kKernelType), true);
    call(function, values);
  }
};

template <class... P>
abi::KernelEntry entry_of(void (*kernel)(P...)) {
  return {reinterpret_cast<void (*)()>(kernel), Caller<std::index_sequence_for<P...>, P...>::call,
          kParameterTypes<P...>, sizeof...(P)};
}

// For a template key that selects the kernel's type.
template <uint8_t kKernelType, class... P>
abi::KernelEntry typed_entry_of(void (*kernel)(P...)) {
  abi::KernelEntry entry = entry_of(kernel);
  entry.call = Caller<std::index_sequence_for<P...>, P...>::template call_as<kKernelType>;
  return entry;
}

template <size_t kIndex, class Kernel>
struct Parameter;
template <class First, class... Others>
struct Parameter<0, void(First, Others...)> {
  using Type = std::decay_t<First>;
};
template <size_t kIndex, class First, class... Others>
struct Parameter<kIndex, void(First, Others...)> : Parameter<kIndex - 1, void(Others...)> {};
template <size_t kIndex, class Kernel>
using ParameterOf = typename Parameter<kIndex, Kernel>::Type;

// The vendor's launches in `ascendc_library` take `void*` for each pointer, and return a status.
struct AnyPointer {
  ASCSIM_INLINE AnyPointer(void* pointer) : address(pointer) {}
  template <class T>
  ASCSIM_INLINE operator T*() const {
    return static_cast<T*>(address);
  }

  void* address;
};

#if defined(ASCSIM_LAUNCH_STUBS)
template <class Argument>
using Passed = std::conditional_t<std::is_same_v<Argument, void*>, AnyPointer, Argument>;
using LaunchResult = uint32_t;
#else
template <class Argument>
using Passed = Argument;
using LaunchResult = void;
#endif

// The compile knows this name: all that it calls is device code.
template <class Body>
void run_on_core(const void* body) {
  (*static_cast<const Body*>(body))();
}

template <class T>
const void* pointer_in(const T& argument) {
  if constexpr (std::is_pointer_v<T>) return (const void*)argument;
  return nullptr;
}

// Holds a launch's configuration until its arguments come.
template <class Kernel>
class Launcher {
 public:
  Launcher(const char* name, Kernel kernel) : kernel_(kernel) { launch_.kernel = name; }

  // Older sources pass a null pointer in second place.
  template <class Size = int>
  Launcher& configure(int64_t blocks, Size dynamic_ub_bytes = 0, void* stream = nullptr) {
    launch_.blocks = blocks;
    if constexpr (std::is_convertible_v<Size, uint64_t>) launch_.dynamic_ub_bytes = dynamic_ub_bytes;
    launch_.stream = stream;
    return *this;
  }

  // A pure SIMT kernel: each block is one SIMT call.
  Launcher& configure(abi::Dim3 grid, abi::Dim3 threads, uint64_t dynamic_ub_bytes, void* stream) {
    grid_ = grid;
    threads_ = threads;
    is_simt_ = launch_.is_simt = true;
    const double blocks = static_cast<double>(grid.x) * grid.y * grid.z;
    return configure(blocks < INT32_MAX ? static_cast<int64_t>(blocks) : INT32_MAX, dynamic_ub_bytes, stream);
  }

  Launcher& configure_debug_run(int64_t blocks) {
    launch_.is_debug_run = true;
    return configure(blocks);
  }

  template <class... Argument>
  LaunchResult operator()(Argument... arguments) {
    if (abi::is_capturing(launch_.stream)) {
      capture(arguments...);
      return LaunchResult();
    }
    const auto run_once = [&] { call<Passed<Argument>...>(arguments...); };
    const auto body = [&] { runs_threads() ? call_threads("<<<>>>", threads_, grid_, run_once) : run_once(); };
    const void* const pointers[] = {pointer_in(arguments)..., nullptr};
    launch_.run = run_on_core<decltype(body)>;
    launch_.closure = &body;
    launch_.pointers = pointers;
    launch_.argument_count = sizeof...(Argument);
    abi::launch(launch_);
    return LaunchResult();
  }

 private:
  ASCSIM_INLINE bool runs_threads() const {
#if defined(ASCSIM_PROBED)
    return is_simt_ && !abi::is_probing();
#else
    return is_simt_;
#endif
  }

  // Not instrumented, as it may run after the program has ended.
  template <class Closure>
  ASCSIM_API static void destroy(void* closure) {
    delete static_cast<Closure*>(closure);
  }

  template <class... Argument>
  void capture(Argument... arguments) const {
    // The kernel's closure holds references, which would not last until the graph runs.
    if (!std::is_empty_v<Kernel>) abi::unsupported("the capture of a launch through a local variable");
    auto again = [launcher = *this, arguments...](void* stream) mutable {
      launcher.launch_.stream = stream;
      launcher(arguments...);
    };
    using Again = decltype(again);
    abi::capture_launch(launch_.stream, launch_.kernel,
                        {new Again(again), [](void* closure, void* stream) { (*static_cast<Again*>(closure))(stream); },
                         destroy<Again>});
  }

  // Each block gets its own copy of the arguments.
  template <class... Argument>
  void call(Argument... arguments) {
    kernel_(arguments...);
  }

  Kernel kernel_;
  abi::HostLaunch launch_{};
  bool is_simt_ = false;
  abi::Dim3 grid_;
  abi::Dim3 threads_;
};

// An operand of a conditional whose other one is an `Other`. As on the device, a narrow float beats an integer, and
// yields to a wider float.
template <class Other, class T>
ASCSIM_INLINE constexpr decltype(auto) beside(T&& value) {
  using Own = std::decay_t<T>;
  using Rival = std::decay_t<Other>;
  if constexpr ((std::is_class_v<Rival> && (std::is_integral_v<Own> || std::is_enum_v<Own>)) ||
                (std::is_class_v<Own> && std::is_floating_point_v<Rival>)) {
    return static_cast<Rival>(value);
  } else {
    return static_cast<std::conditional_t<std::is_class_v<Own>, Own, T>>(value);
  }
}

// `Declaration` is a struct that has the arrays of one `__ubuf__` declaration as its members.
template <class Array, class Declaration, int kIndex>
ASCSIM_API Array& static_ub_array() {
  static char key;
  return *(Array*)abi::static_ub(&key, sizeof(Array), alignof(Declaration));
}

template <class Array, class Declaration, int kIndex, abi::Memory kMemory, size_t kAlignment>
ASCSIM_API Array& static_cube_array() {
  static char key;
  return *(Array*)abi::static_array(kMemory, &key, sizeof(Array),
                                    alignof(Declaration) > kAlignment ? alignof(Declaration) : kAlignment);
}

template <class Array>
ASCSIM_API Array& dynamic_ub_array() {
  return *(Array*)abi::dynamic_ub();
}

}  // namespace ascsim::rewritten

#if defined(ASCSIM_REWRITE) || defined(__CUDA__)  // the second for an editor
// A built-in of the device's compiler, which makes a constant of a tiling's bytes.
template <class T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t bytes[sizeof(T)];
  } copy{};
  for (size_t i = 0; i < sizeof(T); ++i) copy.bytes[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}
#endif
