#include "compile/cube_use.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "compile/preprocessor.h"
#include "compile/rewrite/rewrite.h"
#include "source/lexer.h"

namespace ascsim::tool {
namespace {

// How the names of cube calls and of their parameters start. Vector kernels have a `LoadData` of their own.
constexpr std::string_view kCubeWords[] = {
    "Mmad",     "Matmul",      "Fixpipe",     "LoadData2",      "LoadData3",      "InitConstValue", "DataCopyCO12",
    "asc_mmad", "asc_copy_l0", "asc_copy_l1", "asc_copy_gm2l0", "asc_copy_gm2l1", "load_cbuf_",     "copy_matrix_cc"};

bool is_cube_word(std::string_view word) {
  return std::any_of(std::begin(kCubeWords), std::end(kCubeWords),
                     [=](std::string_view start) { return word.starts_with(start); });
}

// A number alone, in any parentheses.
std::optional<uint64_t> literal_in(const rewrite::Source& source, rewrite::Range range) {
  while (source[range.begin] == "(" && source[range.end - 1] == ")") range = {range.begin + 1, range.end - 1};
  return range.end == range.begin + 1 ? rewrite::whole_literal(source[range.begin]) : std::nullopt;
}

bool is_core_macro(const SourceToken& token) {
  return token.text.ends_with("_CUBE__") || token.text.ends_with("_VEC__") || token.text.starts_with("SPLIT_CORE_");
}

bool is_users_token(const rewrite::Source& source, rewrite::Index at) {
  const std::string place = source.place_of(at);
  return Preprocessor::is_user_file(place.substr(0, place.rfind(':')));
}

std::set<std::string> places_of_copies(const rewrite::Source& source) {
  std::set<std::string> places;
  for (const std::string_view name : {"DataCopy", "DataCopyPad", "copy_gm_to_cbuf"}) {
    for (const rewrite::Index at : source.find_all(name)) {
      if (is_users_token(source, at)) places.insert(source.place_of(at));
    }
  }
  return places;
}

}  // namespace

void CubeUse::read_unit(const rewrite::Source& preprocessed) {
  const rewrite::Source& source = preprocessed;
  for (rewrite::Index at = 0; at < source.size(); ++at) {
    const std::string_view word = source[at];
    if (word.size() < 4) continue;
    if (word == rewrite::kGlobalMarker) {
      ++kernels_;
    } else if (word == rewrite::kVectorKernelMarker) {
      ++types_;
    } else if (word == rewrite::kMixMarker) {
      ++types_;
      declares_cube_cores_ |= source[at + 2] != "0";
    } else if (word == rewrite::kTaskTypeMarker) {
      read_task_type(source, at);
    } else if (source[at - 1] == "::" && source[at - 2] == "KernelMode") {
      declares_cube_cores_ |= word.find("AIC") != std::string_view::npos && is_users_token(source, at);
    } else if (!names_cube_calls_ && is_cube_word(word)) {
      names_cube_calls_ = is_users_token(source, at);
    }
  }
}

void CubeUse::read_task_type(const rewrite::Source& source, rewrite::Index marker) {
  const std::vector<rewrite::Range> arguments = source.arguments_of(marker + 1);
  if (arguments.size() < 3) return;
  const std::string_view type = source[arguments[0].end - 1];
  const bool is_of_older_chip = type.ends_with("CORE");
  if (is_of_older_chip) return;
  declares_cube_cores_ |= type.find("AIV") == std::string_view::npos;
  const bool has_ratio_one = type == "KERNEL_TYPE_MIX_AIC_1_1";
  if (source[arguments[1].begin] == "0") {
    ++types_;
    one_to_one_types_ += has_ratio_one ? 1 : 0;
  } else if (const std::optional<uint64_t> key = literal_in(source, arguments[2])) {
    key_is_one_to_one_[*key] = has_ratio_one;
  }
}

void CubeUse::read_file(std::string_view text) {
  Lexer lexer(text);
  while (!tests_core_macros_) {
    const std::optional<SourceToken> token = lexer.next();
    if (!token) return;
    if (token->kind != SourceToken::Kind::Directive) continue;
    const std::vector<SourceToken> parts = parts_of(*token);
    tests_core_macros_ = std::any_of(parts.begin(), parts.end(), is_core_macro);
  }
}

std::optional<bool> CubeUse::is_one_to_one(std::optional<uint64_t> key) const {
  const bool by_default = kernels_ > 0 && one_to_one_types_ == kernels_;
  if (key) return key_is_one_to_one_.contains(*key) ? key_is_one_to_one_.at(*key) : by_default;
  const auto is_as_default = [=](const auto& entry) { return entry.second == by_default; };
  if (std::all_of(key_is_one_to_one_.begin(), key_is_one_to_one_.end(), is_as_default)) return by_default;
  return std::nullopt;
}

void CubeUse::read_type_of_template_key(uint64_t type) {
  constexpr uint64_t kCubeOnlyType = 1;
  constexpr uint64_t kFirstMixWithCube = 5;
  constexpr uint64_t kOneToOneType = 6;
  constexpr uint64_t kFirstOfOlderChips = 8;
  if (type >= kFirstOfOlderChips) return;
  types_ = kernels_;
  one_to_one_types_ = type == kOneToOneType ? kernels_ : 0;
  key_is_one_to_one_.clear();
  declares_cube_cores_ |= type == kCubeOnlyType || type >= kFirstMixWithCube;
}

std::string copy_only_on_cube(const std::string& for_cube, const std::string& for_vector) {
  const std::set<std::string> of_vector = places_of_copies(rewrite::Source(for_vector));
  for (const std::string& place : places_of_copies(rewrite::Source(for_cube))) {
    if (!of_vector.contains(place)) return place;
  }
  return "";
}

}  // namespace ascsim::tool
