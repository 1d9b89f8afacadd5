// What the user has named.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>

#include "run/cases/case.h"

namespace ascsim::tool {

// A path, which is recognised here and nowhere else.
struct NamedInput {
  enum class Form : uint8_t { CaseFile, Folder, Table, UnitSuite, Source, Binary };

  explicit NamedInput(std::filesystem::path named);
  NamedInput(std::filesystem::path named, Form known) : path(std::move(named)), form(known) {}

  // A folder gives its case.json. Not for a table. Throws InputError.
  Case read() const;

  std::filesystem::path path;
  Form form;
};

// The kinds of case, as far as they decide which options apply.
enum class InputKind : uint8_t {
  Source,
  OperatorSource,  // a source that lies in an operator's folder
  Binary,
  Port,  // a case that calls one of ascsim's own operators
  OperatorFolder,
  UnitSuite,
};

// Of a case that is not yet planned. A case file has the kind of what it names.
InputKind kind_of(const Case& given);

// "a kernel binary"
std::string_view name_of(InputKind kind);

}  // namespace ascsim::tool
