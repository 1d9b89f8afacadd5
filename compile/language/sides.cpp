#include "compile/language/sides.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compile/language/ir_parts.h"

namespace ascsim::tool {
namespace {

using ir::Part;

// The host's version of the group of attributes `#3` is `#1000003`.
std::string host_group(std::string_view group) { return fmt::format("#1{:0>6}", group.substr(1)); }

std::string as_host_group(const Part& group) {
  std::string text = boost::replace_first_copy(std::string(group.text), group.name, host_group(group.name));
  boost::erase_first(text, " \"no-builtins\"");
  boost::erase_first(text, " nobuiltin");
  boost::replace_first(text, " sanitize_thread", " nosanitize_coverage");
  // An empty group is an error.
  return boost::replace_first_copy(text, "{", "{ \"ascsim-host\"");
}

std::string without_processor(const Part& group) {
  std::string text(group.text);
  for (const std::string_view key : {" \"target-cpu\"=\"", " \"target-features\"=\"", " \"tune-cpu\"=\""}) {
    if (const size_t at = text.find(key); at != std::string::npos)
      text.erase(at, text.find('"', at + key.size()) + 1 - at);
  }
  return text;
}

// The runtime checks what these calls are given, so they must stay calls. Reading the bits of one number is no copy.
bool must_stay_a_call(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (has("@memcpy(")) return !has(" 1) #") && !has(" 2) #") && !has(" 4) #") && !has(" 8) #");
  return has("@memmove(") || has("@memset(") || has("@memcmp(") || has("@fwrite(") || has("@_Zn") || has("@_Zd");
}

class Sides {
 public:
  Sides(std::string_view module, const DeviceCode& code, const QualifiedSource& source, const DeviceLinkage& linkage)
      : parts_(ir::parts_of(module)), code_(code), source_(source), linkage_(linkage) {
    for (const Part& part : parts_) {
      if (part.name.starts_with('@')) by_name_[part.name] = &part;
    }
    for (const Part& part : parts_) {
      if (part.kind == Part::Kind::Function) reach_from_roots_in(part);
    }
    for (const Part& part : parts_) {
      if (part.name.starts_with('@') && !on_device_.contains(part.name)) copy_what_host_calls(part);
    }
    for (const std::string_view name : on_device_) {
      choose_name(*by_name_.at(name));
      ir::add_loops_of(by_name_.at(name)->text, device_loops_);
    }
  }

  std::string text() const {
    std::string text;
    for (const Part& part : parts_) {
      if (part.kind == Part::Kind::Attributes) {
        text +=
            (linkage_.names_host_processor ? without_processor(part) : std::string(part.text)) + as_host_group(part);
      } else if (part.kind == Part::Kind::Other) {
        text += ir::with_scalar_loops(for_host(part.text, false), device_loops_);
      } else if (!on_device_.contains(part.name)) {
        text += for_host(part.text, part.kind == Part::Kind::Function);
      } else {
        text += for_device(part);
        if (copied_.contains(part.name)) text += for_host(ir::without_debug_information(part.text), true);
      }
    }
    return text;
  }

 private:
  bool is_device_only(const Part& part) const {
    const DeviceFunction* function = code_.find(part.name);
    return function != nullptr && function->qualifiers.is_device_only();
  }

  // Whether it may run on a core although no device code of this unit calls it.
  bool is_root(const Part& part) const {
    const DeviceFunction* function = code_.find(part.name);
    if (function == nullptr) return false;
    if (function->is_api) return function->bare_name() == "run_on_core";
    if (function->qualifiers.is_device_only()) return true;
    if (part.is_local() || part.linkage == "linkonce_odr" || part.linkage == "available_externally") return false;
    // The qualifiers in a system header are not known.
    return function->is_users ? function->qualifiers.allows_device() : function->place.file.starts_with('/');
  }

  void reach_from_roots_in(const Part& function) {
    if (is_root(function)) reach(function.name);
    if (!function.name.starts_with("@__cxx_global_var_init")) return;
    ir::visit_names(function.text, [&](std::string_view name, std::string_view line) {
      const bool is_entry = line.find("entry_ofI") != std::string_view::npos;
      const DeviceFunction* kernel = is_entry ? code_.find(name) : nullptr;
      if (kernel == nullptr || kernel->is_api) return;
      entries_.insert(name);
      reach(name);
    });
  }

