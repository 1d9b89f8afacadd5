#include "compile/launch_stubs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "compile/manifest.h"
#include "compile/resources.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kStubHeader = R"(#pragma once

#include "acl/acl_base.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

extern "C" uint32_t {}(uint32_t numBlocks, aclrtStream stream{});
)";

constexpr std::string_view kStubDefinition = R"(
# 1 "{4}"
extern "C" [[gnu::weak, gnu::visibility("default")]] uint32_t {0}(uint32_t blocks, void* stream{1}) {{
  ::ascsim::rewritten::Launcher("{2}", [](auto&... values) {{ ::{2}(values...); }}).configure(blocks, 0, stream)({3});
  return 0;
}}
)";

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
  // Among our headers, so that findings leave it out of their call stacks.
  const std::string file = header_folders()[1] / "ascsim/<launch stub>";
  const std::string name = fmt::format("aclrtlaunch_{}", bare_kernel_name(kernel.name));
  return {name,
          fmt::format(kStubDefinition, name, defined, kernel.name, fmt::join(arguments, ", "), rewrite::escape(file)),
          fmt::format(kStubHeader, name, declared)};
}

}  // namespace

std::vector<LaunchStub> launch_stubs(std::span<const KernelSignature> kernels, const rewrite::Source& unit) {
  std::vector<LaunchStub> stubs;
  for (const KernelSignature& kernel : kernels) {
    const auto is_namesake = [&](const auto& other) {
      return bare_kernel_name(other.name) == bare_kernel_name(kernel.name);
    };
    if (kernel.symbol.empty() || std::count_if(kernels.begin(), kernels.end(), is_namesake) > 1) continue;
    stubs.push_back(stub_of(kernel, unit));
  }
  return stubs;
}

}  // namespace ascsim::tool
