// `__ubuf__ float a[8];` becomes `struct S { float a[8]; }; auto& a = static_ub_array<decltype(S::a), S, 0>();`.
// As a member, the declaration keeps its type and alignment without being parsed. For an array outside functions, each
// function that names it gets the reference. Arrays in the cube unit's memories are treated alike.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/input_error.h"
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

struct CubeQualifier {
  std::string_view marker;
  std::string_view memory;
  int alignment;
  int address_space;  // as in ascsim/cube/typed_pointers.h
};

constexpr CubeQualifier kCubeQualifiers[] = {{"__ascsim_cbuf__", "L1", 32, 11},    {"__ascsim_ca__", "L0A", 512, 12},
                                             {"__ascsim_cb__", "L0B", 512, 13},    {"__ascsim_cc__", "L0C", 1024, 14},
                                             {"__ascsim_biasbuf__", "BT", 64, 15}, {"__ascsim_fbuf__", "FB", 128, 16}};

// A source that names such a type in an alias or a template argument may choose its code by the memory.
bool has_memories_in_types(const Source& source) {
  const auto is_in_type = [&](Index at) {
    if (source[at - 1] == "const") --at;
    return source[at - 1] == "=" || (source[at - 1] == "<" && !source[at - 2].ends_with("_cast"));
  };
  return std::ranges::any_of(kCubeQualifiers, [&](const CubeQualifier& cube) {
    return std::ranges::any_of(source.find_all(cube.marker), is_in_type);
  });
}

bool opens_attribute(const Source& source, Index at) {
  return (source[at] == "(" && source.is_attribute_word(at - 1)) || (source[at] == "[" && source[at + 1] == "[");
}

// The name of the array that is declared from `at` on; nothing for a pointer, a function or a typedef.
std::optional<Index> array_name(const Source& source, Index at) {
  for (; at < source.size(); at = source.after(at)) {
    if (source.is_any(at, {"typedef", "using"})) break;
    if (source.is_word(at) || source[at] == "::" || opens_attribute(source, at)) continue;
    if (source[at] == "[" && source.is_word(at - 1)) return at - 1;
    if (source[at] != "<" || !source.closing_angle(at)) break;
    at = *source.closing_angle(at);
  }
  return std::nullopt;
}

// A label or a `case` may come first.
Index declaration_start(const Source& source, Index marker) {
  Index start = source.statement_start(marker);
  for (Index at = start; at < marker; at = source.after(at)) {
    if (source[at] == ":") start = at + 1;
  }
  return start;
}

// The outermost block around a token, or -1.
Index function_body_around(const Source& source, Index at) {
  Index body = -1;
  for (; source.opener_around(at) >= 0; at = source.opener_around(at)) {
    if (source.scope_at(at) == Source::Scope::Block) body = source.opener_around(at);
  }
  return body;
}

[[noreturn]] void reject_use(const Source& source, Index use, std::string_view how) {
  throw UnsupportedSource(fmt::format("{}: `{}` is a `__ubuf__` array outside functions, and {} is not modelled",
                                      source.place_of(use), source[use], how));
}

bool is_parameter(const Source& source, Index body, std::string_view name) {
  for (Index at = source.statement_start(body); at < body; ++at) {
    if (source[at] == name && source[source.opener_around(at)] == "(") return true;
  }
  return false;
}

// The inner braces let a function have a variable of the same name.
void bind_in_functions(Source& source, Index name, const std::string& binding) {
  Index bound = -1;
  for (const Index use : source.find_all(source[name])) {
    if (use <= name || source.is_any(use - 1, {".", "->"})) continue;
    if (source.scope_at(use) == Source::Scope::Class) reject_use(source, use, "a member of that name");
    const Index body = function_body_around(source, use);
    if (body < 0 || is_parameter(source, body, source[name])) continue;
    if (source[use - 1] == "::") reject_use(source, use, "naming it with `::`");
    if (body == std::exchange(bound, body)) continue;
    source.insert_after(body, binding + " {");
    source.insert_before(source.partner(body), "} ");
  }
}

// `cube` is null for UB. `space` is what its qualifier becomes.
void rewrite_declaration(Source& source, Index start, Index first_name, const CubeQualifier* cube,
                         std::string_view space) {
  bool is_dynamic = false;
  for (Index at = start; at < first_name; ++at) {
    is_dynamic = is_dynamic || source[at] == "extern";
    if (source.is_any(at, {"extern", "static"})) source.replace(at, "");
  }
  std::vector<Index> names = {first_name};
  Index end = first_name;
  for (; source[end] != ";"; end = source.after(end)) {
    if (end >= source.size()) source.reject(first_name, "the declaration of a `__ubuf__` array has no `;`");
    if (source.is_any(end, {"=", "{"})) source.reject(end, "a `__ubuf__` array cannot have an initialiser");
    if (source[end] != ",") continue;
    if (array_name(source, end + 1) != end + 1) source.reject(end, "declare `__ubuf__` arrays apart from other names");
    names.push_back(end + 1);
  }

  const std::string holder = fmt::format("ascsim_ub_{}", source[first_name]);
  source.insert_before(start, fmt::format("struct {} {{ ", holder));
  source.insert_after(end, " };");
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string type = fmt::format("{}decltype({}::{})", space, holder, source[names[i]]);
    const std::string storage = cube != nullptr
                                    ? fmt::format("static_cube_array<{}, {}, {}, ::ascsim::abi::Memory::{}, {}>", type,
                                                  holder, i, cube->memory, cube->alignment)
                                : is_dynamic ? fmt::format("dynamic_ub_array<{}>", type)
                                             : fmt::format("static_ub_array<{}, {}, {}>", type, holder, i);
    const std::string binding = fmt::format(" auto& {} = ::ascsim::rewritten::{}();", source[names[i]], storage);
    if (source.scope_at(first_name) == Source::Scope::Namespace) {
      bind_in_functions(source, names[i], binding);
    } else {
      source.insert_after(end, binding);
    }
  }
}

// The name of the array that the marker's declaration gives storage, if it does.
std::optional<Index> placed_array(const Source& source, Index marker) {
  const Source::Scope scope = source.scope_at(marker);
  // A parameter is a pointer, and a member lies wherever its object does.
  if (scope == Source::Scope::Brackets || scope == Source::Scope::Class) return std::nullopt;
  const std::optional<Index> name = array_name(source, declaration_start(source, marker));
  // Within template arguments, the marker qualifies some other type.
  return name && array_name(source, marker) == name ? name : std::nullopt;
}

void rewrite_arrays(Source& source, const CubeQualifier* cube, std::string_view space) {
  for (const Index marker : source.find_all(cube == nullptr ? kUbMarker : cube->marker)) {
    const std::optional<Index> name = placed_array(source, marker);
    if (cube != nullptr) source.replace(marker, name ? "" : std::string(space));
    if (name) rewrite_declaration(source, declaration_start(source, marker), *name, cube, space);
  }
}

}  // namespace

void rewrite_ub_arrays(Source& source) {
  rewrite_arrays(source, nullptr, "");
  const bool is_typed = has_memories_in_types(source);
  for (const CubeQualifier& cube : kCubeQualifiers) {
    rewrite_arrays(source, &cube,
                   is_typed ? fmt::format("__attribute__((address_space({}))) ", cube.address_space) : "");
  }
}

}  // namespace ascsim::tool::rewrite
