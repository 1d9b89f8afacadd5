// What the host libraries share while a program runs.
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
#include <vector>

#include "acl/acl.h"
#include "driver/host/host.h"

namespace ascsim::driver {

struct GraphTask {
  std::string name;
  std::function<aclError(aclrtStream)> run;
};

// A context, a stream, an event or a graph. Its address is the handle that the program holds.
struct Handle {
  enum class Kind : uint8_t { Context, Stream, Event, Graph };

  Kind kind;
  bool is_live = true;
  std::optional<double> recorded_at_us{};
  Handle* capture = nullptr;     // the unfinished graph that a stream feeds, or in which an event was recorded
  const void* origin = nullptr;  // of a graph: the stream that began it
  std::vector<GraphTask> tasks{};
};

struct HostState {
  struct ExitHandler {
    void (*run)(void*);
    void* argument;
  };

  Device& device;
  KernelBinary& binary;
  Host::Launcher launcher;

  std::optional<bool> is_constructed{};  // empty until the binary is loaded
  bool is_launching = false;
  std::optional<int> exit_status{};
  std::vector<ExitHandler> exit_handlers{};
  std::exception_ptr driver_failure{};  // kept apart from the program's own exceptions

  std::function<std::vector<Host::TestMessage>()> messages_of_launch{};
  void (*fail_test)(const char* file, int line, const char* text) = nullptr;
  std::vector<Host::TestMessage> test_messages{};  // here, since failing a test may end the program

  bool poisons_device_memory = false;
  std::set<BufferId> copied_out_unwritten{};
  bool is_initialised = false;
  bool has_device = false;
  std::map<const void*, std::unique_ptr<Handle>> handles{};
  std::map<uintptr_t, std::vector<std::byte>> host_blocks{};
  size_t allocations_made = 0;
  uint64_t tiling_key = 0;
  double elapsed_us = 0;

  aclError last_error = ACL_SUCCESS;
  aclError launch_error = ACL_SUCCESS;  // for the next synchronisation to return
  std::string recent_message{};
  std::string message_handed_out{};

  // Logs why a call failed, and keeps that for the program to ask about. Returns `code`.
  aclError refuse(aclError code, std::string_view call, std::string_view reason);
  // Null unless the handle is live and of that kind.
  Handle* find(const void* handle, Handle::Kind kind) const;
  Handle& create(Handle::Kind kind);
  // The graph that takes the stream's work, or null.
  Handle* capture_of(aclrtStream stream) const;
  // A null stream is the default one.
  aclError check_stream(std::string_view call, aclrtStream stream);
  aclError check_device_is_set(std::string_view call);
};

// Of the Host that exists.
HostState& host_state();

}  // namespace ascsim::driver
