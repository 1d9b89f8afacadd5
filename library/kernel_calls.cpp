// The modules and launches of the C interface.
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "base/text.h"
#include "compile/parameter_types.h"
#include "compile/resources.h"
#include "library/c_calls.h"
#include "library/registered_memory.h"
#include "report/causes.h"
#include "report/text_report.h"
#include "run/acl/core_choice.h"
#include "run/acl/host_state.h"
#include "run/cases/case_reader.h"
#include "run/session/simulation.h"

namespace ascsim::tool {
namespace {

ascsim_module& load_described(const char* text) {
  const JsonNode given = json_argument(required(text, "what"), "the module");
  given.allow_keys({"source", "binary", "chip", "defines", "includes", "forced_includes", "auto_sync", "entry",
                    "tiling_key", "dtypes", "opbase"});
  if (given.find("source").has_value() == given.find("binary").has_value())
    given.refuse("it needs either a source or a binary");
  RunOptions options;
  for (const JsonNode& dtype : given.list_at("dtypes")) options.compile.dtypes.push_back(dtype.text());
  options.compile.opbase = given.text_at("opbase");

  nlohmann::json as_case = given.value();
  as_case.erase("dtypes");
  as_case.erase("opbase");
  as_case["format"] = kCaseFormat;
  Case plan = read_case(JsonNode(std::move(as_case), "the module"), "the module");
  plan.origin = plan.binary.empty() ? plan.sources.front() : plan.binary;
  if (plan.chip == nullptr && plan.binary.empty()) plan.chip = chosen_chip();
  return load_module(std::move(plan), options);
}

Json description_of_module(const ascsim_module& module) {
  constexpr std::array kKinds{"pointer", "bool", "signed", "unsigned", "float", "other"};
  const Manifest& manifest = module.binary.manifest();
  Json description{{"chip", manifest.options.chip->own_name()},
                   {"auto_sync", module.auto_sync},
                   {"templates", Json::array()},
                   {"kernels", Json::array()}};
  if (manifest.options.tiling_key) description["tiling_key"] = *manifest.options.tiling_key;
  for (const KernelSignature& kernel : manifest.kernels) {
    if (kernel.symbol.empty()) description["templates"].push_back(kernel.name);
  }
  const nlohmann::json types = parameter_types(module.binary);
  description["structs"] = types["structs"];
  for (const Entry& entry : module.binary.entries()) {
    const nlohmann::json& layouts = types["kernels"][description["kernels"].size()];
    Json parameters = Json::array();
    for (const Parameter& parameter : entry.parameters) {
      parameters.push_back({{"name", parameter.name},
                            {"type", parameter.type},
                            {"kind", kKinds.at(static_cast<size_t>(parameter.kind))},
                            {"size", parameter.size}});
      if (layouts.size() == entry.parameters.size()) parameters.back()["layout"] = layouts[parameters.size() - 1];
    }
    description["kernels"].push_back({{"name", entry.name}, {"parameters", std::move(parameters)}});
  }
  return description;
}

}  // namespace

Queue checked_queue(void* stream) {
  if (stream == ASCSIM_NO_STREAM) return std::nullopt;
  const HostState& state = host_state();
  if (stream != nullptr && state.find(stream, Handle::Kind::Stream) == nullptr) {
    throw InputError("the stream was destroyed or never created");
  }
  if (state.capture_of(stream) != nullptr)
    throw UnsupportedSource("ascsim does not model the capture of such a launch in a graph");
  return stream;
}

LaunchRequest request_of_options(const ascsim_launch_options& options) {
  if (options.blocks < 1 || options.blocks > kMaxBlocks) {
    throw InputError(fmt::format("a launch takes 1 to {} blocks, not {}", kMaxBlocks, options.blocks));
  }
  return {.kernel = {},
          .blocks = static_cast<BlockId>(options.blocks),
          .tiling_key = options.tiling_key,
          .workspace = static_cast<uint8_t*>(options.workspace),
          .dynamic_ub_bytes = options.dynamic_ub_bytes < 0 ? 0 : static_cast<uint64_t>(options.dynamic_ub_bytes),
          .states_ub_size = options.dynamic_ub_bytes >= 0};
}

const Chip* chosen_chip() {
  const Chip* chip = process_settings().device.chip;
  if (has_process_session()) with_process_session(nullptr, [&](ProcessSession& session) { chip = &session.chip(); });
  return chip != nullptr ? chip : chip_of_environment();
}

ascsim_module& load_module(Case given, const RunOptions& options) {
  const Simulator compiled(std::move(given), options);
  const Case& plan = compiled.plan();
  // Python loads the library for itself alone, and a kernel must bind to it.
  dlopen(library_path().c_str(), RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  std::unique_ptr<ascsim_module> module(
      new ascsim_module{KernelBinary(compiled.binary(), KernelBinary::Code::Stored), plan.auto_sync.value_or(false)});
  with_process_session(plan.chip, [&](ProcessSession& session) {
    if (const std::string misfit = session.misfit_of(*plan.chip); !misfit.empty()) {
      throw InputError(fmt::format("{}: {}; choose the chip before the device is first used", plan.origin, misfit));
    }
    module->binary.load();
    session.session().host().code().add(module->binary);
    session.session().sources().add_binary(module->binary.address());
  });
  return *module.release();
}

void launch_entry(ProcessSession& session, const ascsim_module& module, const Entry& entry,
                  std::span<const Bytes> values, LaunchRequest request, void* stream) {
  const Manifest& manifest = module.binary.manifest();
  if (manifest.options.tiling_key.value_or(request.tiling_key) != request.tiling_key) {
    throw InputError(fmt::format("{} is compiled for tiling key {} alone; load it again for key {}", entry.name,
                                 *manifest.options.tiling_key, request.tiling_key));
  }
  request.kernel = entry.name;
  request.body = entry.bind(values);
  choose_cores(*entry.code, request);
  Launch launch{.request = std::move(request),
                .queue = checked_queue(stream),
                .image = host_state().code.image_of(entry.code),
                .manifest = &manifest,
                .auto_sync = module.auto_sync,
                .values = std::vector<Launch::Value>{}};
  for (size_t i = 0; i < values.size(); ++i) {
    const bool is_pointer = entry.parameters[i].kind == Parameter::Kind::Pointer;
    launch.values->push_back({values[i], is_pointer});
    const void*& pointer = launch.pointers.emplace_back();
    if (is_pointer) std::memcpy(&pointer, values[i].data(), sizeof pointer);
  }
  RunReport report = session.report_of([&] { carry_out(launch); });
  if (host_state().driver_failure) std::rethrow_exception(std::exchange(host_state().driver_failure, nullptr));
  if (!report.input_error.empty()) throw InputError(report.input_error);
  if (report.verdict() == Verdict::Passed) return;
  group_by_cause(report.findings);
  std::ostringstream text;
  write_text(text, report);
  throw LaunchFailure{report.verdict(), text.str()};
}

extern "C" {

ascsim_status ascsim_load(const char* what, ascsim_module** module) {
  return guarded_call([&] {
    required(module, "module");
    *module = &load_described(what);
  });
}

ascsim_status ascsim_describe(const ascsim_module* module, const char** description) {
  return guarded_call([&] {
    *required(description, "description") = handed_out(dump(description_of_module(*required(module, "module")), -1));
  });
}

ascsim_status ascsim_launch(const ascsim_module* module, const char* kernel, const ascsim_launch_options* options,
                            const void* const* values, const size_t* sizes, size_t count) {
  return guarded_call([&] {
    const Entry& entry = required(module, "module")->binary.entry(kernel != nullptr ? kernel : "");
    const LaunchRequest request = request_of_options(*required(options, "options"));
    std::vector<Bytes> bytes;
    for (size_t i = 0; i < count; ++i) {
      const auto* value = static_cast<const std::byte*>(required(required(values, "values")[i], "values[i]"));
      bytes.emplace_back(value, value + required(sizes, "sizes")[i]);
    }
    with_process_session(nullptr, [&](ProcessSession& session) {
      RegisteredUse registered;
      for (size_t i = 0; i < std::min(count, entry.parameters.size()); ++i) {
        const Parameter::Kind kind = entry.parameters[i].kind;
        if (kind == Parameter::Kind::Pointer || kind == Parameter::Kind::Other) registered.translate(bytes[i]);
      }
      launch_entry(session, *module, entry, bytes, request, options->stream);
    });
  });
}

}  // extern "C"
}  // namespace ascsim::tool
