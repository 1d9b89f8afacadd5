// What the host libraries share while a program runs. They use it under a HostLock.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "acl/acl.h"
#include "hazard/launch_accesses.h"
#include "hazard/stream_races.h"
#include "run/acl/host.h"
#include "run/acl/launch.h"
#include "run/acl/loaded_code.h"
#include "run/acl/page_guards.h"
#include "run/acl/process_state.h"
#include "run/acl/report_channel.h"
#include "run/acl/stream_work.h"
#include "sim/memory/global_memory.h"
#include "sim/memory/mapping.h"

namespace ascsim::tool {

struct GraphTask {
  std::string name;  // empty for a step that only orders others
  std::function<aclError(aclrtStream)> run;
  aclrtStream stream;  // on which it was captured
  SiteId site;
};

// Host memory that streams copy after the call has returned.
struct PinnedBlock {
  uintptr_t address = 0;
  size_t size = 0;
  uint32_t number = 0;
  std::string name{};
  std::unique_ptr<Mapping> mapping{};  // null for the program's own memory, which it has registered
  PinnedPages pages{};
};

// What the kernels that a launch calls have said of themselves.
struct Probe {
  std::vector<const void*> kernels{};
  const abi::CompiledUnit* unit = nullptr;  // of the first, if it was compiled separately
  std::optional<std::vector<Launch::Value>> values{};
};

// Its address is the handle that the program holds.
struct Handle {
  enum class Kind : uint8_t { Context, Stream, Event, Notify, Graph };

  Kind kind;
  bool is_live = true;
  std::thread::id thread = std::this_thread::get_id();  // that made it
  uint32_t flags = 0;
  Handle* capture = nullptr;  // the unfinished graph that a stream feeds, or in which an event was recorded

  // Of a context.
  Handle* default_stream = nullptr;
  int32_t device = 0;

  // Of a stream.
  hazard::StreamId stream_id = hazard::kHostStream;
  uint32_t priority = 0;

  // Of an event or a notify.
  std::optional<double> recorded_at_us{};
  std::shared_ptr<hazard::StreamProgress>
      progress{};              // as of its latest record; a graph sets it each time that it runs
  bool awaits_record = false;  // a wait that comes before the record blocks; else it does nothing
  bool was_reset = false;

  // Of a graph.
  const void* origin = nullptr;  // the stream that began it
  std::vector<GraphTask> tasks{};
  std::map<aclrtStream, Handle*> branches{};  // for each other stream that was captured, the one that runs its tasks
  aclmdlRICaptureMode mode = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;  // while it is being captured
};

// Which handlers run when a program ends.
enum class Ending : uint8_t { Exit, QuickExit, Immediate };

struct HostState {
  struct ExitHandler {
    void (*run)(void*);
    void* argument;
  };

  Device& device;
  KernelBinary* program;  // null in an adopted process
  Host::Launcher launcher;
  std::function<void()> tell_parent;
  std::function<void(const hazard::Finding&)> report_race = [](const hazard::Finding& /*race*/) {};

  LoadedCode code{device};
  std::string program_name{};
  std::optional<ReportChannel> forks{};
  std::optional<ProcessState> process{};  // from loading until the program has ended
  ReportChannel::News news_of_forks{};
  std::vector<std::string> unchecked{};

  std::optional<CoreMix> mix_of_debug_runs{};  // by SetKernelMode
  std::optional<Probe> probe{};                // while find_kernel() looks for the kernel of a launch
  std::optional<bool> is_constructed{};        // empty until the binary is loaded
  std::optional<int> exit_status{};
  Ending ending = Ending::Exit;
  bool has_exited = false;
  std::vector<ExitHandler> exit_handlers{};
  std::vector<ExitHandler> quick_exit_handlers{};
  std::exception_ptr driver_failure{};  // kept apart from the program's own exceptions

  std::function<std::vector<Host::TestMessage>()> messages_of_launch{};
  void (*fail_test)(const char* file, int line, const char* text) = nullptr;
  std::vector<Host::TestMessage> test_messages{};  // here, since failing a test may end the program

