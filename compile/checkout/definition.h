// The names in an operator's `OpDef`, read from its text.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/checkout/layout.h"

namespace ascsim::tool {

struct OperatorNames {
  std::string type{};  // `DeepNorm`; empty if the folder defines none
  // As the macros spell them: `X` for DTYPE_X, and `X_REF` for an output named like an input.
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};

  std::vector<std::string> arguments() const;
};

// Of the first, unless `type` names another.
OperatorNames read_operator_names(const std::filesystem::path& operator_path, const std::string& type = {});

// "AddCustom" gives "add_custom", as the vendor names an operator's files and kernel.
std::string snake_case_of(const std::string& type);

// Of every OP_ADD in its host code, each once. The first is that of read_operator_names().
std::vector<std::string> operator_types_in(const OperatorFolder& folder);
// Among several, the one whose kernel the source defines. Otherwise empty.
std::string type_of_kernel(const OperatorFolder& folder, const std::filesystem::path& source);

}  // namespace ascsim::tool
