#include "compile/cube_build.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/core/demangle.hpp>
#include <deque>
#include <regex>
#include <sstream>
#include <string_view>
#include <system_error>

#include "base/input_error.h"
#include "base/process.h"
#include "compile/preprocessor.h"

namespace ascsim::tool {
namespace {

using SymbolKind = SymbolTable::Symbol::Kind;

// How the names of the ABI's functions start. A copy tells nothing by itself: its memories are known only when it runs.
constexpr std::string_view kCubeWork[] = {"cube::fill", "cube::load_", "cube::multiply", "cube::copy_result",
                                          "cube::fixpipe"};
constexpr std::string_view kVectorWork[] = {"elementwise",
                                            "cast",
                                            "fused",
                                            "gather",
                                            "scatter",
                                            "compare",
                                            "select",
                                            "reduce_",
                                            "broadcast",
                                            "transpose_",
                                            "sort_",
                                            "create_index",
                                            "begin_vector_function",
                                            "call_threads",
                                            "apply_function",
                                            "softmax",
                                            "normalise"};
constexpr std::string_view kWorkOfEitherCore[] = {"copy_", "fill_global", "cross_core_", "sync_all", "matmul::post"};

// By KernelMetaType.
constexpr std::array kMixOfType{kVectorOnly, kCubeOnly, kVectorOnly, kCubeOnly, kOneToOne, kOneToTwo};

std::string demangled(std::string name) {
  if (name.ends_with(kCubeSuffix)) name.resize(name.size() - kCubeSuffix.size());
  return boost::core::demangle(name.c_str());
}

void run_objcopy(Arguments arguments) {
  const MemoryFile log;
  try {
    if (wait_for(start_program({"objcopy", std::move(arguments), {{STDERR_FILENO, log.descriptor()}}})) == 0) return;
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot run objcopy: {}; install binutils", error.code().message()));
  }
  throw InputError("objcopy failed: " + log.head(size_t{1} << 12));
}

}  // namespace

const Arguments& two_build_arguments() {
  static const Arguments arguments{"-ffunction-sections", "-Wl,--emit-relocs"};
  return arguments;
}

void set_apart(std::span<const std::string> objects) {
  std::set<std::string> defined;
  for (const std::string& object : objects) {
    for (const SymbolTable::Symbol& symbol : SymbolTable(object).symbols) {
      if (symbol.kind != SymbolKind::Undefined && symbol.kind != SymbolKind::Other && !symbol.name.empty())
        defined.insert(symbol.name);
    }
  }
  std::string renamings;
  for (const std::string& name : defined) renamings += fmt::format("{0} {0}{1}\n", name, kCubeSuffix);
  const std::string list = objects.front() + ".names";
  write_scratch_file(list, renamings);
  for (const std::string& object : objects) {
    run_objcopy({"--redefine-syms=" + list, "--remove-section=.init_array*", "--remove-section=.llvm_addrsig", object});
  }
}

void record_references(const std::filesystem::path& object) {
  const std::string list = object.string() + ".references";
  write_scratch_file(list, CubeBuild(object).references_by_name());
  run_objcopy({fmt::format("--add-section={}={}", SymbolTable::kReferencesSection, list), object});
  std::filesystem::remove(list);
}

CubeBuild::CubeBuild(const std::filesystem::path& binary) : table_(binary) {
  // The static functions of several sources may share a name, and come in the same order in both builds.
  std::map<std::string_view, std::deque<size_t>> unmatched;
  for (size_t index = 0; index < table_.symbols.size(); ++index) {
    const SymbolTable::Symbol& symbol = table_.symbols[index];
    if (symbol.kind != SymbolKind::Function && symbol.kind != SymbolKind::Variable) continue;
    if (symbol.size != 0) by_address_.emplace(symbol.address, index);
    unmatched[symbol.name].push_back(index);
  }
  for (const auto& [name, copies] : unmatched) {
    if (!name.ends_with(kCubeSuffix)) continue;
    const auto originals = unmatched.find(name.substr(0, name.size() - kCubeSuffix.size()));
    for (size_t i = 0; originals != unmatched.end() && i < std::min(copies.size(), originals->second.size()); ++i) {
      counterparts_[copies[i]] = originals->second[i];
      counterparts_[originals->second[i]] = copies[i];
    }
  }
  for (const SymbolTable::Reference& reference : table_.references) {
    const std::optional<size_t> from = symbol_at(reference.place);
    if (!from) continue;
    const SymbolKind kind = table_.symbols[reference.symbol].kind;
    if (kind == SymbolKind::Undefined) references_[*from].push_back(reference.symbol);
    if (const std::optional<size_t> to = symbol_at(reference.target)) references_[*from].push_back(*to);
    // An immediate operand behind the field moves the target back by up to 4 bytes.
    const std::optional<size_t> next = kind == SymbolKind::Other ? symbol_at(reference.target + 4) : std::nullopt;
    if (next && table_.symbols[*next].kind == SymbolKind::Variable) references_[*from].push_back(*next);
  }
  add_recorded_references();
}

// A line has the name of a function, and then those that it refers to.
std::string CubeBuild::references_by_name() const {
  std::string text;
  for (const auto& [from, targets] : references_) {
    text += table_.symbols[from].name;
    for (const size_t to : Symbols(targets.begin(), targets.end())) text.append(" ").append(table_.symbols[to].name);
    text += '\n';
  }
  return text;
}

void CubeBuild::add_recorded_references() {
  if (table_.recorded_references.empty()) return;
  std::map<std::string_view, size_t> by_name;
  for (size_t index = 0; index < table_.symbols.size(); ++index) {
    const SymbolTable::Symbol& symbol = table_.symbols[index];
    // Of several names for one function, symbol_at() knows one.
    const bool is_function = symbol.kind == SymbolKind::Function;
    by_name.emplace(symbol.name, is_function ? symbol_at(symbol.address).value_or(index) : index);
  }
  std::istringstream lines(table_.recorded_references);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream names(line);
    std::string name;
    names >> name;
    const auto from = by_name.find(name);
    while (from != by_name.end() && names >> name) {
      if (const auto to = by_name.find(name); to != by_name.end()) references_[from->second].push_back(to->second);
    }
  }
}

