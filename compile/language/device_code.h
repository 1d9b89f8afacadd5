// The functions of a unit that run on the device: those that are qualified so, and all that they call.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "compile/language/ir.h"
#include "compile/language/qualified_source.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

struct DeviceFunction {
  std::string_view symbol{};
  const ir::Function* code = nullptr;
  std::string_view name{};  // as in the source, with any template arguments
  ir::Place place{};
  FunctionQualifiers qualifiers{};
  bool is_users = false;
  bool is_api = false;       // of ascsim's headers
  bool is_implicit = false;  // a lambda, or a member that the compiler wrote
  bool is_constructor = false;
  // Whether some such code calls it, directly or not.
  bool in_vector_function = false;
  bool in_simt_kernel = false;

  bool is_host_function() const { return is_users && !is_implicit && !qualifiers.allows_device(); }
  std::string_view bare_name() const { return name.starts_with("operator") ? name : name.substr(0, name.find('<')); }
};

class DeviceCode {
 public:
  DeviceCode(const ir::Module& module, const QualifiedSource& source, const Chip& chip);

  // The user's. It has no host functions, even those that device code calls.
  const std::vector<const DeviceFunction*>& functions() const { return users_; }
  // What a call of one of those reaches. Null for a function that is not defined here.
  const DeviceFunction* callee_of(const ir::Instruction& call) const;
  // Any function that is defined here, whether or not it runs on the device. Null for other symbols.
  const DeviceFunction* find(std::string_view symbol) const;

 private:
  DeviceFunction* describe(std::string_view symbol);
  void reach(DeviceFunction& function, bool in_vector_function, bool in_simt_kernel);

  const ir::Module& module_;
  const QualifiedSource& source_;
  std::unordered_map<std::string_view, DeviceFunction> described_;
  std::vector<const DeviceFunction*> users_;
};

}  // namespace ascsim::tool
