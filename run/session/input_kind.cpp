#include "run/session/input_kind.h"

#include <algorithm>
#include <set>
#include <string>

#include "base/input_file.h"
#include "compile/checkout/layout.h"
#include "compile/checkout/unit_suite.h"
#include "run/cases/case_reader.h"

namespace ascsim::tool {
namespace {

NamedInput::Form form_of(const std::filesystem::path& path) {
  using Form = NamedInput::Form;
  if (is_unit_suite(path)) return Form::UnitSuite;
  if (std::error_code unreadable; std::filesystem::is_directory(path, unreadable)) {
    return Form::Folder;
  }
  const std::string extension = extension_of(path);
  if (extension == ".csv") return Form::Table;
  if (extension == ".json" || extension == ".jsonc") return Form::CaseFile;
  return std::set<std::string>{".cpp", ".asc", ".cc", ".cxx", ".cce"}.contains(extension) ? Form::Source : Form::Binary;
}

}  // namespace

NamedInput::NamedInput(std::filesystem::path named) : path(std::move(named)), form(form_of(path)) {}

Case NamedInput::read() const {
  if (form == Form::CaseFile || form == Form::Folder) return read_case(path);
  if (form == Form::UnitSuite) return {.origin = path, .name = case_name(path), .unit_suite = path};
  size_of_input(path);
  if (form == Form::Source) return {.origin = path, .name = case_name(path), .sources = {path}};
  return {.origin = path, .name = case_name(path), .binary = path};
}

InputKind kind_of(const Case& given) {
  if (given.vendor_call) return InputKind::OperatorFolder;
  if (given.call) return InputKind::Port;
  if (!given.unit_suite.empty()) return InputKind::UnitSuite;
  if (!given.binary.empty()) return InputKind::Binary;
  const auto is_of_operator = [](const std::filesystem::path& file) { return operator_folder_of(file).has_value(); };
  return std::any_of(given.sources.begin(), given.sources.end(), is_of_operator) ? InputKind::OperatorSource
                                                                                 : InputKind::Source;
}

std::string_view name_of(InputKind kind) {
  switch (kind) {
    case InputKind::Source: return "a source";
    case InputKind::OperatorSource: return "a source in an operator's folder";
    case InputKind::Binary: return "a kernel binary";
    case InputKind::Port: return "a case of a built-in operator";
    case InputKind::OperatorFolder: return "an operator's folder";
    case InputKind::UnitSuite: return "a unit suite";
  }
  return {};
}

}  // namespace ascsim::tool