std::optional<size_t> CubeBuild::symbol_at(uint64_t address) const {
  auto after = by_address_.upper_bound(address);
  if (after == by_address_.begin()) return std::nullopt;
  const auto [start, index] = *--after;
  return address - start < table_.symbols[index].size ? std::optional(index) : std::nullopt;
}

std::optional<uint64_t> CubeBuild::counterpart_of(uint64_t address) const {
  const std::optional<size_t> function = symbol_at(address);
  const auto other = function ? counterparts_.find(*function) : counterparts_.end();
  return other != counterparts_.end() ? std::optional(table_.symbols[other->second].address) : std::nullopt;
}

CubeBuild::Symbols CubeBuild::reached_from(std::vector<size_t> roots) const {
  Symbols reached;
  while (!roots.empty()) {
    const size_t symbol = roots.back();
    roots.pop_back();
    const auto next = references_.find(symbol);
    if (reached.insert(symbol).second && next != references_.end())
      roots.insert(roots.end(), next->second.begin(), next->second.end());
  }
  return reached;
}

std::optional<CoreMix> CubeBuild::declared_in(const Symbols& reached, uint64_t tiling_key) const {
  static const std::regex kStatement(R"(states_type<(\d+), (\d+), (\d+)ul>)");
  constexpr int kForOneKey = 1;
  std::optional<CoreMix> mix;
  int narrowest_scope = -1;
  for (const size_t index : reached) {
    if (table_.symbols[index].name.find("states_type") == std::string::npos) continue;
    const std::string name = demangled(table_.symbols[index].name);
    std::smatch stated;
    if (!std::regex_search(name, stated, kStatement)) continue;
    const size_t type = std::stoul(stated[1]);
    const int scope = std::stoi(stated[2]);
    if (type >= kMixOfType.size() || scope <= narrowest_scope) continue;
    if (scope == kForOneKey && std::stoull(stated[3]) != tiling_key) continue;
    mix = kMixOfType.at(type);
    narrowest_scope = scope;
  }
  return mix;
}

bool CubeBuild::calls_any(const Symbols& reached, std::span<const std::string_view> names) const {
  constexpr std::string_view kAbi = "ascsim::abi::";
  return std::any_of(reached.begin(), reached.end(), [&](size_t index) {
    if (table_.symbols[index].kind != SymbolKind::Undefined) return false;
    const std::string name = demangled(table_.symbols[index].name);
    return name.starts_with(kAbi) && std::any_of(names.begin(), names.end(), [&](std::string_view start) {
             return std::string_view(name).substr(kAbi.size()).starts_with(start);
           });
  });
}

CubeBuild::Needs CubeBuild::needs_of(std::span<const uint64_t> functions, uint64_t tiling_key) const {
  std::vector<size_t> vector_roots;
  std::vector<size_t> cube_roots;
  for (const uint64_t address : functions) {
    const std::optional<size_t> function = symbol_at(address);
    if (!function) continue;
    vector_roots.push_back(*function);
    if (counterparts_.contains(*function)) cube_roots.push_back(counterparts_.at(*function));
  }
  const Symbols on_vector = reached_from(vector_roots);
  const Symbols on_cube = reached_from(cube_roots);
  Symbols on_either = on_vector;
  on_either.insert(on_cube.begin(), on_cube.end());

  const std::optional<CoreMix> declared = declared_in(on_either, tiling_key);
  Needs needs{declared.value_or(kVectorOnly), !declared, {}};
  if (!declared && calls_any(on_cube, kCubeWork)) {
    // Where the vector cores are kept out of the cube code, whatever else they do is their own.
    const bool has_vector_work = calls_any(on_vector, kVectorWork) ||
                                 (!calls_any(on_vector, kCubeWork) && calls_any(on_vector, kWorkOfEitherCore));
    needs.mix = has_vector_work ? kOneToTwo : kCubeOnly;
  }
  for (const size_t index : on_cube) {
    const SymbolTable::Symbol& copy = table_.symbols[index];
    // Each build initialises the static variables of its own functions.
    const bool is_local = copy.name.starts_with("_ZZ") || copy.name.starts_with("_ZGV");
    if (copy.kind != SymbolKind::Variable || is_local || !counterparts_.contains(index)) continue;
    const SymbolTable::Symbol& original = table_.symbols[counterparts_.at(index)];
    if (original.size == copy.size && original.kind == copy.kind)
      needs.variables.push_back({original.address, copy.address, copy.size});
  }
  return needs;
}

}  // namespace ascsim::tool
