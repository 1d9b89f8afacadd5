#include "compile/checkout/host_tiling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <set>
#include <string_view>

#include "compile/checkout/host_file.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;
using rewrite::Index;
using rewrite::Range;
using rewrite::Source;

// `DeepNorm` and `deep_norm` are one name.
std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (c != '_') letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

// Chips may define one name differently, in folders or files named after their architecture.
int distance_from(const Chip& chip, const fs::path& file) {
  const std::string path = file.native().substr(std::min(file.native().rfind("op_host"), file.native().size()));
  const auto has = [&](std::string_view part) { return path.find(part) != std::string::npos; };
  const auto lies_apart_for = [&](const Chip& one) {
    return one.vendor.has_sources_apart && has(one.vendor.arch_folders[0]);
  };
  if (lies_apart_for(chip)) return 0;
  if (chip.vendor.has_sources_apart) return has("arch") ? 2 : 1;
  return std::ranges::any_of(all_chips(), lies_apart_for) ? 2 : 1;
}

class HostTilingReader {
 public:
  HostTilingReader(const OperatorFolder& folder, const Chip& chip) : folder_(folder) {
    for (const fs::path& dependency : with_dependencies(folder)) {
      std::vector<fs::path> paths = sources_under(dependency / "op_host");
      std::stable_sort(paths.begin(), paths.end(), [&](const fs::path& left, const fs::path& right) {
        return distance_from(chip, left) < distance_from(chip, right);
      });
      for (const fs::path& path : paths) open(path);
    }
    // By index: each file may add more.
    size_t next = 0;
    while (next < files_.size()) open_includes_of(files_[next++]);
  }

  HostTiling read(const std::string& type) {
    for (const HostFile& file : files_) {
      for (const Index at : file.tokens().find_all("BEGIN_TILING_DATA_DEF")) {
        field_lists_.emplace(file.tokens()[at + 2], FieldList{&file, at});
      }
      for (const Index at : file.tokens().find_all("REGISTER_TILING_DATA_CLASS")) {
        take_registration(file.tokens(), at, letters_of(type));
      }
    }
    while (!field_lists_.empty()) write_struct(std::string(field_lists_.begin()->first));
    return std::move(tiling_);
  }

 private:
  struct FieldList {
    const HostFile* file;
    Index begin;
  };

  const HostFile* open(const fs::path& path) {
    const auto [known, is_new] = by_path_.emplace(path.lexically_normal(), nullptr);
    if (is_new) known->second = &files_.emplace_back(known->first);
    return known->second;
  }

  void open_includes_of(const HostFile& file) {
    for (const std::vector<SourceToken>& include : file.directives("include")) {
      const std::string_view quoted = include[0].text;
      if (!quoted.starts_with('"')) continue;
      const std::string_view name = quoted.substr(1, quoted.find('"', 1) - 1);
      for (const fs::path& base : {file.path().parent_path(), folder_.path / "op_host", folder_.path.parent_path(),
                                   folder_.root, folder_.root / "common/inc"}) {
        if (std::error_code unreadable; !base.is_absolute() || !fs::is_regular_file(base / name, unreadable)) continue;
        includes_[&file].push_back(open(base / name));
        break;
      }
    }
  }

  void take_registration(const Source& tokens, Index at, const std::string& type) {
    const std::vector<Range> arguments = tokens.arguments_of(at + 1);
    if (arguments.size() != 2) return;
    const std::string_view name = tokens[arguments[0].begin];
    const std::string registered(tokens[arguments[1].end - 1]);
    const size_t separator = name.rfind('_');
    if (letters_of(name) == type) {
      if (tiling_.default_struct.empty()) tiling_.default_struct = registered;
    } else if (separator != std::string_view::npos && letters_of(name.substr(0, separator)) == type) {
      if (const auto key = rewrite::whole_literal(name.substr(separator + 1))) {
        tiling_.struct_of_key.emplace(*key, registered);
      }
    }
  }

  // The file, then what it includes, nearest first, then all the others.
  std::vector<const HostFile*> seen_from(const HostFile& file) {
    std::vector<const HostFile*> seen = {&file};
    const auto add = [&](const HostFile* other) {
      if (std::find(seen.begin(), seen.end(), other) == seen.end()) seen.push_back(other);
    };
    size_t next = 0;
    while (next < seen.size()) {
      for (const HostFile* included : includes_[seen[next++]]) add(included);
    }
    for (const HostFile& other : files_) add(&other);
    return seen;
  }

