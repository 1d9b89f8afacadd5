// The acl calls that load a kernel binary, and launch its kernels by their names.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/cache.h"
#include "compile/preprocessor.h"
#include "compile/resources.h"
#include "library/c_calls.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"

namespace ascsim::tool {
namespace {

struct LoadedBinary {
  const ascsim_module* module;
};

struct LoadedFunction {
  const LoadedBinary* binary;
  const Entry* entry;
};

struct ArgumentList {
  const LoadedBinary* binary;
  std::list<Bytes> values{};
  bool is_final = false;
};

// The addresses of their members are the program's handles.
struct BinaryHandles {
  std::map<std::string, const ascsim_module*> modules;  // by their bytes' hash, since none is ever unloaded
  std::list<LoadedBinary> binaries;
  std::list<LoadedFunction> functions;
  std::list<ArgumentList> argument_lists;
};

BinaryHandles& binary_handles() {
  static BinaryHandles handles;
  return handles;
}

// The latest is the likeliest.
template <class T>
T& live_handle(std::list<T>& all, const void* handle, const char* kind) {
  const auto found = std::find_if(all.rbegin(), all.rend(), [=](const T& each) { return &each == handle; });
  if (found == all.rend()) throw InputError(fmt::format("the handle is not that of a live {}", kind));
  return *found;
}

// Bad input becomes a finding. A launch that fails has its own, and the next synchronisation tells the program.
aclError binary_call(const char* call, const std::function<void()>& work) {
  const HostLock lock;
  static std::string unmodelled;  // the call below does not return to free a local
  try {
    if (!has_process_session()) throw UnsupportedSource("under `ascsim run`; execute the program instead");
    work();
    return ACL_SUCCESS;
  } catch (const LaunchFailure&) {
    return ACL_SUCCESS;
  } catch (const UnsupportedSource& error) {
    unmodelled = fmt::format("{} {}", call, error.what());
  } catch (const std::runtime_error& error) {
    return host_state().refuse(ACL_ERROR_RT_PARAM_INVALID, call, error.what());
  }
  ascsim_acl_is_not_modelled(unmodelled.c_str());
}

// A binary says which cores each kernel needs, so of the options only that for the AI CPU matters.
LoadedBinary* load_binary(const std::string& image, const aclrtBinaryLoadOptions* options) {
  for (size_t i = 0; options != nullptr && i < options->numOpt; ++i) {
    if (options->options[i].type == ACL_RT_BINARY_LOAD_OPT_CPU_KERNEL_MODE) throw UnsupportedSource("for the AI CPU");
  }
  const std::string key = content_hash({&image, 1});
  const ascsim_module*& module = binary_handles().modules[key];
  if (module == nullptr) {
    manifest_of_image(image);
    const auto write = [&](const std::filesystem::path& file) { write_scratch_file(file, image); };
    module = &load_module({.origin = "the binary", .binary = Cache().find_or_build(key, write, Cache::kBinary)}, {});
  }
  return &binary_handles().binaries.emplace_back(LoadedBinary{module});
}

void launch_function(const LoadedFunction& function, uint32_t blocks, aclrtStream stream,
                     const aclrtLaunchKernelCfg* config, std::span<const Bytes> values) {
  LaunchRequest request = request_of_options({blocks, 0, 0, nullptr, stream});
  request.is_direct = true;
  for (size_t i = 0; config != nullptr && i < config->numAttrs; ++i) {
    const aclrtLaunchKernelAttr& attribute = config->attrs[i];
    if (attribute.id != ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE)
      throw UnsupportedSource(fmt::format("with the launch attribute {}", static_cast<int>(attribute.id)));
    request.dynamic_ub_bytes = attribute.value.dynUBufSize;
  }
  if (host_state().capture_of(stream) != nullptr) throw UnsupportedSource("in the capture of a graph");
  with_process_session(nullptr, [&](ProcessSession& session) {
    launch_entry(session, *function.binary->module, *function.entry, values, request, stream);
  });
}

Bytes bytes_of_value(const void* value, size_t bytes) {
  const auto* start = static_cast<const std::byte*>(required(value, "the value"));
  return {start, start + bytes};
}

ArgumentList& argument_list(aclrtArgsHandle handle) {
  return live_handle(binary_handles().argument_lists, handle, "list of arguments");
}

}  // namespace

extern "C" {

aclError aclrtBinaryLoadFromData(const void* data, size_t bytes, const aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binary) {
  return binary_call(__func__, [&] {
    *required(binary, "binary") = load_binary({static_cast<const char*>(required(data, "data")), bytes}, options);
  });
}

aclError aclrtBinaryLoadFromFile(const char* path, aclrtBinaryLoadOptions* options, aclrtBinHandle* binary) {
  return binary_call(__func__, [&] {
    *required(binary, "binary") = load_binary(read_input(required(path, "path"), kMaxSourceBytes), options);
  });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binary) {
  return binary_call(__func__, [&] {
    BinaryHandles& handles = binary_handles();
    live_handle(handles.binaries, binary, "binary");
    handles.functions.remove_if([=](const LoadedFunction& function) { return function.binary == binary; });
    handles.argument_lists.remove_if([=](const ArgumentList& list) { return list.binary == binary; });
    handles.binaries.remove_if([=](const LoadedBinary& each) { return &each == binary; });
  });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binary, const char* name, aclrtFuncHandle* function) {
  return binary_call(__func__, [&] {
    const LoadedBinary& loaded = live_handle(binary_handles().binaries, binary, "binary");
    const Entry& entry = loaded.module->binary.entry(required(name, "name"));
    *required(function, "function") = &binary_handles().functions.emplace_back(LoadedFunction{&loaded, &entry});
  });
}

aclError aclrtLaunchKernelWithArgsArray(void* function, uint32_t blocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* config, void** arguments) {
  return binary_call(__func__, [&] {
    if (host_state().code.image_of(function) != nullptr) throw UnsupportedSource("of a kernel's own address");
    const LoadedFunction& loaded = live_handle(binary_handles().functions, function, "function");
    std::vector<Bytes> values;
    for (const Parameter& parameter : loaded.entry->parameters)
      values.push_back(bytes_of_value(required(arguments, "arguments")[values.size()], parameter.size));
    launch_function(loaded, blocks, stream, config, values);
  });
}

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle* arguments) {
  return binary_call(__func__, [&] {
    const LoadedFunction& loaded = live_handle(binary_handles().functions, function, "function");
    *required(arguments, "arguments") = &binary_handles().argument_lists.emplace_back(ArgumentList{loaded.binary});
  });
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle arguments, void* value, size_t bytes, aclrtParamHandle* parameter) {
  return binary_call(__func__, [&] {
    ArgumentList& list = argument_list(arguments);
    if (list.is_final) throw InputError("the list has been finalized");
    *required(parameter, "parameter") = &list.values.emplace_back(bytes_of_value(value, bytes));
  });
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle arguments, aclrtParamHandle parameter, void* value, size_t bytes) {
  return binary_call(__func__, [&] {
    live_handle(argument_list(arguments).values, parameter, "parameter") = bytes_of_value(value, bytes);
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle arguments) {
  return binary_call(__func__, [&] { argument_list(arguments).is_final = true; });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* config, aclrtArgsHandle arguments, void* /*reserved*/) {
  return binary_call(__func__, [&] {
    const ArgumentList& list = argument_list(arguments);
    if (!list.is_final) throw InputError("the list of arguments has not been finalized");
    launch_function(live_handle(binary_handles().functions, function, "function"), blocks, stream, config,
                    std::vector(list.values.begin(), list.values.end()));
  });
}

}  // extern "C"
}  // namespace ascsim::tool
