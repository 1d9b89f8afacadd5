// What the functions of the C interface have in common.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "ascsim/ascsim.h"
#include "compile/kernel_binary.h"
#include "library/process_life.h"
#include "report/json_tree.h"
#include "run/acl/launch.h"
#include "run/cases/json_node.h"
#include "run/session/run_options.h"

struct ascsim_module {  // NOLINT(readability-identifier-naming): the C interface names it
  ascsim::tool::KernelBinary binary;
  bool auto_sync;
};

namespace ascsim::tool {

// Turns what the work throws into a status and a message.
ascsim_status guarded_call(const std::function<void()>& work) noexcept;

// Ends a call whose launch did not pass.
struct LaunchFailure {
  Verdict verdict;
  std::string text;
};

// Throws InputError for null.
template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(std::string("`") + name + "` is null");
  return pointer;
}

// Null is the empty object. Throws InputError.
JsonNode json_argument(const char* text, const char* name);
// It lasts until this thread hands out another.
const char* handed_out(std::string text);

// Throws unless the stream can take work now.
Queue checked_queue(void* stream);

// The chip of sources that name none. Null if nothing has chosen one yet.
const Chip* chosen_chip();
// Compiles the case's kernel, and loads it for good.
ascsim_module& load_module(Case given, const RunOptions& options);
// Throws InputError.
LaunchRequest request_of_options(const ascsim_launch_options& options);
// The request needs only its blocks, key, workspace and UB. Throws LaunchFailure.
void launch_entry(ProcessSession& session, const ascsim_module& module, const Entry& entry,
                  std::span<const Bytes> values, LaunchRequest request, void* stream);

}  // namespace ascsim::tool