  static std::optional<std::string> constant_in(const HostFile& file, std::string_view name) {
    const Source& tokens = file.tokens();
    for (const Index at : tokens.find_all(name)) {
      if (tokens[at + 1] != "=" || tokens[at + 2] == "=" || !tokens.is_word(at - 1)) continue;
      Index end = at + 2;
      while (end < tokens.size() && !tokens.is_any(end, {";", ",", "}", ")"})) end = tokens.after(end);
      return tokens.spell(at + 2, end);
    }
    for (const std::vector<SourceToken>& macro : file.directives("define")) {
      const bool has_parameters = macro.size() > 1 && macro[1].offset == macro[0].end();
      if (macro[0].text != name || has_parameters) continue;
      std::string value;
      for (size_t i = 1; i < macro.size(); ++i)
        value.append(macro[i].offset == macro[i - 1].end() ? "" : " ").append(macro[i].text);
      return value;
    }
    return std::nullopt;
  }

  // An array's length, with the host's constants replaced by their values. The compiler names any that is left.
  std::string with_values(const std::string& expression, const HostFile& file) {
    const Source tokens(expression);
    std::string text;
    for (Index at = 0; at < tokens.size(); ++at) {
      if (tokens[at] == "::" || tokens[at + 1] == "::") continue;
      text += tokens.is_word(at) ? value_of(std::string(tokens[at]), file) : std::string(tokens[at]);
      if (!tokens.touches_next(at) && at + 1 < tokens.size()) text += ' ';
    }
    return text;
  }

  std::string value_of(const std::string& name, const HostFile& file) {
    if (!being_replaced_.insert(name).second) return name;
    std::string value = name;
    for (const HostFile* other : seen_from(file)) {
      const std::optional<std::string> expression = constant_in(*other, name);
      if (!expression) continue;
      value = '(' + with_values(*expression, *other) + ')';
      break;
    }
    being_replaced_.erase(name);
    return value;
  }

  // The host aligns each field to its own size, and nested structs and the end to 8 bytes.
  std::string member_at(const HostFile& file, Index at) {
    const Source& tokens = file.tokens();
    const std::vector<Range> arguments = tokens.arguments_of(at + 1);
    if (arguments.size() < 2) return "";
    const std::string type(tokens[arguments.front().end - 1]);
    const std::string name = tokens.spell(arguments.back());
    if (tokens[at] == "TILING_DATA_FIELD_DEF") return fmt::format(" {} {};", tokens.spell(arguments.front()), name);
    if (tokens[at] == "TILING_DATA_FIELD_DEF_ARR") {
      return fmt::format(" {} {}[{}];", tokens.spell(arguments.front()), name,
                         with_values(tokens.spell(arguments[1]), file));
    }
    if (tokens[at] != "TILING_DATA_FIELD_DEF_STRUCT") return "";
    write_struct(type);
    return fmt::format(" alignas(8) {} {}; alignas(8) char {}_end[0];", type, name, name);
  }

  void write_struct(const std::string& name) {
    const auto list = field_lists_.extract(name);
    if (!list) return;
    const HostFile& file = *list.mapped().file;
    const Source& tokens = file.tokens();
    std::string members;
    for (Index at = list.mapped().begin + 1; at < tokens.size() && tokens[at] != "END_TILING_DATA_DEF"; ++at) {
      members += member_at(file, at);
    }
    tiling_.structs.push_back({name, fmt::format("struct alignas(8) {} {{{} }};", name, members)});
  }

  const OperatorFolder& folder_;
  std::deque<HostFile> files_;
  std::map<fs::path, const HostFile*> by_path_;
  std::map<const HostFile*, std::vector<const HostFile*>> includes_;
  std::map<std::string, FieldList> field_lists_;  // those not written yet; the first of a name wins
  std::set<std::string> being_replaced_;
  HostTiling tiling_;
};

}  // namespace

HostTiling read_host_tiling(const OperatorFolder& folder, const std::string& type, const Chip& chip) {
  return HostTilingReader(folder, chip).read(type.empty() ? folder.path.filename().string() : type);
}

}  // namespace ascsim::tool