  std::string unwritten_argument{};       // the first that a complete launch left undefined in every byte
  std::set<BufferId> launch_arguments{};  // of all launches
  std::vector<GlobalMemory::Allocation*> latest_arguments{};  // valid during that launch
  std::set<BufferId> next_outputs{};                          // which the next launch is meant to write
  uint64_t initialisations = 0;
  int device_users = 0;  // each aclrtSetDevice needs its own aclrtResetDevice
  std::map<const void*, std::unique_ptr<Handle>> handles{};
  std::map<int32_t, Handle*> default_contexts{};          // by device
  int32_t latest_device = 0;                              // for threads that have set none
  std::map<std::thread::id, Handle*> current_contexts{};  // of the threads that have chosen one
  std::map<uintptr_t, PinnedBlock> pinned_blocks{};
  uint32_t pinned_blocks_made = 0;
  size_t allocations_made = 0;
  void* hardware_sync_address = nullptr;
  uint64_t tiling_key = 0;
  double elapsed_us = 0;
  double synchronized_at_us = 0;
  uint64_t launch_timeout_us = 0;  // 0: none
  bool stops_on_failure = false;   // streams take no work once a launch has failed
  bool has_failed_launch = false;

  hazard::StreamRaces streams{};
  std::optional<hazard::LaunchAccesses> launch_accesses{};
  std::set<BufferId> device_allocations{};               // the live ones that streams reach
  std::set<std::pair<SiteId, BufferId>> dereferences{};  // by host code, which have been reported
  std::vector<BufferId> released_ids{};                  // which a busy stream may still name
  hazard::StreamId task_stream = hazard::kHostStream;
  GuardedPages guarded{};
  SiteId captured_site = kNoSite;  // of the task of a graph that is running

  aclError last_error = ACL_SUCCESS;
  aclError launch_error = ACL_SUCCESS;  // for the next synchronisation to return
  std::string recent_message{};
  std::string message_handed_out{};

  // A finding at the host's line, which the running test hears of too.
  void report(Fault fault);
  // Tells the running test, and the first process, of new findings.
  void pass_on_findings();
  // Reports why a call failed, and keeps that for the program to ask about. Returns `code`. It is an error if a launch,
  // a copy or a wait is lost with it.
  aclError refuse(aclError code, std::string_view call, std::string_view reason, Severity severity = Severity::Error);
  void warn(std::string_view call, std::string_view reason);
  // Fails the running test, or prints for it, what is in `test_messages` from this one on.
  void deliver_test_messages(size_t first) const;
  // Null unless the handle is live and of that kind.
  Handle* find(const void* handle, Handle::Kind kind) const;
  Handle& create(Handle::Kind kind);
  Handle& create_stream(Remark origin);
  Handle& default_context(int32_t device_number);
  // Of the calling thread.
  Handle& context();
  // The handle must be a stream's, or null for the default stream of that context.
  Handle& stream(aclrtStream handle);
  void release(const GlobalMemory::Allocation& allocation);
  const PinnedBlock* pinned_block_at(const void* data) const;
  // The graph that takes the stream's work, or null.
  Handle* capture_of(aclrtStream stream) const;
  // Gives the task to that graph, if there is one.
  bool capture(Queue queue, std::string name, std::function<aclError(aclrtStream)> run) const;
  // A null stream is the default one.
  aclError check_stream(std::string_view call, aclrtStream stream);
  aclError check_device_is_set(std::string_view call);
};

// Of the Host that exists. A process that links the library gets one at the first call.
HostState& host_state();
// The same, or null if there is none yet.
HostState* running_host();

// What a reported fault has left unwritten counts as defined, so that the fault causes no further findings.
void excuse_unwritten(GlobalMemory::Allocation& allocation);

// Ends the run if the work finds no memory. The host libraries are C, so no exception may leave them.
void within_memory(const std::function<void()>& work);

[[noreturn]] void end_program(int status, Ending ending);
void run_exit_handlers(Ending ending);
// For device memory that `call` copies to the host. True if it has bytes that nothing has written.
bool report_undefined_bytes(const char* call, const void* from, size_t count);
// For a copy that host code makes by itself.
void check_memcpy_to_host(const void* from, size_t count);

}  // namespace ascsim::tool
