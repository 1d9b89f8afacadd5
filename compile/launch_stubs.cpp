#include "compile/launch_stubs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "compile/manifest.h"
#include "compile/resources.h"
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kStubHeader = R"(#pragma once

#include "acl/acl_base.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

{};
)";

constexpr std::string_view kStubDefinition = R"(
# 1 "{4}"
extern "C" [[gnu::weak, gnu::visibility("default")]] uint32_t {0}(uint32_t blocks, void* stream{1}) {{
  ::ascsim::rewritten::Launcher("{2}", [](auto&... values) {{ ::{2}(values...); }}).configure(blocks, 0, stream)({3});
  return 0;
}}
)";

constexpr std::string_view kTemplateStubDefinition = R"(
# 1 "{4}"
{0} {{
  ::ascsim::rewritten::Launcher("{1}", [](auto&... values) {{ ::{1}{2}(values...); }}).configure(ascsim_blocks, 0, ascsim_stream)({3});
  return 0;
}}
)";

// Among our headers, so that findings leave it out of their call stacks.
std::string file_of_stubs() { return rewrite::escape((header_folders()[1] / "ascsim/<launch stub>").string()); }

bool is_struct_in(const rewrite::Source& unit, const std::string& type) {
  const rewrite::Source words(type);
  rewrite::Index last = words.size() - 1;
  while (words.is_any(last, {"const", "&"})) --last;
  if (words[last] == ">") return true;
  if (words.is_any(last, {"half", "bfloat16_t"})) return false;
  const std::vector<rewrite::Index> uses = unit.find_all(words[last]);
  return std::any_of(uses.begin(), uses.end(), [&](rewrite::Index at) {
    if (unit.is_any(at - 1, {"struct", "class"})) return unit[at - 2] != "enum" && unit.is_any(at + 1, {"{", ":"});
    if (unit[at - 1] != "}" || unit[at + 1] != ";") return false;
    const rewrite::Index brace = unit.partner(at - 1);
    return unit[brace - 1] == "struct" || unit[brace - 2] == "struct";
  });
}

// As with the vendor's stubs, any pointer serves for a pointer, and a struct is passed by its address.
LaunchStub stub_of(const KernelSignature& kernel, const rewrite::Source& unit) {
  std::string declared;
  std::string defined;
  std::vector<std::string> arguments;
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    const auto& [name, spelled] = kernel.parameters[i];
    const std::string own = fmt::format("::ascsim::rewritten::ParameterOf<{}, decltype(::{})>", i, kernel.name);
    const bool is_pointer = spelled.find_first_of("*[") != std::string::npos;
    const bool is_struct = !is_pointer && is_struct_in(unit, spelled);
    declared += fmt::format(", {} {}", is_pointer ? "void*" : is_struct ? "const void*" : spelled, name);
    defined += fmt::format(", {}{} value{}", own, is_struct ? "*" : "", i);
    arguments.push_back(fmt::format("{}value{}", is_struct ? "*" : "", i));
  }
  const std::string name = fmt::format("aclrtlaunch_{}", bare_kernel_name(kernel.name));
  return {name, fmt::format(kStubDefinition, name, defined, kernel.name, fmt::join(arguments, ", "), file_of_stubs()),
          fmt::format(kStubHeader, fmt::format("extern \"C\" uint32_t {}(uint32_t numBlocks, aclrtStream stream{})",
                                               name, declared))};
}

// It stands in the kernel's namespace, and exists for each instance of the kernel that the unit has.
LaunchStub stub_of_template(const KernelSignature& kernel) {
  const std::string name = fmt::format("aclrtlaunch_{}", bare_kernel_name(kernel.name));
  std::vector<std::string> arguments;
  arguments.reserve(kernel.parameters.size());
  for (const KernelSignature::Parameter& parameter : kernel.parameters) arguments.push_back(parameter.name);
  std::string definition =
      fmt::format(kTemplateStubDefinition, rewrite::template_stub_declaration(kernel), kernel.name,
                  rewrite::template_arguments_of(kernel), fmt::join(arguments, ", "), file_of_stubs());
  std::string declaration = kernel.template_head + '\n' + rewrite::template_stub_declarator(kernel);
  if (const size_t colons = kernel.name.rfind("::"); colons != std::string::npos) {
    const std::string scope = kernel.name.substr(0, colons);
    definition = fmt::format("\nnamespace {} {{{}}}\n", scope, definition);
    declaration = fmt::format("namespace {0} {{\n{1};\n}}\nusing {0}::{2}", scope, declaration, name);
  }
  return {name, definition, fmt::format(kStubHeader, declaration)};
}

}  // namespace

std::vector<LaunchStub> launch_stubs(std::span<const KernelSignature> kernels, const rewrite::Source& unit) {
  std::vector<LaunchStub> stubs;
  for (const KernelSignature& kernel : kernels) {
    if (!kernel.template_parameters.empty()) stubs.push_back(stub_of_template(kernel));
    const auto is_namesake = [&](const auto& other) {
      return bare_kernel_name(other.name) == bare_kernel_name(kernel.name);
    };
    if (kernel.symbol.empty() || std::count_if(kernels.begin(), kernels.end(), is_namesake) > 1) continue;
    stubs.push_back(stub_of(kernel, unit));
  }
  return stubs;
}

}  // namespace ascsim::tool
