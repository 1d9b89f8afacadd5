#include "operators/aclnn/generated_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/input_error.h"
#include "compile/checkout/definition.h"

namespace ascsim::tool {
namespace {

using toolkit::PortDeclaration;

struct CallParameter {
  const char* side;  // this and `kind` are spelt as in ascsim/generated_aclnn.h
  std::string kind;
  std::string name;    // in the OpDef
  std::string suffix;  // of its name in C
  bool is_changed = false;

  std::string c_type() const {
    static const std::map<std::string, std::string> plain{
        {"Bool", "bool"}, {"Int", "int64_t"}, {"Float", "double"}, {"Text", "char*"}};
    return plain.contains(kind) ? plain.at(kind) : fmt::format("{}acl{}*", is_changed ? "" : "const ", kind);
  }

  // Only for readers, since it may be a keyword.
  std::string c_name() const {
    std::string text;
    for (size_t i = 0; i < name.size(); ++i) {
      const auto letter = static_cast<unsigned char>(name[i]);
      if (std::isalnum(letter) != 0)
        text += static_cast<char>(i > 0 && name[i - 1] == '_' ? std::toupper(letter) : letter);
    }
    return text + suffix;
  }
};

bool has_port_named(const std::vector<PortDeclaration>& ports, const std::string& name) {
  return std::any_of(ports.begin(), ports.end(), [&](const PortDeclaration& port) { return port.name == name; });
}

std::string kind_of_port(const PortDeclaration& port, bool takes_arrays) {
  if (port.passing == PortDeclaration::Passing::Scalar) return "Scalar";
  if (port.passing == PortDeclaration::Passing::ScalarList) return "ScalarList";
  if (port.is_read_by_host && takes_arrays) {
    const std::string dtype = port.dtypes.names.empty() ? "" : port.dtypes.names.front();
    return dtype == "float32" ? "FloatArray" : dtype == "bool" ? "BoolArray" : "IntArray";
  }
  return port.presence == PortDeclaration::Presence::List ? "TensorList" : "Tensor";
}

std::string kind_of_attribute(const toolkit::Attribute& attribute) {
  using toolkit::AttributeType;
  switch (attribute.type) {
    case AttributeType::Bool: return "Bool";
    case AttributeType::Int: return "Int";
    case AttributeType::Float: return "Float";
    case AttributeType::String: return "Text";
    case AttributeType::ListBool: return "BoolArray";
    case AttributeType::ListInt: return "IntArray";
    case AttributeType::ListFloat: return "FloatArray";
    case AttributeType::ListListInt: break;
  }
  throw UnsupportedSource(fmt::format("no aclnn call can take `{}`, which is a list of lists", attribute.name));
}

std::vector<CallParameter> parameters_of_call(const toolkit::Declaration& declaration, uint32_t version,
                                              bool takes_arrays) {
  const toolkit::Configuration& ports = declaration.general;
  const auto optional = [](const PortDeclaration& port) {
    return std::string(port.presence == PortDeclaration::Presence::Optional ? "Optional" : "");
  };
  std::vector<CallParameter> parameters;
  for (const PortDeclaration& input : ports.inputs) {
    if (input.version > version) continue;
    const bool is_output = has_port_named(ports.outputs, input.name);
    parameters.push_back({"Input", kind_of_port(input, takes_arrays), input.name,
                          optional(input) + (is_output ? "Ref" : ""), is_output});
  }
  for (const toolkit::Attribute& attribute : declaration.attributes) {
    if (attribute.version <= version)
      parameters.push_back({"Attribute", kind_of_attribute(attribute), attribute.name, ""});
  }
  for (const PortDeclaration& output : ports.outputs) {
    if (has_port_named(ports.inputs, output.name)) continue;
    parameters.push_back(
        {"Output", kind_of_port(output, false), output.name, "Out" + optional(output), output.shape_depends_on_values});
  }
  return parameters;
}

void add_function(const std::string& name, const std::string& parameters, const std::string& body, std::string& header,
                  GeneratedCalls& to) {
  const std::string head = fmt::format("extern \"C\" ACLNN_API aclnnStatus {}(\n{})", name, parameters);
  header += '\n' + head + ";\n";
  to.definitions += fmt::format("\n{} {{\n{}}}\n", head, body);
  to.functions.push_back(name);
}

void add_first_half(const std::string& call, const std::string& type, const std::vector<CallParameter>& parameters,
                    std::string& header, GeneratedCalls& to) {
  std::string declared;
  std::string listed;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const CallParameter& parameter = parameters[i];
    declared += fmt::format("    {} p{} /* {} */,\n", parameter.c_type(), i, parameter.c_name());
    listed += fmt::format("      {{Side::{}, Kind::{}, R\"({})\", {}p{}}},\n", parameter.side, parameter.kind,
                          parameter.name, parameter.c_type().ends_with('*') ? "" : "&", i);
  }
  const std::string body = fmt::format(
      "  using namespace ascsim::aclnn;\n  const Argument arguments[] = {{\n{}      {{}}}};\n"
      "  return plan(\"{}\", \"{}\", arguments, {}, workspaceSize, executor);\n",
      listed, call, type, parameters.size());
  add_function(call + "GetWorkspaceSize", declared + "    uint64_t* workspaceSize, aclOpExecutor** executor", body,
               header, to);
}

}  // namespace

GeneratedCalls generate_calls(const std::string& prefix, const std::string& type,
                              const toolkit::Declaration& declaration) {
  const std::vector<PortDeclaration>& inputs = declaration.general.inputs;
  std::set<uint32_t> versions{0};
  for (const PortDeclaration& input : inputs) versions.insert(input.version);
  for (const toolkit::Attribute& attribute : declaration.attributes) versions.insert(attribute.version);

  GeneratedCalls calls;
  for (const uint32_t version : versions) {
    const std::string call = prefix + type + (version > 0 ? fmt::format("V{}", version) : "");
    const std::string file = snake_case_of(type) + (version > 0 ? fmt::format("_v{}", version) : "");
    std::string& header = calls.headers[fmt::format("{}_{}.h", prefix, file)];
    header = fmt::format("// Written from the OpDef of {}.\n#pragma once\n\n#include \"aclnn/acl_meta.h\"\n", type);
    add_first_half(call, type, parameters_of_call(declaration, version, true), header, calls);
    if (std::any_of(inputs.begin(), inputs.end(), [](const PortDeclaration& input) { return input.is_read_by_host; })) {
      add_first_half(call + "Tensor", type, parameters_of_call(declaration, version, false), header, calls);
    }
    add_function(call, "    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream",
                 "  return ascsim::aclnn::run(workspace, workspaceSize, executor, stream);\n", header, calls);
  }
  return calls;
}

}  // namespace ascsim::tool
