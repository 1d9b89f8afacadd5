#include "operators/tables/unread_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <string_view>

#include "base/input_error.h"
#include "operators/tables/arguments.h"
#include "operators/tables/case_row.h"

namespace ascsim::tool {
namespace {

using SpeltNames = std::vector<std::string>;

bool has_spelling(const SpeltNames& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string bare_letters(std::string name) {
  std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return boost::algorithm::to_lower_copy(name);
}

// One letter added, dropped or changed, or two swapped. Short names that differ so are often other words.
bool is_one_slip_from(const std::string& spelt, const std::string& meant) {
  constexpr size_t kShortestName = 5;
  const std::string first = bare_letters(spelt);
  const std::string second = bare_letters(meant);
  if (first == second) return true;
  std::string_view a = first;
  std::string_view b = second;
  for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
  const bool is_swap = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
  return second.size() >= kShortestName && (is_swap || (a.size() <= 1 && b.size() <= 1));
}

// The one of `known` that is not `stated`, and that `name` seems to mean. Null if there is none.
const std::string* meant_by(const std::string& name, const SpeltNames& known, const SpeltNames& stated) {
  const auto meant = std::find_if(known.begin(), known.end(), [&](const std::string& other) {
    return !has_spelling(stated, other) && is_one_slip_from(name, other);
  });
  return meant != known.end() ? &*meant : nullptr;
}

}  // namespace

std::vector<std::string> check_column_names(const std::vector<std::string>& columns) {
  // The vendor's tables describe their rows with these.
  const SpeltNames remarks{"", "remark", "priority", "network_name", "dump_file_prefix"};
  SpeltNames known;
  for (const auto& cell : row_of_case({})) known.push_back(cell.first);
  for (int part = 1; part <= 9; ++part) known.push_back(fmt::format("attributes{}", part));
  for (const auto& [older, newer] : kOlderColumns) known.emplace_back(older);
  if (has_spelling(columns, "stc_inputs")) known.emplace_back("const_input_indexes");
  std::vector<std::string> warnings;
  for (const std::string& column : columns) {
    if (has_spelling(known, column) || has_spelling(remarks, column)) continue;
    if (const std::string* meant = meant_by(column, known, columns)) {
      throw InputError(fmt::format("`{}` is no column of a table of cases; is `{}` meant?", column, *meant));
    }
    warnings.push_back(fmt::format("the table's column `{}` is unknown, and has no effect", column));
  }
  return warnings;
}

void check_attribute_names(SystemCase& call, const OperatorDefinition& definition) {
  SpeltNames known;
  for (const OperatorDefinition::Attribute& attribute : definition.attributes) known.push_back(attribute.name);
  SpeltNames stated;
  for (const auto& entry : call.attributes) stated.push_back(entry.first);
  for (const std::string& name : stated) {
    // These marks start the names of settings of the vendor's runner.
    if (has_spelling(known, name.substr(0, name.rfind("_in__"))) || name.find_first_of("!#@") == 0) continue;
    if (port_named(definition.inputs, name) < definition.inputs.size()) continue;
    const std::string lack = fmt::format("the operator has no attribute `{}`", name);
    if (const std::string* meant = meant_by(name, known, stated)) {
      throw InputError(fmt::format("{}; is `{}` meant?", lack, *meant));
    }
    call.warnings.push_back(fmt::format("{}, so only its scripts get that; it has {}", lack,
                                        known.empty() ? "none" : fmt::to_string(fmt::join(known, ", "))));
  }
}

}  // namespace ascsim::tool
