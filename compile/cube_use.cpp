#include "compile/cube_use.h"

#include <algorithm>
#include <set>
#include <string>

#include "compile/preprocessor.h"
#include "compile/rewrite/rewrite.h"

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
      const std::vector<rewrite::Range> arguments = source.arguments_of(at + 1);
      if (arguments.size() < 2) continue;
      const std::string_view type = source[arguments[0].end - 1];
      const bool is_of_older_chip = type.ends_with("CORE");
      types_ += source[arguments[1].begin] == "0" && !is_of_older_chip ? 1 : 0;
      declares_cube_cores_ |= type.find("AIV") == std::string_view::npos && !is_of_older_chip;
    } else if (source[at - 1] == "::" && source[at - 2] == "KernelMode") {
      declares_cube_cores_ |= word.find("AIC") != std::string_view::npos && is_users_token(source, at);
    } else if (!names_cube_calls_ && is_cube_word(word)) {
      names_cube_calls_ = is_users_token(source, at);
    }
  }
}

void CubeUse::read_file(std::string_view text) {
  for (const std::string_view macro : {"_CUBE__", "_VEC__", "SPLIT_CORE_"}) {
    tests_core_macros_ = tests_core_macros_ || text.find(macro) != std::string_view::npos;
  }
}

void CubeUse::read_type_of_template_key(uint64_t type) {
  constexpr uint64_t kCubeOnlyType = 1;
  constexpr uint64_t kFirstMixWithCube = 5;
  constexpr uint64_t kFirstOfOlderChips = 8;
  if (type >= kFirstOfOlderChips) return;
  types_ = kernels_;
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
