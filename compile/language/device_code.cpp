#include "compile/language/device_code.h"

namespace ascsim::tool {
namespace {

FunctionQualifiers declared_qualifiers(const ir::Module& module, const QualifiedSource& source,
                                       std::string_view subprogram) {
  const std::string_view name = module.field(subprogram, "name");
  const FunctionQualifiers own = source.qualifiers_of(module.place_of(subprogram), name);
  return own.allows_device() ? own
                             : source.qualifiers_of(module.place_of(module.field(subprogram, "declaration")), name);
}

// The class of a lambda has no name.
bool is_implicit(const ir::Module& module, std::string_view subprogram) {
  const std::string_view scope = module.field(subprogram, "scope");
  return module.field(subprogram, "flags").find("DIFlagArtificial") != std::string_view::npos ||
         (!module.field(scope, "tag").empty() && module.field(scope, "name").empty());
}

}  // namespace

DeviceCode::DeviceCode(const ir::Module& module, const QualifiedSource& source, const Chip& chip)
    : module_(module), source_(source) {
  for (const std::string_view symbol : module.symbols()) {
    DeviceFunction& function = *describe(symbol);
    if (!function.qualifiers.is_device_only()) continue;
    reach(function, false, chip.features.simt && function.qualifiers.is_bare_kernel());
  }
}

DeviceFunction* DeviceCode::describe(std::string_view symbol) {
  const auto [entry, is_new] = described_.try_emplace(symbol);
  DeviceFunction& function = entry->second;
  if (!is_new) return &function;
  const std::string_view subprogram = module_.subprogram_of(symbol);
  function.symbol = symbol;
  function.name = module_.field(subprogram, "name");
  function.place = module_.place_of(subprogram);
  function.is_users = source_.is_users(function.place.file);
  function.is_api = source_.is_library(function.place.file);
  function.is_constructor = module_.field(module_.field(subprogram, "scope"), "name").starts_with(function.bare_name());
  if (!function.is_users) return &function;
  function.qualifiers = declared_qualifiers(module_, source_, subprogram);
  function.is_implicit = is_implicit(module_, subprogram);
  return &function;
}

void DeviceCode::reach(DeviceFunction& function, bool in_vector_function, bool in_simt_kernel) {
  in_vector_function = in_vector_function || function.qualifiers.vector;
  const bool is_new = function.code == nullptr;
  if (!is_new && function.in_vector_function >= in_vector_function && function.in_simt_kernel >= in_simt_kernel) return;
  function.code = module_.function(function.symbol);
  function.in_vector_function |= in_vector_function;
  function.in_simt_kernel |= in_simt_kernel;
  if (function.is_host_function()) return;
  if (is_new && function.is_users) users_.push_back(&function);
  for (const ir::Instruction& instruction : function.code->body) {
    const ir::Function* code = module_.function(instruction.callee);
    if (code == nullptr) continue;
    DeviceFunction& callee = *describe(code->symbol);
    // The API calls back only vector functions, which are qualified themselves.
    if (callee.is_api) {
      callee.code = code;
    } else {
      reach(callee, in_vector_function, in_simt_kernel);
    }
  }
}

const DeviceFunction* DeviceCode::find(std::string_view symbol) const {
  const auto found = described_.find(symbol);
  return found != described_.end() ? &found->second : nullptr;
}

const DeviceFunction* DeviceCode::callee_of(const ir::Instruction& call) const {
  const ir::Function* code = module_.function(call.callee);
  const auto found = code == nullptr ? described_.end() : described_.find(code->symbol);
  return found == described_.end() || found->second.code == nullptr ? nullptr : &found->second;
}

}  // namespace ascsim::tool
