// Gives GET_TILING_DATA its type, and defines the host's structs where a kernel names them.
#include <fmt/core.h>

#include <set>

#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

// As in ascsim/ascendc/tiling.h.
constexpr std::string_view kUnnamedStruct = "tiling_struct_from_REGISTER_TILING_DEFAULT_or_case";
constexpr std::string_view kDefaultMarker = "__ascsim_tiling_default__";

bool is_within_scope_of(const Source& source, Index declaration, Index use) {
  const Index brace = source.opener_around(declaration);
  return declaration < use && (brace < 0 || use < source.partner(brace));
}

// The nearest in scope lets kernels share a file. The vendor takes one from anywhere in it.
std::string registered_default(const Source& source, Index use, bool from_anywhere) {
  std::optional<Index> chosen;
  for (const Index marker : source.find_all(kDefaultMarker)) {
    if ((from_anywhere && !chosen) || is_within_scope_of(source, marker, use)) chosen = marker;
  }
  return chosen ? source.spell(*chosen + 2, source.partner(*chosen + 1)) : "";
}

// The condition is one for the preprocessor, where only the key has a value.
std::string condition_for(std::string_view literal, uint64_t key) {
  const Source tokens(literal.substr(1, literal.size() - 2));
  std::string condition;
  for (Index at = 0; at < tokens.size(); ++at) {
    condition += tokens[at] == "TILING_KEY_VAR" ? fmt::format("{}ULL", key)
                 : tokens.is_word(at)           ? "0"
                                                : std::string(tokens[at]);
  }
  return condition;
}

// A unit test may include the host's class, which has the name of the kernel's struct.
bool is_host_class(const Source& source, Index name) {
  return source[name + 1] == ":" && source[name + 4] == "optiling" && source[name + 6] == "TilingDef";
}

bool is_definition(const Source& source, Index name) {
  if (is_host_class(source, name)) return false;
  const bool has_body = source.is_any(name - 1, {"struct", "class", ")"}) && source.is_any(name + 1, {"{", ":"});
  const bool is_alias = source[name - 1] == "using" || (source[name - 1] == "}" && source[name + 1] == ";");
  return (has_body || is_alias) && source.scope_at(name) == Source::Scope::Namespace;
}

class TilingStructs {
 public:
  TilingStructs(Source& source, const HostTiling& host, const KeyChoice& key)
      : source_(source), host_(host), key_(key) {
    std::set<std::string_view> names = {kUnnamedStruct};
    for (const HostTiling::Struct& each : host.structs) names.insert(each.name);
    for (Index at = 0; at < source.size(); ++at) {
      if (!names.contains(source[at])) continue;
      if (is_definition(source, at)) defined_.insert(source[at]);
      first_use_.emplace(source[at], at);
    }
  }

  bool rewrite() {
    for (const Index use : source_.find_all(kUnnamedStruct)) {
      if (source_[use - 2] != "decltype") continue;
      if (const std::string type = type_at(use); !type.empty()) source_.replace(use, type);
    }
    for (const std::string_view marker : {kDefaultMarker, kTilingForKeyMarker}) {
      for (const Index at : source_.find_all(marker)) source_.erase({at, source_.after(at + 1)});
    }
    define_host_structs();
    return depends_on_key_;
  }

 private:
  std::string type_at(Index use) {
    if (!key_.tiling_struct.empty()) return key_.tiling_struct;
    std::string type = registered_default(source_, use, !defined_.contains(kUnnamedStruct));
    if (type.empty()) return host_type_at(use);
    if (!key_.key) return type;
    for (const Index marker : source_.find_all(kTilingForKeyMarker)) {
      if (!source_[marker + 2].starts_with('"') || source_[marker + 2].size() < 2) {
        source_.reject(marker, "REGISTER_TILING_FOR_TILINGKEY takes its condition as a string");
      }
      depends_on_key_ = true;
      type = fmt::format("::std::conditional_t<bool({}), {}, {}>", condition_for(source_[marker + 2], *key_.key),
                         source_.spell(marker + 4, source_.partner(marker + 1)), type);
    }
    return type;
  }

  // The tiling fields of a case stand in for the host's struct, unless the kernel names that.
  std::string host_type_at(Index use) {
    if (defined_.contains(kUnnamedStruct) && !first_use_.contains(host_.default_struct)) return "";
    for (const auto& [key, name] : host_.struct_of_key) depends_on_key_ |= key_.key && name != host_.default_struct;
    const auto of_key = key_.key ? host_.struct_of_key.find(*key_.key) : host_.struct_of_key.end();
    const std::string& type = of_key != host_.struct_of_key.end() ? of_key->second : host_.default_struct;
    Index& first = first_use_.emplace(type, use).first->second;
    first = std::min(first, use);
    // A unit test may be using the namespace of the host's class.
    return type.empty() || defined_.contains(type) ? type : "::" + type;
  }

  // Each goes before the outermost declaration that first needs it, itself or through another.
  void define_host_structs() {
    for (size_t left = host_.structs.size(); left-- > 0;) {
      const auto* each = &host_.structs[left];
      const auto use = first_use_.find(each->name);
      if (use == first_use_.end() || defined_.contains(each->name)) continue;
      const Source members(each->definition);
      for (Index at = 0; at < members.size(); ++at) {
        Index& first = first_use_.emplace(members[at], use->second).first->second;
        first = std::min(first, use->second);
      }
    }
    for (const HostTiling::Struct& each : host_.structs) {
      const auto use = first_use_.find(each.name);
      if (use == first_use_.end() || defined_.contains(each.name)) continue;
      Index outermost = use->second;
      while (source_.opener_around(outermost) >= 0) outermost = source_.opener_around(outermost);
      source_.insert_before(source_.statement_start(outermost), each.definition + ' ');
    }
  }

  Source& source_;
  const HostTiling& host_;
  const KeyChoice& key_;
  std::set<std::string_view> defined_;
  std::map<std::string_view, Index> first_use_;
  bool depends_on_key_ = false;
};

}  // namespace

bool rewrite_tiling_structs(Source& source, const HostTiling& host, const KeyChoice& key) {
  return TilingStructs(source, host, key).rewrite();
}

}  // namespace ascsim::tool::rewrite
