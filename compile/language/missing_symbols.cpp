#include "compile/language/missing_symbols.h"

#include <dlfcn.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compile/language/ir_parts.h"

namespace ascsim::tool {
namespace {

bool is_missing_symbol(const ir::Part& part) {
  const bool is_declared =
      part.kind == ir::Part::Kind::Declaration ||
      (part.kind == ir::Part::Kind::Global && part.text.find(" = external ") != std::string_view::npos);
  // The link itself provides what is hidden, and `atexit`.
  if (!is_declared || part.name.starts_with("@llvm.") || part.text.find(" hidden ") != std::string_view::npos)
    return false;
  return part.name != "@atexit" && dlsym(RTLD_DEFAULT, std::string(part.name.substr(1)).c_str()) == nullptr;
}

// Or a function with the attribute `constructor` or `destructor`. The compiler's own only calls the initialisers.
bool is_static_initialiser(const ir::Part& part, const std::vector<std::string_view>& users) {
  if (part.kind != ir::Part::Kind::Function || part.name.starts_with("@_GLOBAL__")) return false;
  return part.name.starts_with("@__cxx_global_var_init") ||
         std::any_of(users.begin(), users.end(),
                     [](std::string_view user) { return user.starts_with("@llvm.global_"); });
}

std::string as_weak(const ir::Part& part) {
  std::string text(part.text);
  if (part.kind == ir::Part::Kind::Global) return boost::replace_first_copy(text, " = external ", " = extern_weak ");
  return ir::as_weak_import(text);
}

}  // namespace

std::string tolerate_missing_symbols(std::string_view module) {
  const std::vector<ir::Part> parts = ir::parts_of(module);
  std::unordered_map<std::string_view, std::vector<std::string_view>> users;
  std::unordered_set<std::string_view> missing;
  for (const ir::Part& part : parts) {
    if (!part.name.starts_with('@')) continue;
    if (is_missing_symbol(part)) missing.insert(part.name);
    ir::visit_names(part.text,
                    [&](std::string_view name, std::string_view /*line*/) { users[name].push_back(part.name); });
  }
  std::unordered_set<std::string_view> reaching = missing;
  for (std::vector<std::string_view> pending(missing.begin(), missing.end()); !pending.empty();) {
    const std::string_view name = pending.back();
    pending.pop_back();
    for (const std::string_view user : users[name]) {
      if (reaching.insert(user).second) pending.push_back(user);
    }
  }

  std::string text;
  for (const ir::Part& part : parts) {
    // That of an entry only takes its kernel's address.
    const bool must_go = is_static_initialiser(part, users[part.name]) && reaching.contains(part.name) &&
                         part.text.find("entry_ofI") == std::string_view::npos;
    if (must_go) {
      text.append(part.text.substr(0, part.text.find('\n'))).append("\n  ret void\n}\n");
    } else {
      text.append(missing.contains(part.name) ? as_weak(part) : part.text);
    }
  }
  return text;
}

}  // namespace ascsim::tool
