// Reads the signature of each `__global__` definition, and exports those that are no templates as entries.
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

// The first of `texts` outside brackets and template arguments, or `end`.
Index find_outermost(const Source& source, Index at, Index end, std::initializer_list<std::string_view> texts) {
  for (; at < end && !source.is_any(at, texts); at = source.after(at)) {
    if (source[at] == "<") at = source.closing_angle(at).value_or(at);
  }
  return std::min(at, end);
}

bool ends_with_name(const Source& source, Index begin, Index last) {
  if (!source.is_word(last) || source[last - 1] == "::") return false;
  if (source.is_any(last, {"const", "volatile", "__restrict", "__restrict__", "bool", "char", "short", "int", "long",
                           "signed", "unsigned", "float", "double"})) {
    return false;
  }
  for (Index at = begin; at < last; ++at) {
    if (!source.is_any(at, {"const", "volatile", "struct", "class", "enum", "typename", kGmMarker, kUbMarker,
                            kKfcWorkspaceMarker}))
      return true;
  }
  return false;
}

KernelSignature::Parameter read_parameter(const Source& source, Index begin, Index end) {
  Index last = end - 1;
  while (last > begin && source.partner(last) < last &&
         (source[last] == "]" || source.is_attribute_word(source.partner(last) - 1))) {
    last = source.partner(last) - (source[last] == "]" ? 1 : 2);
  }
  if (!ends_with_name(source, begin, last)) return {"", source.spell(begin, end)};
  const Index bounds_end = source[last + 1] == "[" ? end : last + 1;
  return {std::string(source[last]), source.spell(begin, last) + source.spell(last + 1, bounds_end)};
}

std::string namespaces_around(const Source& source, Index at) {
  std::string prefix;
  for (Index brace = source.opener_around(at); brace >= 0; brace = source.opener_around(brace)) {
    const Index keyword = find_outermost(source, source.statement_start(brace), brace, {"namespace"});
    if (keyword + 1 < brace) prefix.insert(0, source.spell(keyword + 1, brace) + "::");
  }
  return prefix;
}

struct Definition {
  Index name_begin;
  Index name_end;
  Index parameters;  // the opening parenthesis
  Index body;        // the opening brace
};

std::optional<Definition> definition_at(const Source& source, Index marker) {
  const auto next = [&](Index at) { return find_outermost(source, at, source.size(), {"(", "{", ";"}); };
  Index parameters = next(marker);
  while (source[parameters] == "(" && source.is_attribute_word(parameters - 1)) {
    parameters = next(source.after(parameters));
  }
  if (source[parameters] != "(") return std::nullopt;
  const Index body = find_outermost(source, parameters, source.size(), {"{", ";"});
  if (source[body] != "{" || source.partner(body) == body) return std::nullopt;

  const Index name_end = source[parameters - 1] == ">" ? source.opening_angle(parameters - 1).value_or(0) : parameters;
  Index name_begin = name_end - 1;
  if (!source.is_word(name_begin)) return std::nullopt;
  while (source[name_begin - 1] == "::" && source.is_word(name_begin - 2) && source[name_begin - 2] != "void") {
    name_begin -= 2;
  }
  return Definition{name_begin, name_end, parameters, body};
}

// The statements with which a kernel begins, as its parameters call for them.
class Opening {
 public:
  void add_parameter(Source& source, Range declaration, std::string name, bool needs_name) {
    if (name.empty() && needs_name) {
      name = fmt::format("ascsim_parameter_{}", declaration.begin);
      source.insert_after(declaration.end - 1, " " + name);
    }
    const bool is_pack = find_outermost(source, declaration.begin, declaration.end, {"."}) != declaration.end;
    types_.push_back(fmt::format("decltype({}){}", name, is_pack ? "..." : ""));
    arguments_.push_back(name + (is_pack ? "..." : ""));
    if (!name.empty() &&
        find_outermost(source, declaration.begin, declaration.end, {kKfcWorkspaceMarker}) != declaration.end) {
      workspace_ = fmt::format(" ::ascsim::abi::set_system_workspace((uint8_t*)(uintptr_t){});", name);
    }
  }

  // A kernel's only parameter is its workspace, whatever else was announced.
  void take_user_workspace(size_t from_end) {
    if (from_end == 0 || arguments_.empty()) return;
    workspace_ = fmt::format(" {0} = ::ascsim::rewritten::user_part_of({0});",
                             arguments_[arguments_.size() - std::min(from_end, arguments_.size())]);
  }

  std::string text(bool may_run_elsewhere) const {
    if (!may_run_elsewhere) return workspace_;
    return fmt::format(" if (::ascsim::rewritten::runs_elsewhere<{}>({})) return;{}", fmt::join(types_, ", "),
                       fmt::join(arguments_, ", "), workspace_);
  }

 private:
  std::vector<std::string> types_;
  std::vector<std::string> arguments_;
  std::string workspace_;
};

std::string stub_name_of(const KernelSignature& kernel) {
  return "aclrtlaunch_" + kernel.name.substr(kernel.name.rfind(':') + 1);
}

// It leaves a kernel with a pack, or with a parameter that has no name, without a stub.
void read_template_head(const Source& source, Index keyword, KernelSignature& kernel) {
  const Index close = source.closing_angle(keyword + 1).value_or(keyword);
  std::vector<KernelSignature::Parameter> parameters;
  for (Index begin = keyword + 2; begin < close;) {
    const Index comma = find_outermost(source, begin, close, {","});
    const Index last = find_outermost(source, begin, comma, {"="}) - 1;
    const bool is_named =
        source.is_any(begin, {"class", "typename"}) ? last == begin + 1 : ends_with_name(source, begin, last);
    if (!is_named || source[last - 1] == ".") return;
    parameters.push_back({std::string(source[last]), source.spell(begin, last)});
    begin = comma + 1;
  }
  const auto is_unnamed = [](const KernelSignature::Parameter& parameter) { return parameter.name.empty(); };
  if (std::ranges::any_of(kernel.parameters, is_unnamed)) return;
  kernel.template_parameters = std::move(parameters);
  kernel.template_head = source.spell(keyword, close + 1);
}

