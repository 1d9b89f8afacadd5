// The names in an operator's `OpDef`, read from its text.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ascsim::tool {

struct OperatorNames {
  std::string type{};  // `DeepNorm`; empty if the folder defines none
  // As the macros spell them: `X` for DTYPE_X, and `X_REF` for an output named like an input.
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};

  std::vector<std::string> arguments() const;
};

OperatorNames read_operator_names(const std::filesystem::path& operator_path);

// "AddCustom" gives "add_custom", as the vendor names an operator's files and kernel.
std::string snake_case_of(const std::string& type);

// Of every OP_ADD in op_host, each once. The first is that of read_operator_names().
std::vector<std::string> operator_types_in(const std::filesystem::path& operator_path);

}  // namespace ascsim::tool