  void reach(std::string_view root) {
    for (std::vector<std::string_view> pending{root}; !pending.empty();) {
      const auto found = by_name_.find(pending.back());
      pending.pop_back();
      if (found == by_name_.end() || !on_device_.insert(found->first).second) continue;
      ir::visit_names(found->second->text, [&](std::string_view name, std::string_view) { pending.push_back(name); });
    }
  }

  static bool is_own_copy(const Part& part) { return part.linkage == "internal" || part.linkage == "linkonce_odr"; }

  void copy_what_host_calls(const Part& caller) {
    ir::visit_names(caller.text, [&](std::string_view name, std::string_view /*line*/) {
      if (!on_device_.contains(name)) return;
      const Part& callee = *by_name_.at(name);
      if (callee.kind != Part::Kind::Function || !is_own_copy(callee) || is_root(callee) || is_kernel(callee)) return;
      if (copied_.insert(name).second) copy_what_host_calls(callee);
    });
  }

  // The later tests are for a kernel in a system header.
  bool is_kernel(const Part& part) const {
    const DeviceFunction* function = code_.find(part.name);
    if (function == nullptr || function->is_api) return false;
    return function->qualifiers.kernel || entries_.contains(part.name) ||
           part.text.find("runs_elsewhere") != std::string_view::npos;
  }

  // Whether a function that is only declared is the user's, and not of the simulator or of the host's libraries.
  bool is_imported(std::string_view name) const {
    if (name.starts_with("@_Z")) {
      constexpr std::string_view kLibraries[] = {"@_ZN6ascsim", "@_ZSt", "@_ZNS", "@_ZNKS", "@_Zn", "@_Zd", "@_ZT"};
      return std::none_of(std::begin(kLibraries), std::end(kLibraries),
                          [&](std::string_view start) { return name.starts_with(start); });
    }
    return std::any_of(source_.functions().begin(), source_.functions().end(), [&](const auto& function) {
      for (rewrite::Index at = function.head.begin; at < function.head.end; at = source_.source().after(at)) {
        if (source_.source()[at] == name.substr(1) && source_.source()[at + 1] == "(") return true;
      }
      return false;
    });
  }

  void choose_name(const Part& part) {
    std::string_view suffix;
    if (part.kind == Part::Kind::Declaration) {
      if (!linkage_.imported_suffix.empty() && is_imported(part.name)) suffix = linkage_.imported_suffix;
    } else if (part.kind == Part::Kind::Global) {
      if (part.linkage == "internal" && part.text.find(" comdat") == std::string_view::npos) suffix = linkage_.suffix;
    } else if (is_own_copy(part) || (!linkage_.is_shared && is_device_only(part) && !is_kernel(part))) {
      suffix = linkage_.suffix;
    }
    if (!suffix.empty()) device_names_[part.name] = ir::with_suffix(part.name, suffix);
  }

  std::optional<std::string> device_name(std::string_view name) const {
    const auto found = device_names_.find(name);
    return found != device_names_.end() ? std::optional(found->second) : std::nullopt;
  }

  std::string for_device(const Part& part) const {
    std::string text = ir::with_names(part.text, [&](std::string_view name, auto) { return device_name(name); });
    const std::optional<std::string> name = device_name(part.name);
    if (!name || part.kind == Part::Kind::Global) return text;
    if (part.kind == Part::Kind::Function) return ir::in_own_comdat(std::move(text), *name);
    // A unit that no cube core can run has no such build.
    return ir::as_weak_import(text);
  }

  std::string for_host(std::string_view text, bool is_function) const {
    return ir::with_names(text, [&](std::string_view name, std::string_view line) -> std::optional<std::string> {
      if (name.starts_with('@')) return copied_.contains(name) ? std::nullopt : device_name(name);
      const bool is_call = !line.starts_with("define ");
      if (!is_function || name.starts_with("#dbg") || (is_call && must_stay_a_call(line))) return std::nullopt;
      return host_group(name);
    });
  }

  std::vector<Part> parts_;
  const DeviceCode& code_;
  const QualifiedSource& source_;
  const DeviceLinkage& linkage_;
  std::unordered_map<std::string_view, const Part*> by_name_;
  std::unordered_set<std::string_view> entries_;
  std::unordered_set<std::string_view> on_device_;
  std::unordered_set<std::string_view> device_loops_;
  std::unordered_set<std::string_view> copied_;  // for the host, which keeps their names
  std::unordered_map<std::string_view, std::string> device_names_;
};

}  // namespace

std::string split_sides(std::string_view module, const DeviceCode& code, const QualifiedSource& source,
                        const DeviceLinkage& linkage) {
  return Sides(module, code, source, linkage).text();
}

}  // namespace ascsim::tool