// For the last of `kernels`. Gives the statement that instantiates its stub, which makes no code.
std::string declare_stub(Source& source, Index keyword, const Definition& definition,
                         std::span<KernelSignature> kernels) {
  KernelSignature& kernel = kernels.back();
  if (const bool is_specialisation = definition.name_end != definition.parameters; is_specialisation) {
    const auto is_primary = [&](const KernelSignature& other) {
      return other.name == kernel.name && !other.template_parameters.empty();
    };
    if (std::ranges::none_of(kernels, is_primary)) return "";
    return " (void)&" + stub_name_of(kernel) + source.spell(definition.name_end, definition.parameters) + ";";
  }
  const auto is_namesake = [&](const KernelSignature& other) { return stub_name_of(other) == stub_name_of(kernel); };
  if (std::ranges::count_if(kernels, is_namesake) == 1) read_template_head(source, keyword, kernel);
  if (kernel.template_parameters.empty()) return "";
  source.insert_before(keyword, template_stub_declaration(kernel) + "; ");
  return " (void)&" + stub_name_of(kernel) + template_arguments_of(kernel) + ";";
}

}  // namespace

// As with the vendor's stubs, any pointer serves for a pointer.
std::string template_stub_declarator(const KernelSignature& kernel) {
  std::string parameters;
  for (const auto& [name, type] : kernel.parameters)
    parameters += fmt::format(", {} {}", type.find_first_of("*[") != std::string::npos ? "void*" : type, name);
  return fmt::format("uint32_t {}(uint32_t ascsim_blocks, void* ascsim_stream{})", stub_name_of(kernel), parameters);
}

std::string template_stub_declaration(const KernelSignature& kernel) {
  std::vector<std::string> head;
  head.reserve(kernel.template_parameters.size());
  for (const auto& [name, type] : kernel.template_parameters) head.push_back(fmt::format("{} {}", type, name));
  return fmt::format("template <{}> [[gnu::used, gnu::visibility(\"default\")]] {}", fmt::join(head, ", "),
                     template_stub_declarator(kernel));
}

std::string template_arguments_of(const KernelSignature& kernel) {
  std::vector<std::string> names;
  names.reserve(kernel.template_parameters.size());
  for (const KernelSignature::Parameter& parameter : kernel.template_parameters) names.push_back(parameter.name);
  return fmt::format("<{}>", fmt::join(names, ", "));
}

std::string entry_definition(std::string_view symbol, std::string_view function, std::optional<uint64_t> task_type) {
  const std::string maker = task_type ? fmt::format("typed_entry_of<{}>", *task_type) : "entry_of";
  return fmt::format(" extern \"C\" const ::ascsim::abi::KernelEntry {} = ::ascsim::rewritten::{}({});", symbol, maker,
                     function);
}

std::vector<KernelSignature> export_kernels(Source& source, std::string_view symbol_prefix, Build build,
                                            const KernelOpening& asked) {
  const bool may_run_elsewhere = build == Build::ForVectorCores || (asked.answers_probes && build == Build::Only);
  const bool needs_names = may_run_elsewhere || asked.workspace_from_end != 0;
  std::vector<KernelSignature> kernels;
  for (const Index marker : source.find_all(kGlobalMarker)) {
    const std::optional<Definition> definition = definition_at(source, marker);
    if (!definition || source.scope_at(marker) != Source::Scope::Namespace) continue;
    const std::string name = source.spell(definition->name_begin, definition->name_end);
    KernelSignature& kernel = kernels.emplace_back(KernelSignature{namespaces_around(source, marker) + name});

    Opening opening;
    std::string declared;  // the parameters without their default values
    const Index close = source.partner(definition->parameters);
    for (Index begin = definition->parameters + 1; begin < close;) {
      const Index comma = find_outermost(source, begin, close, {","});
      const Index end = find_outermost(source, begin, comma, {"="});
      if (source.spell(begin, end) != "void") {
        kernel.parameters.push_back(read_parameter(source, begin, end));
        opening.add_parameter(source, {begin, end}, kernel.parameters.back().name, needs_names);
      }
      declared += (declared.empty() ? "" : ", ") + source.spell(begin, end);
      begin = comma + 1;
    }
    opening.take_user_workspace(asked.workspace_from_end);
    const Index keyword = find_outermost(source, source.statement_start(marker), marker, {"template"});
    const bool has_stub = keyword != marker && asked.instantiates_stubs && build != Build::ForCubeCores;
    source.insert_after(definition->body, opening.text(may_run_elsewhere) +
                                              (has_stub ? declare_stub(source, keyword, *definition, kernels) : ""));

    if (keyword != marker) continue;
    kernel.symbol = fmt::format("{}{}", symbol_prefix, kernels.size());
    // The cast picks among overloads. A qualified name's parameter types may not be visible here.
    const bool is_qualified = definition->name_end - definition->name_begin > 1;
    const std::string function = is_qualified ? name : fmt::format("static_cast<void (*)({})>({})", declared, name);
    source.insert_after(source.partner(definition->body), entry_definition(kernel.symbol, function));
  }
  return kernels;
}

}  // namespace ascsim::tool::rewrite
