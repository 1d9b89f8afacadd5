#include "compile/address_spaces.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "compile/clang.h"
#include "compile/diagnostics.h"
#include "compile/preprocessor.h"
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool {
namespace {

using rewrite::Index;

constexpr std::string_view kInGm = "__attribute__((address_space(1)))";
constexpr std::string_view kInUb = "__attribute__((address_space(2)))";

// Clang lets a cast in parentheses change the address space, and the device's compiler does not. So each gets a second
// one, to this class.
constexpr std::string_view kCastGuard = R"(
template <class T> constexpr int ascsim_space = 0;
template <class T> constexpr int ascsim_space<__attribute__((address_space(1))) T*> = 1;
template <class T> constexpr int ascsim_space<__attribute__((address_space(2))) T*> = 2;
template <bool> struct ascsim_if {};
template <> struct ascsim_if<true> { using type = int; };
template <class To> struct ascsim_cast {
  template <class T> static constexpr bool kKeeps = ascsim_space<T> == 0 || ascsim_space<T> == ascsim_space<To>;
  template <class T, typename ascsim_if<kKeeps<T>>::type = 0> ascsim_cast(T);
  template <class T, typename ascsim_if<!kKeeps<T>>::type = 0> ascsim_cast(T) = delete;
  operator To() const;
};
)";

bool is_space(const rewrite::Source& source, Index at) {
  return source.is_any(at, {"__gm__", "__ubuf__", "__local_mem__"});
}

bool is_number_type(std::string_view word) {
  return word.ends_with("_t") || word == "float" || word == "half" || word == "int" || word == "char" || word == "T";
}

// The first word of the type that `star` points to, unless that has an address space.
std::optional<Index> plain_pointee(const rewrite::Source& source, Index star) {
  Index at = star;
  for (; source.is_word(at - 1) || source[at - 1] == "::"; --at) {
    if (is_space(source, at - 1)) return std::nullopt;
  }
  return at < star ? std::optional(at) : std::nullopt;
}

bool is_cast_in_parentheses(const rewrite::Source& source, Index type, Index star) {
  const bool follows_name = (source.is_word(type - 2) && source[type - 2] != "return") || source[type - 2] == ">";
  return source[type - 1] == "(" && source[star + 1] == ")" && !follows_name && source[star - 1] != "void" &&
         (source.is_word(star + 2) || source[star + 2] == "(");
}

// False if no pointer of the function could have lost its address space.
bool guard_pointers(rewrite::Source& source, const QualifiedSource::Function& function) {
  bool has_plain_pointer = false;
  for (Index star = function.head.begin; star < std::min(function.end, source.size()); ++star) {
    const std::optional<Index> type = source[star] == "*" ? plain_pointee(source, star) : std::nullopt;
    if (!type) continue;
    if (is_cast_in_parentheses(source, *type, star)) {
      source.insert_after(star + 1, fmt::format("(::ascsim_cast<{}>)", source.spell(*type, star + 1)));
      has_plain_pointer = true;
    }
    const bool is_named_cast = source[*type - 2].ends_with("_cast") && source[star + 1] == ">";
    has_plain_pointer = has_plain_pointer || is_named_cast || is_number_type(source[star - 1]);
  }
  return has_plain_pointer;
}

std::string with_address_spaces(rewrite::Source& source) {
  for (Index at = 0; at < source.size(); ++at) {
    if (is_space(source, at)) {
      // The rewrite has made a member of each array, where no address space may stand.
      Index end = at;
      while (source.is_word(end) || source[end] == "::") ++end;
      source.replace(at, source[end] == "[" ? "" : source[at] == "__gm__" ? kInGm : kInUb);
    } else if (rewrite::is_qualifier(source[at])) {
      source.replace(at, "");
    }
  }
  return std::string(kCastGuard) + source.edited();
}

// The qualifier of a pointer to data, in a type as clang prints it.
std::string_view space_in(const std::string& type) {
  if (std::count(type.begin(), type.end(), '*') != 1 || !type.ends_with('*')) return "";
  return type.find(kInGm) != std::string::npos ? "__gm__" : type.find(kInUb) != std::string::npos ? "__ubuf__" : "";
}

// The API's own pointers have no address space here, so an error counts only if the pointer had one, and the user
// wrote the type that it was to become.
bool loses_space(const Diagnostic& error, const QualifiedSource& unit, const Chip& chip) {
  const auto is_in_user_code = [&](const Diagnostic::Message& note) { return unit.is_users(note.file); };
  const Diagnostic::Message& message = error.message;
  if (message.is(Topic::GuardedCast)) return true;
  if (message.is(Topic::ForbiddenCast)) return !space_in(message.types().front()).empty();
  if (chip.features.generic_pointers) return false;
  if (message.is(Topic::AssignmentChangesSpace)) return !space_in(message.types().front()).empty();
  if (!std::all_of(error.notes.begin(), error.notes.end(), is_in_user_code)) return false;
  if (message.is(Topic::BadInitialiser)) {
    return !space_in(message.types().back()).empty() && message.types().front().ends_with('*') &&
           space_in(message.types().front()) != space_in(message.types().back());
  }
  const auto drops_space = [](const Diagnostic::Message& note) { return note.is(Topic::ArgumentDropsSpace); };
  return message.is(Topic::NoMatchingCall) && std::any_of(error.notes.begin(), error.notes.end(), drops_space);
}

}  // namespace

void check_address_spaces(const QualifiedSource& unit, const Chip& chip, const std::string& scratch_file,
                          std::vector<Refusal>& refusals) {
  rewrite::Source source = unit.source();
  bool has_plain_pointer = false;
  for (const QualifiedSource::Function& function : unit.functions()) {
    // The pointers of pure SIMT code have no address spaces.
    if (chip.features.simt && function.qualifiers.is_bare_kernel()) return;
    if (function.qualifiers.is_device_only()) has_plain_pointer |= guard_pointers(source, function);
  }
  if (!has_plain_pointer) return;
  write_scratch_file(scratch_file, with_address_spaces(source));
  Arguments arguments = building_arguments();
  arguments.insert(arguments.end(),
                   {"-fsyntax-only", "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking", scratch_file});
  for (const Diagnostic& error :
       read_diagnostics(run_clang(std::move(arguments)).diagnostics, Diagnostic::Level::Error)) {
    const ir::Place place{error.message.file, error.message.line};
    if (!unit.is_in_device_function(place) || !loses_space(error, unit, chip)) continue;
    refusals.push_back({place,
                        "a pointer cannot lose or change its address space; repeat `__gm__` or `__ubuf__` in the type "
                        "that it becomes"});
  }
}

}  // namespace ascsim::tool
