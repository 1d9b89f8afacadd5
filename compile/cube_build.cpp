#include "compile/cube_build.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/core/demangle.hpp>
#include <deque>
#include <regex>
#include <sstream>
#include <string_view>

namespace ascsim::tool {
namespace {

using SymbolKind = SymbolTable::Symbol::Kind;

// By KernelMetaType.
constexpr std::array kMixOfType{kVectorOnly, kCubeOnly, kVectorOnly, kCubeOnly, kOneToOne, kOneToTwo};

std::string demangled(std::string name) {
  if (name.ends_with(kCubeSuffix)) name.resize(name.size() - kCubeSuffix.size());
  return boost::core::demangle(name.c_str());
}

}  // namespace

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
    const std::optional<size_t> next =
        kind == SymbolKind::Other ? symbol_at(reference.target + kRelocatedFieldBytes) : std::nullopt;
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

bool CubeBuild::calls_any(const Symbols& reached, CoreWork work) const {
  constexpr std::string_view kAbi = "ascsim::abi::";
  return std::any_of(reached.begin(), reached.end(), [&](size_t index) {
    if (table_.symbols[index].kind != SymbolKind::Undefined) return false;
    const std::string name = demangled(table_.symbols[index].name);
    return name.starts_with(kAbi) && work_of_call(std::string_view(name).substr(kAbi.size())) == work;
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
  if (!declared && calls_any(on_cube, CoreWork::Cube)) {
    // Where the vector cores are kept out of the cube code, whatever else they do is their own.
    const bool has_vector_work = calls_any(on_vector, CoreWork::Vector) ||
                                 (!calls_any(on_vector, CoreWork::Cube) && calls_any(on_vector, CoreWork::Either));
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
